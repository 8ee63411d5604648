//! Reads Python objects as JSON values. What does not fit is told by its place, never by its value.

use foldhash::HashMap;
use kmanifest::api::MAX_REQUEST_DEPTH;
use kmanifest::path::Path;
use kmanifest::{Code, Error};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde_json::{Map, Number, Value};

use crate::Stop;

/// Each further reference to an object makes a copy of it. This bounds the memory of all such copies.
const MAX_COPIED_BYTES: usize = 256 << 20;
/// A copy of a shorter string costs little more than the value that holds it.
const LONG_STRING: usize = 128;
const LONGEST_PLACE: usize = 200;

pub(crate) fn from_python(object: &Bound<'_, PyAny>) -> Result<Value, Stop> {
    Reader::default().value(object, "", false).map_err(Fault::into_stop)
}

#[derive(Default)]
struct Reader<'py> {
    /// The addresses of the containers that are being read, outermost first.
    open: Vec<usize>,
    /// Holding the objects keeps their addresses from being reused.
    seen: HashMap<usize, Bound<'py, PyAny>>,
    copied_bytes: usize,
}

impl<'py> Reader<'py> {
    /// `key` is that of the value in a map. `copy` says that an enclosing container has been read before.
    fn value(&mut self, object: &Bound<'py, PyAny>, key: &str, copy: bool) -> Result<Value, Fault> {
        if copy {
            self.charge(size_of::<Value>())?;
        }
        if let Ok(text) = object.cast::<PyString>() {
            self.string(text, copy).map(Value::String)
        } else if let Ok(dict) = object.cast_exact::<PyDict>() {
            // A snapshot, because a nested mapping runs Python code, which could change this dict.
            self.container(object, copy, |reader, copy| reader.map(dict.iter().collect(), copy))
        } else if let Ok(list) = object.cast::<PyList>() {
            self.container(object, copy, |reader, copy| reader.list(list.iter(), copy))
        } else if let Ok(tuple) = object.cast::<PyTuple>() {
            self.container(object, copy, |reader, copy| reader.list(tuple.iter(), copy))
        } else if let Some(scalar) = scalar(object) {
            scalar
        } else if let Ok(mapping) = object.cast::<PyMapping>() {
            self.container(object, copy, |reader, copy| reader.map(mapping.items()?.extract()?, copy))
        } else {
            self.foreign(object, key, copy)
        }
    }

    /// A time, or an object of another library.
    fn foreign(&mut self, object: &Bound<'py, PyAny>, key: &str, copy: bool) -> Result<Value, Fault> {
        static AS_DATA: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let data = AS_DATA.import(object.py(), "kmanifest._foreign", "as_data")?.call1((object, key))?;
        if let Ok(text) = data.cast::<PyString>() {
            self.string(text, copy).map(Value::String)
        } else if let Ok(dict) = data.cast::<PyDict>() {
            self.container(object, copy, |reader, copy| reader.map(dict.iter().collect(), copy))
        } else {
            let name = object.get_type().name()?;
            Err(Fault::argument(format!("has the type `{name}`, which is not JSON data")))
        }
    }

    fn container(
        &mut self,
        object: &Bound<'py, PyAny>,
        copy: bool,
        read: impl FnOnce(&mut Self, bool) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let address = object.as_ptr().addr();
        if self.open.contains(&address) {
            return Err(Fault::argument("contains itself"));
        }
        if self.open.len() >= MAX_REQUEST_DEPTH {
            return Err(Fault::limit(format!(
                "is nested deeper than the limit of {MAX_REQUEST_DEPTH} levels"
            )));
        }
        let copy = copy || self.is_repeated(object);
        self.open.push(address);
        let value = read(self, copy);
        self.open.pop();
        value
    }

    fn map(
        &mut self,
        items: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>,
        copy: bool,
    ) -> Result<Value, Fault> {
        let mut map = Map::with_capacity(items.len());
        for (key, value) in items {
            let Ok(key) = key.cast::<PyString>() else {
                let name = key.get_type().name()?;
                return Err(Fault::argument(format!(
                    "has a key of the type `{name}`, and keys must be strings"
                )));
            };
            let key = self.string(key, copy)?;
            match self.value(&value, &key, copy) {
                Ok(value) => map.insert(key, value),
                Err(fault) => return Err(fault.under(Step::Key(key))),
            };
        }
        Ok(Value::Object(map))
    }

    fn list(&mut self, items: impl Iterator<Item = Bound<'py, PyAny>>, copy: bool) -> Result<Value, Fault> {
        let item =
            |(index, item)| self.value(&item, "", copy).map_err(|fault| fault.under(Step::Index(index)));
        items.enumerate().map(item).collect()
    }

    fn string(&mut self, string: &Bound<'py, PyString>, copy: bool) -> Result<String, Fault> {
        // Python's own error would carry the whole text.
        let text = string
            .to_str()
            .map_err(|_| Fault::argument("holds a lone surrogate, which is not Unicode text"))?;
        if copy || (text.len() >= LONG_STRING && self.is_repeated(string)) {
            self.charge(size_of::<String>() + text.len())?;
        }
        Ok(text.to_owned())
    }

    fn is_repeated(&mut self, object: &Bound<'py, PyAny>) -> bool {
        self.seen.insert(object.as_ptr().addr(), object.clone()).is_some()
    }

    fn charge(&mut self, bytes: usize) -> Result<(), Fault> {
        self.copied_bytes = self.copied_bytes.saturating_add(bytes);
        if self.copied_bytes > MAX_COPIED_BYTES {
            let limit = MAX_COPIED_BYTES >> 20;
            return Err(Fault::limit(format!(
                "takes the copies of shared objects past the limit of {limit} MiB"
            )));
        }
        Ok(())
    }
}

fn scalar(object: &Bound<'_, PyAny>) -> Option<Result<Value, Fault>> {
    if object.is_none() {
        Some(Ok(Value::Null))
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Some(Ok(flag.is_true().into()))
    } else if object.is_instance_of::<PyInt>() {
        let number =
            object.extract::<i64>().map(Value::from).or_else(|_| object.extract::<u64>().map(Value::from));
        Some(number.map_err(|_| Fault::argument("is an integer beyond 64 bits")))
    } else {
        let number = Number::from_f64(object.cast::<PyFloat>().ok()?.value());
        Some(number.map(Value::Number).ok_or_else(|| Fault::argument("is not a finite number")))
    }
}

enum Step {
    Key(String),
    Index(usize),
}

enum Fault {
    /// The steps to the value are gathered on the way out, so the innermost is first.
    Refused {
        code: Code,
        complaint: String,
        steps: Vec<Step>,
    },
    Raised(PyErr),
}

impl Fault {
    fn argument(complaint: impl Into<String>) -> Self {
        Self::Refused { code: Code::InvalidArgument, complaint: complaint.into(), steps: Vec::new() }
    }

    fn limit(complaint: String) -> Self {
        Self::Refused { code: Code::LimitExceeded, complaint, steps: Vec::new() }
    }

    fn under(mut self, step: Step) -> Self {
        if let Self::Refused { steps, .. } = &mut self {
            steps.push(step);
        }
        self
    }

    fn into_stop(self) -> Stop {
        match self {
            Self::Refused { code, complaint, steps } => {
                Stop::Failed(Error::new(code, format!("`{}` {complaint}", place(steps))).into())
            }
            Self::Raised(error) => Stop::Raised(error),
        }
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

fn place(steps: Vec<Step>) -> String {
    let path = steps.into_iter().rev().fold(Path::root(), |path, step| match step {
        Step::Key(key) => path.key(key),
        Step::Index(index) => path.index(index),
    });
    let whole = path.to_string().replace(char::is_control, " ");
    let shown: String = whole.chars().take(LONGEST_PLACE).collect();
    if shown.len() < whole.len() { shown + "…" } else { shown }
}
