//! Between JSON values, minijinja's, and text.

use minijinja::value::{StringInput, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};
use serde_json::Value as Json;

use super::data::{Data, Style};
use super::number::Spelled;
use super::output::holds_null;
use crate::yaml::{self, Limits, number_from_float};

/// What minijinja charges one step for.
const BYTES_PER_STEP: usize = 64;

pub(super) const NULL_AS_TEXT: &str = "a null cannot be text, or a part of text";

/// `digits` has the shape of `value`, with a string for each number whose spelling is known.
pub(super) fn from_json(value: &Json, digits: &Json) -> Value {
    match value {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => {
            let number = match (number.as_i64(), number.as_u64()) {
                (Some(whole), _) => Value::from(whole),
                (_, Some(whole)) => Value::from(whole),
                _ => Value::from(number.as_f64()),
            };
            digits.as_str().into_iter().fold(number, Spelled::value)
        }
        Json::String(text) => Value::from(text.as_str()),
        Json::Array(items) => {
            items.iter().enumerate().map(|(at, item)| from_json(item, &digits[at])).collect()
        }
        Json::Object(map) => {
            Value::from_pairs(map.iter().map(|(key, field)| (key.as_str(), from_json(field, &digits[key]))))
        }
    }
}

/// The one way in which a value becomes text. Jinja would write `True`, `None` and `['a']`.
pub(super) fn text(state: &State, value: &Value) -> Result<String, Error> {
    match value.kind() {
        ValueKind::None => Err(invalid(NULL_AS_TEXT)),
        ValueKind::String if holds_null(state, value) => Err(invalid(NULL_AS_TEXT)),
        ValueKind::String | ValueKind::Number => Ok(value.to_string()),
        // Only an error that minijinja makes itself names the variable.
        ValueKind::Undefined => Ok(StringInput::new(state, value)?.as_str().to_owned()),
        _ if value.downcast_object_ref::<Spelled>().is_some() => Ok(value.to_string()),
        _ => Ok(to_data(state, value)?.json(Style::default())),
    }
}

/// Pays for every node, since a small value can hold one part many times over.
pub(super) fn to_data(state: &State, value: &Value) -> Result<Data, Error> {
    nested(state, value, 0)
}

pub(super) fn pay_for_bytes(state: &State, bytes: usize) -> Result<(), Error> {
    state.consume_fuel((bytes / BYTES_PER_STEP) as u64)
}

/// Also ends a walk that goes too deep.
pub(super) fn pay_for_node(state: &State, bytes: usize, depth: usize) -> Result<(), Error> {
    let deepest = Limits::default().depth();
    if depth > deepest {
        return Err(invalid(format!("a value is nested deeper than the limit of {deepest} levels")));
    }
    pay_for_bytes(state, 2 * BYTES_PER_STEP + 2 * depth + bytes)
}

pub(super) fn invalid(detail: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail.into())
}

fn nested(state: &State, value: &Value, depth: usize) -> Result<Data, Error> {
    let spelled = value.downcast_object_ref::<Spelled>();
    let written = value.as_str().or(spelled.map(|number| number.digits.as_str()));
    pay_for_node(state, written.map_or(0, str::len), depth)?;
    if let Some(number) = spelled {
        return Ok(Data::Bare { yaml: number.digits.clone(), json: number.json() });
    }
    let inner = |value: &Value| nested(state, value, depth + 1);
    Ok(match value.kind() {
        ValueKind::None => Data::bare("null".to_owned()),
        ValueKind::Bool => Data::bare(value.is_true().to_string()),
        ValueKind::Number => number(value)?,
        ValueKind::String | ValueKind::Undefined => Data::Text(text(state, value)?),
        ValueKind::Seq | ValueKind::Iterable => {
            Data::List(value.try_iter()?.map(|item| inner(&item)).collect::<Result<_, _>>()?)
        }
        ValueKind::Map => {
            let entry = |key: Value| {
                let name = match inner(&key)? {
                    _ if key.is_none() => return Err(invalid(NULL_AS_TEXT)),
                    Data::Text(name) | Data::Bare { yaml: name, .. } => name,
                    other => other.json(Style::default()),
                };
                Ok((name, inner(&value.get_item(&key)?)?))
            };
            Data::Map(value.try_iter()?.map(entry).collect::<Result<_, Error>>()?)
        }
        _ => return Err(invalid("a function or a similar object cannot be used as data")),
    })
}

fn number(value: &Value) -> Result<Data, Error> {
    if value.is_integer() {
        return Ok(Data::bare(value.to_string()));
    }
    let number = f64::try_from(value.clone()).ok().and_then(number_from_float);
    let number = Json::from(number.ok_or_else(|| invalid("a number is not finite"))?);
    Ok(Data::Bare { yaml: yaml::write(&number).trim_end().to_owned(), json: number.to_string() })
}
