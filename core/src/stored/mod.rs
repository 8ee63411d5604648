//! The parts of an object that belong to its author, in the form in which the server stores them.

pub(crate) mod decided;

use base64::Engine;
use serde_json::{Map, Value};

use crate::gostd::base64::BASE64;
use crate::object::{Edit, Read};
use crate::path::{Path, Segment};
use crate::schema::Schemas;

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(crate) const SERVER_METADATA: &[&str] = &[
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

/// What the server stores of the parts that belong to the manifest's author.
pub(crate) fn stored_form(object: &Value, schemas: &Schemas) -> Value {
    let mut stored = without_server_fields(object);
    if is_cluster_scoped(object, schemas) == Some(true) {
        stored.remove("metadata", "namespace");
    }
    // The server keeps this label equal to the name.
    if object.group_kind() == ("", "Namespace") {
        stored.remove("metadata.labels", "kubernetes.io/metadata.name");
    }
    fold_string_data(&mut stored);
    stored
}

pub(crate) fn without_server_fields(object: &Value) -> Value {
    let Value::Object(fields) = object else { return object.clone() };
    let kept = fields.iter().filter(|(key, _)| *key != "status").map(|(key, value)| match value {
        Value::Object(metadata) if key == "metadata" => {
            let kept = metadata.iter().filter(|(key, _)| !SERVER_METADATA.contains(&key.as_str()));
            (key.clone(), kept.map(|(key, value)| (key.clone(), value.clone())).collect())
        }
        _ => (key.clone(), value.clone()),
    });
    let mut copy: Value = kept.collect();
    SERVER_ANNOTATIONS.iter().for_each(|key| copy.remove("metadata.annotations", key));
    copy
}

/// Leaves what a write cannot set out of a manifest, which may have been read from a cluster.
#[cfg(feature = "cluster")]
pub(crate) fn drop_server_metadata(object: &mut Value) {
    SERVER_METADATA.iter().for_each(|key| object.remove("metadata", key));
}

/// Moves a Secret's `stringData` into its `data`.
pub(crate) fn fold_string_data(object: &mut Value) {
    let (true, Value::Object(secret)) = (is_secret(object), object) else { return };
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

/// The path of a rule in an object whose `stringData` is folded.
pub(crate) fn folded(rule: &Path, object: &Value) -> Path {
    match rule.segments() {
        [Segment::Key(first), rest @ ..] if first == "stringData" && is_secret(object) => {
            [Segment::Key("data".to_owned())].into_iter().chain(rest.iter().cloned()).collect()
        }
        _ => rule.clone(),
    }
}

pub(crate) fn is_secret(object: &Value) -> bool {
    object.group_kind() == ("", "Secret")
}

pub(crate) fn is_cluster_scoped(object: &Value, schemas: &Schemas) -> Option<bool> {
    schemas.is_cluster_scoped(object.api_version(), object.kind())
}

/// Whether a key tells a merge what to do, and so is never stored.
pub(crate) fn is_directive(key: &str) -> bool {
    matches!(key, "$patch" | "$retainKeys")
        || key.starts_with("$setElementOrder/")
        || key.starts_with("$deleteFromPrimitiveList/")
}
