//! Copies of the two objects without the differences that the server makes by itself.
//!
//! Only map keys and the ends of lists are removed, so every other path stays valid in the originals.

use serde_json::Value;

use super::server;
use super::stored::stored_form;
use crate::schema::{self, Schemas};

pub(super) struct Prepared {
    pub(super) desired: Value,
    pub(super) live: Value,
}

impl Prepared {
    pub(super) fn new(desired: &Value, live: &Value, schemas: &Schemas) -> Self {
        let (desired, mut live) = (stored_form(desired, schemas), stored_form(live, schemas));
        // Without a schema, only the server's answer shows that a kind has no namespaces.
        if text(&live, "/metadata/namespace").is_empty()
            && let Some(namespace) = desired.pointer("/metadata/namespace")
            && let Some(Value::Object(metadata)) = live.get_mut("metadata")
        {
            metadata.insert("namespace".to_owned(), namespace.clone());
        }
        // The server shows one object in every version of its group.
        if group(&desired) == group(&live)
            && let (Some(wanted), Some(found)) = (desired.get("apiVersion"), live.get_mut("apiVersion"))
        {
            found.clone_from(wanted);
        }
        server::drop_appended_items(&desired, &mut live);
        Self { desired, live }
    }
}

/// The string at a JSON pointer, or the empty one.
pub(super) fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub(super) fn group(object: &Value) -> &str {
    schema::group(text(object, "/apiVersion"))
}

pub(super) fn is_secret(object: &Value) -> bool {
    text(object, "/kind") == "Secret" && group(object).is_empty()
}

pub(super) fn is_cluster_scoped(object: &Value, schemas: &Schemas) -> Option<bool> {
    schemas.is_cluster_scoped(text(object, "/apiVersion"), text(object, "/kind"))
}

/// Whether a key tells a merge what to do, and so is never stored.
pub(super) fn is_directive(key: &str) -> bool {
    matches!(key, "$patch" | "$retainKeys")
        || key.starts_with("$setElementOrder/")
        || key.starts_with("$deleteFromPrimitiveList/")
}

pub(super) fn is_deletion(value: &Value) -> bool {
    value.get("$patch").is_some_and(|action| action == "delete")
}

/// Whether a list item is only an instruction, such as `{$patch: replace}`.
pub(super) fn is_instruction(item: &Value) -> bool {
    is_deletion(item) || item.as_object().is_some_and(|map| map.len() == 1 && map.contains_key("$patch"))
}
