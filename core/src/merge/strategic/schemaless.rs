//! The lists of a kind with no schema. Nothing says how they merge, so a patch replaces one only if it says so.

use serde_json::Value;

use crate::merge::Object;
use crate::merge::directive::{self, Marker};
use crate::merge::error::{MergeError, Outcome};

const HELP: &str = "give the kind's schema with `--schema` or `--catalog`, or replace whole lists with `--type merge`; \
                    the libraries take `schemas`, and `patch_type` or `patchType`";

pub(in crate::merge) fn forbid_replaced_lists(original: &Value, patch: &Value) -> Outcome<()> {
    match (original, patch) {
        (Value::Object(old), Value::Object(changes)) if Marker::of_map(changes).is_none() => {
            directive::data(changes).try_for_each(|(key, change)| {
                let Some(old) = old.get(key) else { return Ok(()) };
                forbid_replaced_lists(old, change).map_err(|error| error.under(key))
            })
        }
        (Value::Array(old), Value::Array(items)) if replaces_silently(old, items) => {
            Err(MergeError::new("its kind has no schema, so this list would be replaced and not merged")
                .with_help(HELP))
        }
        _ => Ok(()),
    }
}

/// Makes a generated patch say so wherever it replaces a list.
pub(in crate::merge) fn mark_replaced_lists(original: &Value, patch: &mut Value) {
    match (original, patch) {
        (Value::Object(_), Value::Object(changes)) => {
            changes.iter_mut().for_each(|(key, change)| mark_replaced_lists(&original[key], change));
        }
        (Value::Array(old), Value::Array(items)) if replaces_silently(old, items) => {
            items.insert(0, Value::Object(Marker::Replace.on(Object::new())));
        }
        _ => {}
    }
}

fn replaces_silently(old: &[Value], items: &[Value]) -> bool {
    !old.is_empty() && old != items && items.iter().all(|item| Marker::of(item).is_none())
}
