//! JSON merge patch (RFC 7386). The `json-patch` crate's version reorders keys, and cannot generate.

use serde_json::Value;

use super::Object;

pub(super) fn apply(original: Value, patch: &Value) -> Value {
    let Value::Object(patch) = patch else { return patch.clone() };
    let mut map = match original {
        Value::Object(map) => map,
        _ => Object::new(),
    };
    map.retain(|key, _| !patch.get(key).is_some_and(Value::is_null));
    for (key, change) in patch.iter().filter(|(_, change)| !change.is_null()) {
        let slot = map.entry(key).or_insert(Value::Null);
        *slot = apply(slot.take(), change);
    }
    Value::Object(map)
}

pub(super) fn create(original: &Value, modified: &Value) -> Value {
    let (Value::Object(original), Value::Object(modified)) = (original, modified) else {
        return modified.clone();
    };
    let mut patch = Object::new();
    for (key, new) in modified.iter().filter(|(_, new)| !new.is_null()) {
        let change = match original.get(key) {
            Some(old) if old.is_object() && new.is_object() => {
                Some(create(old, new)).filter(|change| !change.as_object().is_some_and(Object::is_empty))
            }
            old => (old != Some(new)).then(|| new.clone()),
        };
        patch.extend(change.map(|change| (key.clone(), change)));
    }
    patch.extend(removals(original, modified));
    Value::Object(patch)
}

/// A null for every key that `modified` lacks or has turned to null.
pub(super) fn removals(original: &Object, modified: &Object) -> impl Iterator<Item = (String, Value)> {
    original
        .iter()
        .filter(|(key, old)| modified.get(*key).is_none_or(|new| new.is_null() && !old.is_null()))
        .map(|(key, _)| (key.clone(), Value::Null))
}
