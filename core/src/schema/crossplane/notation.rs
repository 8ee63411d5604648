//! Short ways to write the parts of an OpenAPI schema.

use serde_json::{Map, Value, json};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";

/// Each entry has names with spaces between them, and their schema. A `!` after a name makes it required.
pub(super) fn object(fields: &[(&str, Value)]) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (names, schema) in fields {
        for name in names.split(' ') {
            required.extend(name.strip_suffix('!'));
            properties.insert(name.trim_end_matches('!').to_owned(), schema.clone());
        }
    }
    json!({"type": "object", "properties": properties, "required": required})
}

/// An object whose fields are all strings.
pub(super) fn texts(names: &str) -> Value {
    object(&[(names, text())])
}

pub(super) fn text() -> Value {
    json!({"type": "string"})
}

pub(super) fn flag() -> Value {
    json!({"type": "boolean"})
}

pub(super) fn whole() -> Value {
    json!({"type": "integer"})
}

pub(super) fn one_of(words: &str) -> Value {
    json!({"type": "string", "enum": Vec::from_iter(words.split(' '))})
}

pub(super) fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn map(values: Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}

pub(super) fn any() -> Value {
    json!({PRESERVE: true})
}

pub(super) fn open() -> Value {
    json!({"type": "object", PRESERVE: true})
}

/// A whole object of any kind.
pub(super) fn embedded() -> Value {
    json!({"type": "object", PRESERVE: true, "x-kubernetes-embedded-resource": true})
}

pub(super) fn immutable(mut schema: Value) -> Value {
    schema["x-kubernetes-validations"] =
        json!([{"rule": "self == oldSelf", "message": "this cannot be changed"}]);
    schema
}
