//! The values that templates read.

use std::fmt;

use serde_json::{Map, Value};

use crate::diagnostic::{Code, Diagnostic, Error, quote, type_name};
use crate::manifest::Manifest;
use crate::path::{Path, Segment};
use crate::yaml::Limits;

/// Values in layers. What is added later wins.
#[derive(Clone)]
pub struct Values(pub(super) Value);

impl Default for Values {
    fn default() -> Self {
        Self(Map::new().into())
    }
}

impl Values {
    /// Adds a map, as a `Value` or a loaded document. Maps are merged; a list or a scalar replaces what was there.
    pub fn merge(&mut self, layer: impl Into<Manifest>) -> Result<(), Error> {
        let layer: Manifest = layer.into();
        if !layer.object().is_object() {
            let message = format!("expected a map of values, found {}", type_name(layer.object()));
            return Err(layer.place(Diagnostic::error(Code::InvalidArgument, message)).into());
        }
        merge(&mut self.0, layer.into_object());
        Ok(())
    }

    /// Takes `PATH=VALUE`. The value is text, unless it is `true`, `false`, `null` or a plain whole number.
    pub fn set(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        // `1.10` and `007` must keep their digits.
        let is_typed =
            |value: &Value| !value.is_f64() && !value.is_string() && value.to_string().as_str() == text;
        let scalar = text.parse::<Value>().ok().filter(|value| !value.is_array() && !value.is_object());
        self.put(&path, scalar.filter(is_typed).unwrap_or_else(|| text.into()))
    }

    /// Takes `PATH=TEXT`.
    pub fn set_string(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        self.put(&path, text.into())
    }

    /// Takes `PATH=JSON`.
    pub fn set_json(&mut self, assignment: &str) -> Result<(), Error> {
        let (path, text) = split(assignment)?;
        let value = text
            .parse::<Value>()
            .map_err(|error| refusal(&path, format!("the value is not JSON: {error}")))?;
        self.put(&path, value)
    }

    fn put(&mut self, path: &Path, value: Value) -> Result<(), Error> {
        let mut here = &mut self.0;
        for segment in path.segments() {
            here = child(here, segment).map_err(|why| refusal(path, why))?;
        }
        *here = value;
        Ok(())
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
