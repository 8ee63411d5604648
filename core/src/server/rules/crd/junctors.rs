//! `allOf`, `anyOf`, `oneOf` and `not`, which may restrict values but not give them a structure.
//! As `validateNestedValueValidation` and `validateStructuralCompleteness`.

use super::keywords::{self, EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;

const WITHIN: &str = "within `allOf`, `anyOf`, `oneOf` or `not`";

/// Checks one junctor of a schema that is itself within none.
pub(super) fn check(keyword: &str, junctor: Field) {
    if keyword == "anyOf" && spells_int_or_string(junctor) {
        return;
    }
    for (position, branch) in branches(keyword, junctor).enumerate() {
        nested(branch, keyword == "allOf" && position == 0);
    }
}

/// The server asks this only of the root's junctors.
pub(super) fn name_known_fields(root: Field) {
    for (keyword, junctor) in keywords::given(root) {
        branches(keyword, junctor).for_each(|branch| compare(branch, root));
    }
}

/// None unless the keyword is a junctor.
fn branches<'a>(keyword: &str, field: Field<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
    let list = if matches!(keyword, "allOf" | "anyOf" | "oneOf") { field } else { field.absent() };
    list.items().chain((keyword == "not").then_some(field))
}

fn nested(schema: Field, may_spell_int_or_string: bool) {
    for (keyword, field) in keywords::given(schema) {
        match keyword {
            "anyOf" if may_spell_int_or_string && spells_int_or_string(field) => {}
            "allOf" | "anyOf" | "oneOf" | "not" => branches(keyword, field).for_each(|it| nested(it, false)),
            "items" if field.value.is_object() => nested(field, false),
            "properties" => {
                for (name, property) in field.entries() {
                    if name == "metadata" {
                        property.forbidden(WITHIN);
                    }
                    nested(property, false);
                }
            }
            "additionalProperties"
                if field.is_false() && field.enabled(Gate::NestedAdditionalPropertiesFalse) => {}
            LIST_KEYS | VALIDATIONS => field.filled().forbidden(WITHIN),
            "additionalProperties"
            | "default"
            | "description"
            | "nullable"
            | "title"
            | "type"
            | EMBEDDED
            | INT_OR_STRING
            | LIST_TYPE
            | MAP_TYPE
            | PRESERVE => field.forbidden(WITHIN),
            _ => keywords::check(keyword, field),
        }
    }
}

/// Whether this is `[{type: integer}, {type: string}]`, the one place where a junctor can name types.
fn spells_int_or_string(any_of: Field) -> bool {
    let is_only = |branch: Field, wanted| {
        let is_idle =
            |(keyword, field): (&str, Field)| keyword == "type" || keywords::is_idle(keyword, field);
        keywords::type_of(branch.value) == wanted && keywords::given(branch).all(is_idle)
    };
    any_of.len() == 2 && is_only(any_of.item(0), "integer") && is_only(any_of.item(1), "string")
}

/// Requires `outer` to have every field and item that `branch` speaks of.
fn compare(branch: Field, outer: Field) {
    let within = |inner: Field, counterpart: Field, exists: bool| match exists {
        true => compare(inner, counterpart),
        false => drop(
            counterpart
                .fail(Code::Required, format!("this schema is required, since it is restricted {WITHIN}")),
        ),
    };
    for (keyword, field) in keywords::given(branch) {
        match keyword {
            "items" if field.value.is_object() => {
                within(field, outer.at("items"), outer.value["items"].is_object());
            }
            "properties" => {
                let known = outer.at("properties");
                for (name, property) in field.entries() {
                    within(property, known.key(name), known.value.get(name).is_some());
                }
            }
            _ => branches(keyword, field).for_each(|inner| compare(inner, outer)),
        }
    }
}
