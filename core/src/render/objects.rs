//! Reading and changing the objects of a render, whatever their shape.

use serde_json::{Map, Value};

use crate::yaml::number_from_float;

pub(super) const RESOURCE_NAME: &str = "crossplane.io/composition-resource-name";
pub(super) const COMPOSITE_LABEL: &str = "crossplane.io/composite";

/// Empty if it is no text.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub(super) fn namespace(object: &Value) -> &str {
    text(&object["metadata"]["namespace"])
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn is_type(object: &Value, api_version: &str, kind: &str) -> bool {
    object["apiVersion"] == api_version && object["kind"] == kind
}

pub(super) fn controller(object: &Value) -> Option<&Value> {
    items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true)
}

/// The place at `keys`. What is in the way becomes a map.
pub(super) fn place<'a>(object: &'a mut Value, keys: &[&str]) -> &'a mut Value {
    keys.iter().fold(object, |map, key| {
        if !map.is_object() {
            *map = Map::new().into();
        }
        &mut map[key]
    })
}

/// Removes the field if `value` is empty.
pub(super) fn set_metadata(object: &mut Value, field: &str, value: &str) {
    if !value.is_empty() {
        *place(object, &["metadata", field]) = value.into();
    } else if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.shift_remove(field);
    }
}

/// Maps are merged, and all else is replaced.
pub(super) fn overlay(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            top.into_iter().for_each(|(key, value)| overlay(base.entry(key).or_insert(Value::Null), value));
        }
        (base, top) => *base = top,
    }
}

/// As it is after crossing the protocol.
pub(super) fn on_wire(object: &Value) -> Map<String, Value> {
    let mut map = object.as_object().cloned().unwrap_or_default();
    map.values_mut().for_each(through_doubles);
    map
}

pub(super) fn through_doubles(value: &mut Value) {
    match value {
        Value::Number(number) => {
            number.as_f64().and_then(number_from_float).into_iter().for_each(|it| *number = it)
        }
        Value::Array(items) => items.iter_mut().for_each(through_doubles),
        Value::Object(map) => map.values_mut().for_each(through_doubles),
        _ => {}
    }
}
