//! The fields by which custom resources can be selected.

use serde_json::Value;

use super::{field_path, keywords};
use crate::diagnostic::Code;
use crate::validate::field::{Field, is_zero};

pub(super) fn check(versions: Field) {
    let mut lists = versions.items().map(|version| version.at("selectableFields"));
    let Some(first) = lists.find(|fields| !fields.is_zero()).filter(|_| versions.since(31)) else { return };
    for version in versions.items() {
        paths(version.at("selectableFields"), version.at("schema.openAPIV3Schema"));
    }

    // The server moves what all versions share out of them, and then looks for the schema beside the fields.
    let of_each = |name| versions.items().map(move |version| &version.value[name]);
    let schema = &versions.value[0]["schema"];
    if of_each("selectableFields").any(|fields| fields != first.value) {
        if of_each("schema").all(|other| other == schema) {
            first.fail_key(
                Code::Forbidden,
                "versions that all have the same schema need the same selectable fields",
            );
        }
    } else if of_each("schema").any(|other| differs(other, schema)) {
        first
            .fail_key(
                Code::Forbidden,
                "versions whose schemas differ cannot all have the same selectable fields",
            )
            .help("leave them out of one version, or list them in another order there");
    }
}

fn paths(fields: Field, root: Field) {
    fields.max_len(8);
    fields.unique_by("jsonPath");
    for path in fields.items().map(|field| field.at("jsonPath").required()).filter(|path| path.is_set()) {
        let expected = match field_path::resolve(path.text(), root.value, false) {
            None => "the path of a field in the schema, such as `.spec.color`",
            Some(_) if path.text().split('.').nth(1) == Some("metadata") => "a field outside `metadata`",
            Some(found) if matches!(keywords::type_of(found), "boolean" | "integer" | "string") => continue,
            Some(_) => "the path of a string, an integer or a boolean",
        };
        path.expected(Code::InvalidValue, expected);
    }
}

/// Blind to zeros, most of which the server cannot tell from absence.
fn differs(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(entries), Value::Object(others)) => {
            entries.iter().any(|(key, value)| differs(value, &other[key]))
                || others.iter().any(|(key, value)| !entries.contains_key(key) && !is_zero(value))
        }
        (Value::Array(items), Value::Array(others)) => {
            items.len() != others.len() || items.iter().zip(others).any(|(item, other)| differs(item, other))
        }
        (Value::Number(number), Value::Number(other)) => number.as_f64() != other.as_f64(),
        _ => one != other && !(is_zero(one) && is_zero(other)),
    }
}
