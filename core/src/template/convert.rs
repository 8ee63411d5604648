//! Between JSON values and minijinja's.

use minijinja::value::{StringInput, ValueKind};
use minijinja::{Error, ErrorKind, State, Value};
use serde_json::Value as Json;

use crate::yaml::{Limits, number_from_float};

/// What minijinja charges one step for.
const BYTES_PER_STEP: usize = 64;

pub(super) fn from_json(value: &Json) -> Value {
    match value {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => Value::from(whole),
            (_, Some(whole)) => Value::from(whole),
            _ => Value::from(number.as_f64()),
        },
        Json::String(text) => Value::from(text.as_str()),
        Json::Array(items) => Value::from(items.iter().map(from_json).collect::<Vec<_>>()),
        Json::Object(map) => {
            Value::from_pairs(map.iter().map(|(key, field)| (key.as_str(), from_json(field))))
        }
    }
}

/// Pays for every node, since a small value can hold one part many times over.
pub(super) fn to_json(state: &State, value: &Value) -> Result<Json, Error> {
    nested(state, value, 0)
}

pub(super) fn pay_for_bytes(state: &State, bytes: usize) -> Result<(), Error> {
    state.consume_fuel((bytes / BYTES_PER_STEP) as u64)
}

pub(super) fn invalid(detail: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, detail.into())
}

fn nested(state: &State, value: &Value, depth: usize) -> Result<Json, Error> {
    let deepest = Limits::default().depth();
    if depth > deepest {
        return Err(invalid(format!("a value is nested deeper than the limit of {deepest} levels")));
    }
    pay_for_bytes(state, 2 * BYTES_PER_STEP + 2 * depth + value.as_str().map_or(0, str::len))?;
    let inner = |value: &Value| nested(state, value, depth + 1);
    Ok(match value.kind() {
        // Only an error that minijinja makes itself names the variable.
        ValueKind::Undefined => StringInput::new(state, value)?.as_str().into(),
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => number(value)?,
        ValueKind::String => value.as_str().into(),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter()?.map(|item| inner(&item)).collect::<Result<_, _>>()?
        }
        ValueKind::Map => {
            let entry = |key: Value| {
                let name = match inner(&key)? {
                    Json::String(name) => name,
                    other => other.to_string(),
                };
                Ok((name, inner(&value.get_item(&key)?)?))
            };
            Json::Object(value.try_iter()?.map(entry).collect::<Result<_, Error>>()?)
        }
        _ => return Err(invalid("this is a function or the like, and no data")),
    })
}

fn number(value: &Value) -> Result<Json, Error> {
    let whole = value.as_i64().map(Json::from).or_else(|| u64::try_from(value.clone()).ok().map(Json::from));
    let fraction = || f64::try_from(value.clone()).ok().and_then(number_from_float).map(Json::from);
    whole.filter(|_| value.is_integer()).or_else(fraction).ok_or_else(|| invalid("a number is not finite"))
}
