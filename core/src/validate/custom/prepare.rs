//! What happens to an object before it is validated: nulls are pruned and defaults filled in.

use std::borrow::Cow;

use serde_json::{Number, Value};

use super::member;
use super::schema::Schema;
use crate::validate::field::is_zero;

/// Makes a copy only if something changes.
pub(super) fn prepare(value: &mut Cow<Value>, schema: &Schema) {
    if matches!(value, Cow::Owned(_)) || changes(value, schema) {
        change(value.to_mut(), schema);
    }
}

/// kubectl sends `2.0` as `2`.
pub(super) fn as_sent(value: &Value) -> Value {
    let mut sent = value.clone();
    change(&mut sent, Schema::any());
    sent
}

fn changes(value: &Value, schema: &Schema) -> bool {
    match value {
        Value::Null => !schema.is_nullable && schema.default.is_some(),
        Value::Number(number) => whole(number).is_some(),
        Value::Array(items) => items.iter().any(|item| changes(item, schema.item_or_any())),
        Value::Object(entries) => {
            schema.is_embedded
                || defaults(schema).any(|(name, _)| member(entries, name).is_none())
                || entries
                    .iter()
                    .any(|(key, it)| is_pruned(key, it, schema) || changes(it, schema.member_or_any(key)))
        }
        Value::Bool(_) | Value::String(_) => false,
    }
}

fn change(value: &mut Value, schema: &Schema) {
    if let Some(default) = schema.default.as_ref().filter(|_| value.is_null() && !schema.is_nullable) {
        value.clone_from(default);
    }
    match value {
        Value::Number(number) => whole(number).into_iter().for_each(|whole| *number = whole.into()),
        Value::Array(items) => items.iter_mut().for_each(|item| change(item, schema.item_or_any())),
        Value::Object(entries) => {
            if entries.values().any(Value::is_null) {
                entries.retain(|key, value| !is_pruned(key, value, schema));
            }
            // Metadata goes through a Go struct, which keeps no empty field.
            if schema.is_embedded
                && let Some(Value::Object(metadata)) = entries.get_mut("metadata")
            {
                metadata.retain(|_, value| !is_zero(value));
            }
            for (name, default) in defaults(schema) {
                if member(entries, name).is_none() {
                    entries.insert(name.clone(), default.clone());
                }
            }
            entries.iter_mut().for_each(|(key, value)| change(value, schema.member_or_any(key)));
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
}

fn defaults(schema: &Schema) -> impl Iterator<Item = (&String, &Value)> {
    let properties = schema.defaulted.iter().filter_map(|position| schema.properties.get(*position));
    properties.filter_map(|(name, property)| Some((name, property.default.as_ref()?)))
}

fn is_pruned(key: &str, value: &Value, outer: &Schema) -> bool {
    value.is_null() && outer.member(key).is_some_and(|schema| !schema.is_nullable && schema.default.is_none())
}

fn whole(number: &Number) -> Option<i64> {
    let float = number.as_f64().filter(|_| number.is_f64())?;
    (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then_some(float as i64)
}
