//! The CEL rules in `x-kubernetes-validations`. Their types and their costs are not checked.
//! As `ValidateCustomResourceDefinitionOpenAPISchema`.

use serde_json::Value;

use super::keywords::{self, EMBEDDED, INT_OR_STRING};
use super::schema::Place;
use crate::cel::{self, Reference};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::admission::expression::{self, MESSAGE};

const REASONS: &[&str] =
    &["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

pub(super) fn check(validation: Field, schema: Field, place: Place) {
    let (rule, message) = (validation.at("rule"), validation.at("message"));
    if message.is_zero() && rule.text().trim().contains(['\n', '\r']) {
        message.missing().help("a rule of several lines needs a message");
    }
    message.filled().format(MESSAGE);
    validation.at("reason").one_of(REASONS);

    let path = validation.at("fieldPath");
    if path.text().contains(['\n', '\r']) || keywords::resolve(path.text(), schema.value, true).is_none() {
        path.expected(Code::InvalidValue, "the path of a field in this schema, such as `.size` or `['a.b']`");
    }

    if !is_visible(schema.value) {
        rule.fail(Code::InvalidExpression, "a rule needs a value whose schema has a type");
        return;
    }
    let message_expression = validation.at("messageExpression");
    if !message_expression.is_zero() {
        uses_old_self(message_expression, schema.value, place);
    }
    match uses_old_self(rule, schema.value, place) {
        Some(true) if place.is_unpaired => rule
            .fail(Code::InvalidExpression, "`oldSelf` cannot be used within a list whose items have no keys")
            .help("set `x-kubernetes-list-type: map` on the list, or move the rule to the list itself"),
        Some(false) => validation.at("optionalOldSelf").forbidden("unless the rule uses `oldSelf`"),
        _ => {}
    }
}

/// Checks an expression on the way. `None` if it is faulty, or if there is no telling.
fn uses_old_self(expression: Field, schema: &Value, place: Place) -> Option<bool> {
    let references = expression::read(expression)?;
    for Reference { variable, fields } in &references {
        if !matches!(variable.as_str(), "self" | "oldSelf") {
            expression::refuse(expression, variable, "is neither `self` nor `oldSelf`");
            return None;
        }
        let takes_keywords = expression.enabled(Gate::CelReservedWordsAsFields);
        if let Some(field) = first_lacking(fields, schema, place.is_root, takes_keywords) {
            expression::refuse(expression, field, "is no field that the schema shows to rules");
            return None;
        }
    }
    Some(references.iter().any(|reference| reference.variable == "oldSelf"))
}

/// Unless `takes_keywords`, a property such as `namespace` has to be written `__namespace__`.
fn first_lacking<'t>(
    fields: &'t [String],
    schema: &Value,
    is_root: bool,
    takes_keywords: bool,
) -> Option<&'t str> {
    let (field, further) = fields.split_first().filter(|_| schema[INT_OR_STRING] != true)?;
    let is_resource = is_root || schema[EMBEDDED] == true;
    let inner = match (keywords::type_of(schema), field.as_str()) {
        ("object", "apiVersion" | "kind") if is_resource => return None,
        ("object", "metadata") if is_resource => {
            let is_declared = |name: &str| schema["properties"]["metadata"]["properties"].get(name).is_some();
            return further
                .first()
                .map(String::as_str)
                .filter(|name| !matches!(*name, "name" | "generateName") && !is_declared(name));
        }
        ("object", _) if schema["additionalProperties"].is_object() => &schema["additionalProperties"],
        ("object", _) if !takes_keywords && cel::is_keyword(field) => &Value::Null,
        ("object", _) => &schema["properties"][cel::unescaped(field)],
        _ => &Value::Null,
    };
    if is_visible(inner) { first_lacking(further, inner, false, takes_keywords) } else { Some(field) }
}

/// CEL cannot see a value of no type, nor a list or map of such values.
fn is_visible(schema: &Value) -> bool {
    match keywords::type_of(schema) {
        _ if schema[INT_OR_STRING] == true => true,
        "array" => is_visible(&schema["items"]),
        "object" if schema["additionalProperties"].is_object() => is_visible(&schema["additionalProperties"]),
        name => !name.is_empty(),
    }
}
