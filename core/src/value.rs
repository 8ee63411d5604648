//! Plain values: small questions about them, and how they are described.

use serde_json::Value;

/// Whether a value is what Go has in a field that was never set.
pub(crate) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
    }
}

/// One entry of a map. Reading through a small map is faster than hashing the key.
#[cfg(feature = "validate")]
pub(crate) fn member<'v>(entries: &'v serde_json::Map<String, Value>, key: &str) -> Option<&'v Value> {
    const SMALL_MAP: usize = 8;
    match entries.len() <= SMALL_MAP {
        true => entries.iter().find(|(known, _)| *known == key).map(|(_, value)| value),
        false => entries.get(key),
    }
}

/// How a value that is always a map is described.
#[cfg(feature = "describe")]
pub(crate) type Object = serde_json::Map<String, Value>;
