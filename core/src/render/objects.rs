//! Reading and changing the objects of a render, whatever their shape.

use serde_json::{Map, Value};

use crate::object::{Read, change_numbers};
use crate::stored::fold_string_data;
use crate::yaml::number_from_float;

pub(super) const RESOURCE_NAME: &str = "crossplane.io/composition-resource-name";
pub(super) const COMPOSITE_LABEL: &str = "crossplane.io/composite";

pub(super) fn is_type(object: &Value, api_version: &str, kind: &str) -> bool {
    object["apiVersion"] == api_version && object["kind"] == kind
}

pub(super) fn controller(object: &Value) -> Option<&Value> {
    object["metadata"]["ownerReferences"].items().iter().find(|owner| owner["controller"] == true)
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

/// The same for an object that Crossplane would read from the API server, which stores no `stringData`.
pub(super) fn stored_on_wire(object: &Value) -> Map<String, Value> {
    let mut stored = Value::from(on_wire(object));
    fold_string_data(&mut stored);
    stored.as_object_mut().map(std::mem::take).unwrap_or_default()
}

pub(super) fn through_doubles(value: &mut Value) {
    change_numbers(value, &|number| number_from_float(number.as_f64()?));
}
