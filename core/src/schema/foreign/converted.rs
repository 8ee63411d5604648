//! Tells a plain JSON Schema from one that kubeconform's `openapi2jsonschema.py` made of a CRD, and undoes that script.

use serde_json::{Map, Value};

use super::inline::PRESERVES_UNKNOWN;
use super::subschemas::{self, Role};
use crate::gostd::regexp::is_go_regex;

const NOT_IN_CRDS: [&str; 19] = [
    "$dynamicRef",
    "$recursiveRef",
    "$ref",
    "$schema",
    "additionalItems",
    "const",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
    "uniqueItems",
];
const OTHERS: &str = "additionalProperties";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The script made it.
    Crd,
    /// A CRD could say the same, but unknown fields are allowed as JSON Schema allows them.
    Structural,
    /// It says more than a CRD can.
    Plain,
}

/// Also drops the descriptions, which are most of a real schema.
pub(super) fn restore(schema: &mut Value) -> Result<Origin, String> {
    let lists = |field| schema["properties"].get(field).is_some();
    let mut is_of_kubernetes = lists("apiVersion") && lists("kind");
    let (mut is_plain, mut is_root, mut open, mut closed) = (false, true, 0, 0);
    subschemas::each(schema, &mut |keywords, role| {
        keywords.shift_remove("description");
        is_plain |= keywords.iter().any(|(keyword, value)| is_beyond_crds(keyword, value));
        is_of_kubernetes |= keywords.keys().any(|keyword| keyword.starts_with("x-kubernetes-"));
        // The script closes every map that lists fields, except the root.
        if !std::mem::take(&mut is_root) && role == Role::Field && keywords.contains_key("properties") {
            *if keywords.contains_key(OTHERS) { &mut closed } else { &mut open } += 1;
        }
        if keywords.get(PRESERVES_UNKNOWN) == Some(&Value::Bool(true)) {
            reopen(keywords);
        }
    })?;
    if is_plain || !is_of_kubernetes || open > 0 || closed == 0 {
        return Ok(if is_plain { Origin::Plain } else { Origin::Structural });
    }
    subschemas::each(schema, &mut |keywords, role| {
        // It takes a list of fields for a schema if one of them is called `properties`.
        keywords.get_mut("properties").and_then(Value::as_object_mut).into_iter().for_each(reopen);
        if role == Role::Branch {
            reopen(keywords);
        }
    })?;
    Ok(Origin::Crd)
}

fn reopen(keywords: &mut Map<String, Value>) {
    if keywords.get(OTHERS) == Some(&Value::Bool(false)) {
        keywords.shift_remove(OTHERS);
    }
}

fn is_beyond_crds(keyword: &str, value: &Value) -> bool {
    match (keyword, value) {
        ("uniqueItems", Value::Bool(false)) => false,
        ("items" | "type", Value::Array(_)) | ("exclusiveMinimum" | "exclusiveMaximum", Value::Number(_)) => {
            true
        }
        ("pattern", Value::String(pattern)) => !is_go_regex(pattern),
        _ => NOT_IN_CRDS.contains(&keyword),
    }
}
