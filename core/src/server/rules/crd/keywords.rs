//! The keywords of a schema, and the rules that hold for one wherever it stands.
//! As `ValidateCustomResourceDefinitionOpenAPISchema`.

use serde_json::{Map, Value};

use crate::diagnostic::Code;
use crate::gostd::regexp::is_go_regex;
use crate::object::{Read, is_zero};
use crate::server::field::Field;
use crate::server::field_path;

pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(super) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(super) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(super) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const VALIDATIONS: &str = "x-kubernetes-validations";

/// The keywords that the server sees. Reading them in one pass is much cheaper than asking for each.
pub(super) fn given(schema: Field<'_>) -> impl Iterator<Item = (&str, Field<'_>)> {
    schema.entries().filter(|(keyword, field)| is_given(keyword, field.value))
}

/// An empty list or map counts, though most rules then pass it.
fn is_given(keyword: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(_) | Value::Bool(_) if is_zero(value) => matches!(
            keyword,
            "$ref"
                | "additionalItems"
                | "additionalProperties"
                | "default"
                | "example"
                | "items"
                | LIST_TYPE
                | MAP_TYPE
                | PRESERVE
        ),
        _ => true,
    }
}

/// Whether a keyword is lost where the server asks for a schema with nothing else in it.
pub(super) fn is_idle(keyword: &str, field: Field) -> bool {
    match keyword {
        "example" | "externalDocs" => true,
        "allOf" | "anyOf" | "oneOf" | "enum" | "definitions" | "patternProperties" => field.is_zero(),
        "items" => !field.value.is_object(),
        // Under `items` and `additionalProperties`, an unknown keyword is dropped silently.
        _ => field.schema().is_none(),
    }
}

pub(super) fn type_of(schema: &Value) -> &str {
    schema["type"].text()
}

/// `None` if there are none.
pub(super) fn properties(schema: &Value) -> Option<&Map<String, Value>> {
    schema["properties"].as_object().filter(|properties| !properties.is_empty())
}

pub(super) fn check(keyword: &str, field: Field) {
    let help = match keyword {
        "$ref" => "write the schema out in its place",
        "$schema" | "id" | "additionalItems" | "dependencies" => "remove it",
        "definitions" if !field.is_zero() => "write each schema out where it is used",
        "patternProperties" if !field.is_zero() => "use `additionalProperties`",
        "uniqueItems" => "use `x-kubernetes-list-type: set`",
        "items" if field.value.is_array() && !field.is_zero() => {
            field.fail(Code::InvalidValue, "expected one schema for all items, found a list");
            return;
        }
        "pattern" if !is_go_regex(field.text()) => {
            field
                .expected(Code::InvalidValue, "a regular expression")
                .help("use RE2 syntax, which has no look-around and no back-references");
            return;
        }
        PRESERVE if field.is_false() => {
            field.expected(Code::UnsupportedValue, "`true`").help("leave the keyword out instead");
            return;
        }
        _ => return,
    };
    field.fail_key(Code::Forbidden, format!("a CRD's schema cannot have `{keyword}`")).help(help);
}

/// Refuses any other type, or none. `when` ends the message.
pub(super) fn needs_type(schema: Field, wanted: &str, when: &str) {
    match type_of(schema.value) {
        found if found == wanted => {}
        "" => drop(schema.at("type").fail(Code::Required, format!("this field must be `{wanted}` {when}"))),
        _ => drop(schema.at("type").expected(Code::UnsupportedValue, &format!("`{wanted}` {when}"))),
    }
}

/// The schema at the end of a field path, or `None` if the path is malformed or leads nowhere.
pub(super) fn resolve<'s>(path: &str, schema: &'s Value, takes_brackets: bool) -> Option<&'s Value> {
    field_path::keys(path, takes_brackets)?.iter().try_fold(schema, |schema, name| match properties(schema) {
        Some(properties) => properties.get(name),
        None => schema.get("additionalProperties").filter(|values| !values.is_null()),
    })
}
