//! The parts of any object: how its fields are read and changed, quantities and label selectors.

mod edit;
mod lazy;
#[cfg_attr(
    not(feature = "fast-yaml"),
    allow(dead_code, reason = "the fast reader is what packs most values")
)]
mod packed;
mod quantity;
mod read;
#[cfg(feature = "validate")]
pub(crate) mod selector;

use serde_json::{Number, Value};

pub(crate) use edit::Edit;
pub(crate) use lazy::LazyValue;
pub(crate) use packed::Packed;
#[cfg(feature = "fast-yaml")]
pub(crate) use packed::{Packer, Unfinished};
pub(crate) use quantity::Quantity;
#[cfg(feature = "validate")]
pub(crate) use quantity::canonical as canonical_quantity;
pub(crate) use read::{Read, group};
#[cfg(feature = "validate")]
pub(crate) use read::{keys_of, member, version};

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

/// The integer that a number such as `2.0` is once kubectl has sent it.
pub(crate) fn whole(number: &Number) -> Option<Number> {
    let float = number.as_f64().filter(|_| number.is_f64())?;
    (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then(|| (float as i64).into())
}

/// As Kubernetes reads a value back from JSON.
pub(crate) fn with_integers(mut value: Value) -> Value {
    change_numbers(&mut value, &whole);
    value
}

pub(crate) fn change_numbers(value: &mut Value, change: &dyn Fn(&Number) -> Option<Number>) {
    match value {
        Value::Number(number) => change(number).into_iter().for_each(|changed| *number = changed),
        Value::Array(items) => items.iter_mut().for_each(|item| change_numbers(item, change)),
        Value::Object(map) => map.values_mut().for_each(|item| change_numbers(item, change)),
        _ => {}
    }
}

/// As kubectl's `pruneNullsFromMap`: a null asks for its field to be absent, inside a list too.
pub(crate) fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(map) => {
            let present = map.into_iter().filter(|(_, child)| !child.is_null());
            present.map(|(key, child)| (key, without_nulls(child))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        _ => value,
    }
}

/// How a value that is always a map is described.
#[cfg(feature = "describe")]
pub(crate) type Object = serde_json::Map<String, Value>;
