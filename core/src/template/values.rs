//! The values that templates read.

use std::fmt;

use serde_json::{Map, Value};

use super::convert::from_json;
use super::number::Spelled;
use crate::diagnostic::{Code, Diagnostic, Error, Location, quote, type_name};
use crate::manifest::{Entry, Input, LoadOptions, Manifest};
use crate::path::{Path, Segment};
use crate::yaml::{Limits, is_text_when_plain};

/// Values in layers. What is added later wins.
#[derive(Clone)]
pub struct Values {
    data: Value,
    /// The same maps and lists, with the digits of each number that was read from text, and null for other scalars.
    digits: Value,
}

impl Default for Values {
    fn default() -> Self {
        Self { data: Map::new().into(), digits: Map::new().into() }
    }
}

impl Values {
    /// Adds a map, as a `Value` or a loaded document. Maps are merged; a list or a scalar replaces what was there.
    /// The numbers of a loaded document keep their digits.
    pub fn merge(&mut self, layer: impl Into<Manifest>) -> Result<(), Error> {
        let layer: Manifest = layer.into();
        if !layer.object().is_object() {
            let message = format!("expected a map of values, found {}", type_name(layer.object()));
            return Err(layer.place(Diagnostic::error(Code::InvalidArgument, message)).into());
        }
        let (data, digits) = as_written(&layer, layer.object(), &Path::root());
        merge(&mut self.data, data);
        merge(&mut self.digits, digits);
        Ok(())
    }

    /// Takes `PATH=VALUE`. The value is text, unless it is `true`, `false`, `null` or a plain whole number.
    pub fn set(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        // `1.10` and `007` must keep their digits.
        let is_typed =
            |value: &Value| !value.is_f64() && !value.is_string() && value.to_string().as_str() == text;
        let scalar = text.parse::<Value>().ok().filter(|value| !value.is_array() && !value.is_object());
        self.put(&path, scalar.filter(is_typed).unwrap_or_else(|| text.into()), Value::Null)
    }

    /// Takes `PATH=TEXT`.
    pub fn set_string(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        self.put(&path, text.into(), Value::Null)
    }

    /// Takes `PATH=JSON`.
    pub fn set_json(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        let value = text
            .parse::<Value>()
            .map_err(|error| refusal(&path, format!("the value is not JSON: {error}")))?;
        // Only our own reader knows where the digits stand, and it takes no scalar for JSON.
        let (data, digits) = match &Input::from(format!("[{text}]")).data(&LoadOptions::default())[..] {
            [Entry::Object(list)] => as_written(list, &value, &Path::root().index(0)),
            _ => as_written(&Value::Null.into(), &value, &Path::root()),
        };
        self.put(&path, data, digits)
    }

    fn put(&mut self, path: &Path, data: Value, digits: Value) -> Result<(), Error> {
        for (mut here, new) in [(&mut self.data, data), (&mut self.digits, digits)] {
            for segment in path.segments() {
                here = child(here, segment).map_err(|why| refusal(path, why))?;
            }
            *here = new;
        }
        Ok(())
    }

    pub(super) fn to_context(&self) -> minijinja::Value {
        from_json(&self.data, &self.digits)
    }

    /// Whether any number is written otherwise than it would be printed.
    pub(super) fn has_spelled_numbers(&self) -> bool {
        fn within(data: &Value, digits: &Value) -> bool {
            match data {
                Value::Number(_) => from_json(data, digits).downcast_object_ref::<Spelled>().is_some(),
                Value::Array(items) => items.iter().enumerate().any(|(at, item)| within(item, &digits[at])),
                Value::Object(map) => map.iter().any(|(key, field)| within(field, &digits[key])),
                _ => false,
            }
        }
        within(&self.data, &self.digits)
    }
}

/// The value at `path` of a document, with the keys that are numbers spelled as they are there, and its digits.
fn as_written(document: &Manifest, value: &Value, path: &Path) -> (Value, Value) {
    let is_numeric = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) && !is_text_when_plain(text)
    };
    let digits_at = |place: Option<Location>| {
        let place = place?;
        place.source.text.get(place.span.clone()).filter(|text| is_numeric(text)).map(str::to_owned)
    };
    match value {
        Value::Number(_) => (value.clone(), digits_at(document.locate(path)).into()),
        Value::Array(items) => {
            let (data, digits): (Vec<_>, Vec<_>) = items
                .iter()
                .enumerate()
                .map(|(at, item)| as_written(document, item, &path.index(at)))
                .unzip();
            (data.into(), digits.into())
        }
        Value::Object(map) => {
            let (mut data, mut digits) = (Map::new(), Map::new());
            for (key, field) in map {
                let path = path.key(key);
                let spelled = is_numeric(key).then(|| digits_at(document.locate_key(&path))).flatten();
                let key = spelled.filter(|spelled| !map.contains_key(spelled)).unwrap_or_else(|| key.clone());
                let (field, its_digits) = as_written(document, field, &path);
                data.insert(key.clone(), field);
                digits.insert(key, its_digits);
            }
            (data.into(), digits.into())
        }
        _ => (value.clone(), Value::Null),
    }
}

/// Leaves the values out, since they may be secrets.
impl fmt::Debug for Values {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Values").finish_non_exhaustive()
    }
}

fn merge(base: &mut Value, layer: Value) {
    match (base, layer) {
        (Value::Object(base), Value::Object(layer)) => {
            layer.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (base, layer) => *base = layer,
    }
}

/// A quoted key may hold `=` too. An error shows none of the text, which may be a secret with no path.
fn split(assignment: &str) -> Result<(Path, &str), Error> {
    let limits = Limits::default();
    let halves = |(at, _)| Some((assignment[..at].parse::<Path>().ok()?, &assignment[at + 1..]));
    match assignment.match_indices('=').take(limits.depth()).find_map(halves) {
        Some((path, _)) if path.segments().len() > limits.depth() => {
            Err(Error::new(Code::LimitExceeded, limits.too_deep()))
        }
        Some((path, text)) if !path.is_root() => Ok((path, text)),
        _ => Err(Error::new(Code::InvalidArgument, "a value to set must have the form `PATH=VALUE`")),
    }
}

fn child<'a>(parent: &'a mut Value, segment: &Segment) -> Result<&'a mut Value, String> {
    if parent.is_null() {
        *parent =
            if matches!(segment, Segment::Index(_)) { Value::Array(Vec::new()) } else { Map::new().into() };
    }
    match (segment, parent) {
        (Segment::Key(key), Value::Object(map)) => Ok(map.entry(key).or_insert(Value::Null)),
        (Segment::Index(index), Value::Array(items)) => {
            let length = items.len();
            if *index == length {
                items.push(Value::Null);
            }
            items.get_mut(*index).ok_or_else(|| format!("the next item of the list is [{length}]"))
        }
        (Segment::Key(_) | Segment::Index(_), other) => {
            Err(format!("there is {} on the way", type_name(other)))
        }
        _ => Err("the path may have only keys and positions".to_owned()),
    }
}

fn refusal(path: &Path, why: String) -> Error {
    Error::new(Code::InvalidArgument, format!("{} cannot be set: {why}", quote(&path.to_string())))
}
