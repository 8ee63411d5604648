//! Finds the objects that need a key to be hashed, since a plain hash lets anyone test guesses of a Secret's values.

use serde_json::Value;

use crate::object::Read;
use crate::path::PathRule;
use crate::redact::has_secret_values;
use crate::yaml;

/// Texts within texts are opened this many times.
const MOST_NESTED_TEXTS: usize = 2;

/// Whether `object` is a Secret, or has one with values in a place that is not ignored.
pub(crate) fn holds_secret(object: &Value, ignore: &[PathRule]) -> bool {
    if is_secret(object) {
        return true;
    }
    if !embeds_secret(object, 0) {
        return false;
    }
    let mut hashed = object.clone();
    for place in ignore.iter().filter_map(|rule| rule.path_for(object)).flat_map(|path| path.select(object)) {
        place.get_exact_mut(&mut hashed).map(Value::take);
    }
    embeds_secret(&hashed, 0)
}

/// Other groups have kinds of this name too, which describe a secret that is kept elsewhere.
pub(super) fn is_secret(object: &Value) -> bool {
    is_secret_with_values(object) || (has_kind(object, "Secret") && object["apiVersion"] == "v1")
}

fn has_kind(object: &Value, kind: &str) -> bool {
    object["kind"].as_str().is_some_and(|found| found.eq_ignore_ascii_case(kind))
}

/// A reference to a Secret has its kind too, but no values.
fn is_secret_with_values(value: &Value) -> bool {
    let has_values = |secret: &Value| !secret["data"].is_null() || !secret["stringData"].is_null();
    (has_kind(value, "Secret") && has_values(value))
        || (has_kind(value, "SecretList") && value["items"].items().iter().any(has_values))
}

fn embeds_secret(root: &Value, nested_texts: usize) -> bool {
    let mut waiting = vec![root];
    while let Some(value) = waiting.pop() {
        match value {
            Value::Object(_) if is_secret_with_values(value) => return true,
            Value::Object(fields) => waiting.extend(fields.values()),
            Value::Array(items) => waiting.extend(items),
            Value::String(text) if nested_texts < MOST_NESTED_TEXTS && may_be_manifest(text) => {
                let in_documents = |all: Vec<Value>| all.iter().any(|it| embeds_secret(it, nested_texts + 1));
                if yaml::read(text).map_or_else(|_| has_secret_values(text), in_documents) {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn may_be_manifest(text: &str) -> bool {
    text.contains("Secret") && text.contains("kind")
}
