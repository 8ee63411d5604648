//! What happens to an object before it is validated: nulls are pruned and defaults filled in.

use std::borrow::Cow;

use serde_json::{Map, Number, Value};

use super::schema::Schema;
use crate::value::{is_zero, member};

/// Defaults inside defaults can multiply. No server stores an object with this many bytes of them.
const MOST_DEFAULT_BYTES: usize = 3 << 20;

/// Makes a copy only if something changes. `None` if the defaults are too large.
pub(super) fn prepared<'v>(mut value: Cow<'v, Value>, schema: &Schema) -> Option<Cow<'v, Value>> {
    let mut room = MOST_DEFAULT_BYTES;
    if matches!(value, Cow::Owned(_)) || changes(&value, schema) {
        change(value.to_mut(), schema, &mut room)?;
    }
    Some(value)
}

/// kubectl sends `2.0` as `2`.
pub(super) fn as_sent(value: &Value) -> Value {
    let mut sent = value.clone();
    change(&mut sent, Schema::any(), &mut 0);
    sent
}

fn changes(value: &Value, schema: &Schema) -> bool {
    match value {
        Value::Null => !schema.is_nullable && schema.default.is_some(),
        Value::Number(number) => whole(number).is_some(),
        Value::Array(items) => items.iter().any(|item| changes(item, schema.item_or_any())),
        Value::Object(entries) => {
            schema.is_embedded
                || defaulted(schema).any(|(name, _)| member(entries, name).is_none())
                || entries
                    .iter()
                    .any(|(key, it)| is_pruned(key, it, schema) || changes(it, schema.member_or_any(key)))
        }
        Value::Bool(_) | Value::String(_) => false,
    }
}

fn change(value: &mut Value, schema: &Schema, room: &mut usize) -> Option<()> {
    if value.is_null() && !schema.is_nullable {
        *value = default_of(schema, room)?;
    }
    match value {
        Value::Number(number) => whole(number).into_iter().for_each(|whole| *number = whole.into()),
        Value::Array(items) => {
            items.iter_mut().try_for_each(|item| change(item, schema.item_or_any(), room))?
        }
        Value::Object(entries) => {
            prune(entries, schema);
            for (name, property) in defaulted(schema) {
                if member(entries, name).is_none() {
                    entries.insert(name.clone(), default_of(property, room)?);
                }
            }
            entries.iter_mut().try_for_each(|(key, value)| change(value, schema.member_or_any(key), room))?;
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
    Some(())
}

fn prune(entries: &mut Map<String, Value>, schema: &Schema) {
    if entries.values().any(Value::is_null) {
        entries.retain(|key, value| !is_pruned(key, value, schema));
    }
    // Metadata goes through a Go struct, which keeps no empty field.
    if schema.is_embedded
        && let Some(Value::Object(metadata)) = entries.get_mut("metadata")
    {
        metadata.retain(|_, value| !is_zero(value));
    }
}

fn default_of(schema: &Schema, room: &mut usize) -> Option<Value> {
    *room = room.checked_sub(schema.default_bytes)?;
    Some(schema.default.clone().unwrap_or_default())
}

fn defaulted(schema: &Schema) -> impl Iterator<Item = &(String, Schema)> {
    schema.defaulted.iter().filter_map(|position| schema.properties.get(*position))
}

fn is_pruned(key: &str, value: &Value, outer: &Schema) -> bool {
    value.is_null() && outer.member(key).is_some_and(|schema| !schema.is_nullable && schema.default.is_none())
}

fn whole(number: &Number) -> Option<i64> {
    let float = number.as_f64().filter(|_| number.is_f64())?;
    (float.fract() == 0.0 && float.abs() < i64::MAX as f64).then_some(float as i64)
}
