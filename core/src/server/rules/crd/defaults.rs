//! The `default` of a schema, which must be a value that the server would store as it is.
//! As `ValidateDefaults`.

use serde_json::Value;

use super::is_stored;
use super::keywords::{self, EMBEDDED, INT_OR_STRING, PRESERVE};
use crate::diagnostic::{Code, quote};
use crate::format::{API_VERSION, DNS_LABEL, KIND_NAME, PATH_SEGMENT};
use crate::object::{Read, is_zero};
use crate::server::field::Field;
use crate::server::{custom, metadata};

/// `standard` is the name of the field, if it is within the `apiVersion`, `kind` or `metadata` of a resource.
pub(super) fn check(default: Field, schema: &Value, standard: Option<&str>, is_root: bool) {
    match standard {
        Some(name) => standard_value(name, default),
        None if is_stored(default) => {}
        None => contents(default, schema, is_root, false),
    }
    if !hides_type(default.value, schema) {
        custom::check_default(default, &for_defaults(schema));
    }
}

/// Beside any `format`, the server takes a string or a list for every type but the numbers.
fn hides_type(default: &Value, schema: &Value) -> bool {
    let is_mistyped = match (default, keywords::type_of(schema)) {
        (_, "" | "integer" | "number") | (Value::String(_), "string") | (Value::Array(_), "array") => false,
        _ => default.is_string() || default.is_array(),
    };
    is_mistyped && !is_zero(&schema["format"])
}

/// The schema as the server applies it to a default, which is without `x-kubernetes-int-or-string`.
fn for_defaults(schema: &Value) -> Value {
    let Value::Object(entries) = schema else { return schema.clone() };
    let convert = |keyword: &str, value: &Value| match (keyword, value) {
        ("properties", Value::Object(all)) => {
            all.iter().map(|(name, it)| (name.clone(), for_defaults(it))).collect()
        }
        ("allOf" | "anyOf" | "oneOf", Value::Array(all)) => all.iter().map(for_defaults).collect(),
        ("additionalProperties" | "items" | "not", _) => for_defaults(value),
        ("required", Value::Array(names)) => names.iter().map(|name| name.text()).collect(),
        _ => value.clone(),
    };
    let kept =
        entries.iter().filter(|(keyword, _)| !matches!(keyword.as_str(), "description" | INT_OR_STRING));
    kept.map(|(keyword, value)| (keyword.clone(), convert(keyword, value))).collect()
}

/// Refuses the fields that would be pruned, and checks the embedded resources.
fn contents(value: Field, schema: &Value, is_root: bool, in_preserving_list: bool) {
    let preserves = in_preserving_list || schema[PRESERVE] == true;
    value.items().for_each(|item| contents(item, &schema["items"], false, preserves));

    let is_resource = value.value.is_object() && (is_root || schema[EMBEDDED] == true);
    for name in ["apiVersion", "kind", "metadata"].into_iter().filter(|_| is_resource) {
        standard_value(name, value.at(name));
    }
    for (key, entry) in value.entries() {
        let others = schema.get("additionalProperties").filter(|values| !values.is_null());
        match schema["properties"].get(key).or(others) {
            _ if is_resource && matches!(key, "apiVersion" | "kind" | "metadata") => {}
            Some(inner) => contents(entry, inner, false, false),
            None if preserves => {}
            None => {
                entry.fail_key(Code::UnknownField, format!("the schema has no field {}", quote(key)));
            }
        }
    }
}

fn standard_value(name: &str, value: Field) {
    match name {
        "apiVersion" | "kind" if value.is_set() && !value.value.is_string() => {
            _ = value.expected(Code::WrongType, "a string");
        }
        "apiVersion" => _ = value.required().format(API_VERSION),
        "kind" => _ = value.required().format(KIND_NAME),
        "metadata" => {
            standard_value("name", value.at("name"));
            standard_value("namespace", value.at("namespace"));
            metadata::contents(value);
        }
        "name" => _ = value.format(PATH_SEGMENT),
        "namespace" => _ = value.filled().format(DNS_LABEL),
        "labels" => metadata::labels(value),
        "annotations" => metadata::annotations(value),
        _ => {}
    }
}
