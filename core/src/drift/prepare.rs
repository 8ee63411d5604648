//! Copies of the two objects without the differences that the server makes by itself.
//!
//! Only map keys and the ends of lists are removed, so every other path stays valid in the originals.

use serde_json::Value;

use crate::object::Read;
use crate::schema::Schemas;
use crate::stored::decided;
use crate::stored::stored_form;

pub(super) struct Prepared {
    pub(super) desired: Value,
    pub(super) live: Value,
}

impl Prepared {
    pub(super) fn new(desired: &Value, live: &Value, schemas: &Schemas) -> Self {
        let (desired, mut live) = (stored_form(desired, schemas), stored_form(live, schemas));
        // Without a schema, only the server's answer shows that a kind has no namespaces.
        if live.namespace().is_empty()
            && let Some(namespace) = desired["metadata"].get("namespace")
            && let Some(Value::Object(metadata)) = live.get_mut("metadata")
        {
            metadata.insert("namespace".to_owned(), namespace.clone());
        }
        // The server shows one object in every version of its group.
        if desired.group() == live.group()
            && let (Some(wanted), Some(found)) = (desired.get("apiVersion"), live.get_mut("apiVersion"))
        {
            found.clone_from(wanted);
        }
        decided::drop_appended_items(&desired, &mut live);
        Self { desired, live }
    }
}

pub(super) fn is_deletion(value: &Value) -> bool {
    value.get("$patch").is_some_and(|action| action == "delete")
}

/// Whether a list item is only an instruction, such as `{$patch: replace}`.
pub(super) fn is_instruction(item: &Value) -> bool {
    is_deletion(item) || item.as_object().is_some_and(|map| map.len() == 1 && map.contains_key("$patch"))
}
