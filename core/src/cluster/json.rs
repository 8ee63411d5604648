//! Reads and edits objects of any shape. A value of the wrong type is left for validation to find.

use serde_json::{Map, Value};

/// Paths here are keys with dots between them.
pub(super) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, key| &value[key])
}

pub(super) fn text<'a>(value: &'a Value, path: &str) -> &'a str {
    at(value, path).as_str().unwrap_or_default()
}

pub(super) fn items<'a>(value: &'a Value, path: &str) -> &'a [Value] {
    at(value, path).as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn at_mut<'a>(value: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    path.split('.').try_fold(value, |value, key| value.get_mut(key))
}

pub(super) fn items_mut<'a>(
    value: &'a mut Value,
    path: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    at_mut(value, path).and_then(Value::as_array_mut).into_iter().flatten()
}

/// The map at a place, which is made if nothing is there.
pub(super) fn map_at<'a>(value: &'a mut Value, path: &str) -> Option<&'a mut Map<String, Value>> {
    let mut keys = path.split('.').filter(|key| !key.is_empty());
    keys.try_fold(value.as_object_mut()?, |map, key| {
        let inner = map.entry(key).or_insert(Value::Null);
        if inner.is_null() {
            *inner = Map::new().into();
        }
        inner.as_object_mut()
    })
}

/// Null removes the field.
pub(super) fn set(value: &mut Value, path: &str, new: impl Into<Value>) {
    let ((parent, key), new) = (path.rsplit_once('.').unwrap_or(("", path)), new.into());
    if new.is_null() && at(value, path).is_null() && !parent.is_empty() && at(value, parent).is_null() {
        return;
    }
    match map_at(value, parent) {
        Some(map) if new.is_null() => drop(map.shift_remove(key)),
        Some(map) => drop(map.insert(key.to_owned(), new)),
        None => {}
    }
}

/// Sets a field that is absent.
pub(super) fn fill(value: &mut Value, path: &str, default: impl Into<Value>) {
    if at(value, path).is_null() {
        set(value, path, default);
    }
}

/// An empty list is left out.
pub(super) fn set_list(value: &mut Value, path: &str, list: Vec<Value>) {
    set(value, path, Some(list).filter(|list| !list.is_empty()));
}

pub(super) fn retain(value: &mut Value, path: &str, keeps: impl Fn(&Value) -> bool) {
    let kept = items(value, path).iter().filter(|item| keeps(item)).cloned().collect();
    set_list(value, path, kept);
}

/// The group and the kind.
pub(super) fn kind_of(object: &Value) -> (&str, &str) {
    (crate::schema::group(text(object, "apiVersion")), text(object, "kind"))
}

pub(super) fn is_deleting(object: &Value) -> bool {
    !at(object, "metadata.deletionTimestamp").is_null()
}

pub(super) fn has_finalizer(object: &Value, name: &str) -> bool {
    items(object, "metadata.finalizers").iter().any(|finalizer| finalizer == name)
}
