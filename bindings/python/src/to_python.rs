//! Serialises answers straight into Python objects.

use std::cell::RefCell;
use std::fmt;

use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use serde::ser::{self, Impossible, Serialize};

/// Keys and short values repeat from object to object. Sharing them saves memory, and Python's hashing.
const LONGEST_SHARED: usize = 48;
const MOST_SHARED: usize = 8192;

pub(crate) fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let _pause = CollectorPause::new(py);
    value.serialize(&Builder { py, strings: RefCell::default() }).map_err(|Raised(error)| error)
}

/// Before Python 3.12, allocations start the cycle collector, which would walk a growing answer again and
/// again. No Python code runs during the pause, so none can observe it.
struct CollectorPause<'py> {
    was_enabled: bool,
    _attached: Python<'py>,
}

impl<'py> CollectorPause<'py> {
    fn new(py: Python<'py>) -> Self {
        // SAFETY: `py` proves that this thread holds the GIL.
        Self { was_enabled: unsafe { pyo3::ffi::PyGC_Disable() } == 1, _attached: py }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: `_attached` proves that this thread holds the GIL.
            unsafe { pyo3::ffi::PyGC_Enable() };
        }
    }
}

#[derive(Debug)]
struct Raised(PyErr);

impl fmt::Display for Raised {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Raised {}

impl ser::Error for Raised {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(PyRuntimeError::new_err(message.to_string()))
    }
}

type Built<'py> = Result<Bound<'py, PyAny>, Raised>;

struct Builder<'py> {
    py: Python<'py>,
    strings: RefCell<HashMap<Box<str>, Bound<'py, PyAny>>>,
}

impl<'py> Builder<'py> {
    fn string(&self, text: &str) -> Bound<'py, PyAny> {
        if text.len() > LONGEST_SHARED {
            return PyString::new(self.py, text).into_any();
        }
        let mut strings = self.strings.borrow_mut();
        if let Some(known) = strings.get(text) {
            return known.clone();
        }
        let string = PyString::new(self.py, text).into_any();
        if strings.len() == MOST_SHARED {
            strings.clear();
        }
        strings.insert(text.into(), string.clone());
        string
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Built<'py> {
            value.into_bound_py_any(self.py).map_err(Raised)
        }
    )*};
}

/// The generator of types refuses these shapes, so no answer has one.
macro_rules! unsupported {
    ($($method:ident($($argument:ty),*) -> $result:ident;)*) => {$(
        type $result = Impossible<Self::Ok, Raised>;

        fn $method(self, $(_: $argument),*) -> Result<Self::$result, Raised> {
            Err(unsupported())
        }
    )*};
}

fn unsupported() -> Raised {
    ser::Error::custom("an answer has a shape that the binding does not know")
}

impl<'a, 'py> ser::Serializer for &'a Builder<'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Raised;
    type SerializeSeq = List<'a, 'py>;
    type SerializeMap = Dict<'a, 'py>;
    type SerializeStruct = Dict<'a, 'py>;

    scalars! {
        serialize_bool: bool, serialize_char: char, serialize_bytes: &[u8], serialize_f32: f32, serialize_f64: f64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64
    }

    unsupported! {
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }

    fn serialize_str(self, text: &str) -> Built<'py> {
        Ok(self.string(text))
    }

    fn serialize_none(self) -> Built<'py> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built<'py> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Built<'py> {
        Ok(self.py.None().into_bound(self.py))
    }

    fn serialize_unit_struct(self, _: &'static str) -> Built<'py> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Built<'py> {
        Ok(self.string(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Built<'py> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        _: &T,
    ) -> Built<'py> {
        Err(unsupported())
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'a, 'py>, Raised> {
        Ok(List { builder: self, list: PyList::empty(self.py) })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Dict<'a, 'py>, Raised> {
        Ok(Dict { builder: self, dict: PyDict::new(self.py), key: None })
    }

    fn serialize_struct(self, _: &'static str, length: usize) -> Result<Dict<'a, 'py>, Raised> {
        self.serialize_map(Some(length))
    }
}

struct List<'a, 'py> {
    builder: &'a Builder<'py>,
    list: Bound<'py, PyList>,
}

impl<'py> ser::SerializeSeq for List<'_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Raised;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Raised> {
        self.list.append(value.serialize(self.builder)?).map_err(Raised)
    }

    fn end(self) -> Built<'py> {
        Ok(self.list.into_any())
    }
}

struct Dict<'a, 'py> {
    builder: &'a Builder<'py>,
    dict: Bound<'py, PyDict>,
    key: Option<Bound<'py, PyAny>>,
}

impl<'py> ser::SerializeMap for Dict<'_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Raised;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Raised> {
        self.key = Some(key.serialize(self.builder)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Raised> {
        self.dict.set_item(self.key.take(), value.serialize(self.builder)?).map_err(Raised)
    }

    fn end(self) -> Built<'py> {
        Ok(self.dict.into_any())
    }
}

impl<'py> ser::SerializeStruct for Dict<'_, 'py> {
    type Ok = Bound<'py, PyAny>;
    type Error = Raised;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Raised> {
        ser::SerializeMap::serialize_entry(self, key, value)
    }

    fn end(self) -> Built<'py> {
        Ok(self.dict.into_any())
    }
}
