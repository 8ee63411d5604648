//! The schemas of whole objects: the root, and embedded resources.
//! As `validateStructuralInvariants` and `validateCustomResourceDefinitionValidation`.

use super::keywords::{self, EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE};
use super::schema::Place;
use crate::diagnostic::Code;
use crate::server::field::Field;

/// The server checks `status` by its own part of the schema, which these would reach into from outside.
const NOT_BESIDE_STATUS: &[&str] = &[
    "allOf",
    "anyOf",
    "default",
    "definitions",
    "enum",
    "maxProperties",
    "minProperties",
    "not",
    "oneOf",
    "patternProperties",
    EMBEDDED,
    INT_OR_STRING,
    LIST_KEYS,
    LIST_TYPE,
    MAP_TYPE,
];

pub(super) fn root(root: Field, has_status: bool) {
    let may_lack_type = root.at(PRESERVE).is_true() || root.at(INT_OR_STRING).is_true();
    if !(may_lack_type && root.at("type").is_zero()) {
        keywords::needs_type(root, "object", "at the root");
    }
    for (keyword, field) in keywords::given(root) {
        if matches!(keyword, "additionalProperties" | "nullable") {
            field.forbidden("at the root");
        } else if has_status && NOT_BESIDE_STATUS.contains(&keyword) {
            field.forbidden("at the root of a version with the `status` subresource");
        }
    }
    own_metadata(root.at("properties.metadata"));
}

pub(super) fn embedded(schema: Field, place: Place) {
    if place.standard.is_some() {
        schema.at(EMBEDDED).forbidden("within `apiVersion`, `kind` or `metadata`");
    }
    keywords::needs_type(schema, "object", "for an embedded resource");
    schema.at("additionalProperties").forbidden("for an embedded resource");
    if !schema.at(PRESERVE).is_true() && keywords::properties(schema.value).is_none() {
        schema
            .at("properties")
            .missing()
            .help("name the fields, or set `x-kubernetes-preserve-unknown-fields`");
    }
}

/// The schema of `apiVersion`, `kind` or `metadata`.
pub(super) fn standard_field(name: &str, schema: Field) {
    keywords::needs_type(
        schema,
        if name == "metadata" { "object" } else { "string" },
        "for this field of a resource",
    );
}

fn own_metadata(metadata: Field) {
    let refuse = |field: Field| {
        field.fail_key(
            Code::Forbidden,
            "the schema of `metadata` can only restrict `name` and `generateName`",
        );
    };
    for (keyword, field) in keywords::given(metadata) {
        match keyword {
            "type" | "default" => {}
            "properties" => {
                let others = field.entries().filter(|(name, _)| !matches!(*name, "name" | "generateName"));
                others.for_each(|(_, property)| refuse(property));
            }
            _ if keywords::is_idle(keyword, field) => {}
            _ => refuse(field),
        }
    }
}
