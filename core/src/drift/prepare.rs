//! Copies of the two objects without the differences that the server makes by itself.
//!
//! Only map keys and the ends of lists are removed, so every other path stays valid in the originals.

use base64::Engine;
use serde_json::{Map, Value};

use super::server;
use crate::bytes::BASE64;
use crate::schema::{self, Schemas};

pub(super) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

const SERVER_METADATA: &[&str] = &[
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

const SERVER_ANNOTATIONS: &[&str] =
    &[LAST_APPLIED, "deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation"];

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

/// What the server stores of the parts that belong to the manifest's author.
pub(super) fn stored_form(object: &Value, schemas: &Schemas) -> Value {
    let mut stored = without_server_fields(object);
    if is_cluster_scoped(object, schemas) == Some(true) {
        remove(&mut stored, "/metadata", "namespace");
    }
    // The server keeps this label equal to the name.
    if (group(object), text(object, "/kind")) == ("", "Namespace") {
        remove(&mut stored, "/metadata/labels", "kubernetes.io/metadata.name");
    }
    if is_secret(object)
        && let Value::Object(secret) = &mut stored
    {
        fold_string_data(secret);
    }
    stored
}

pub(super) fn without_server_fields(object: &Value) -> Value {
    let Value::Object(fields) = object else { return object.clone() };
    let kept = fields.iter().filter(|(key, _)| *key != "status").map(|(key, value)| match value {
        Value::Object(metadata) if key == "metadata" => {
            let kept = metadata.iter().filter(|(key, _)| !SERVER_METADATA.contains(&key.as_str()));
            (key.clone(), kept.map(|(key, value)| (key.clone(), value.clone())).collect())
        }
        _ => (key.clone(), value.clone()),
    });
    let mut copy = kept.collect();
    SERVER_ANNOTATIONS.iter().for_each(|key| remove(&mut copy, "/metadata/annotations", key));
    copy
}

fn fold_string_data(secret: &mut Map<String, Value>) {
    let can_fold = secret.get("stringData").is_some_and(Value::is_object)
        && secret.get("data").is_none_or(|data| data.is_object() || data.is_null());
    if can_fold && let Some(Value::Object(strings)) = secret.shift_remove("stringData") {
        let mut data = match secret.shift_remove("data") {
            Some(Value::Object(data)) => data,
            _ => Map::new(),
        };
        data.extend(strings.into_iter().map(|(key, value)| match value {
            Value::String(plain) if !is_directive(&key) => (key, BASE64.encode(plain).into()),
            other => (key, other),
        }));
        secret.insert("data".to_owned(), data.into());
    }
}

fn remove(object: &mut Value, parent: &str, key: &str) {
    if let Some(Value::Object(map)) = object.pointer_mut(parent) {
        map.shift_remove(key);
    }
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
