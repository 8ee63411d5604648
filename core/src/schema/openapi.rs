//! Turns a structural OpenAPI schema, as a CRD holds it, into definitions.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::bundle::Release;
use super::node::{Children, Definition, Fields, ListType, Shape};

/// How many schemas may lie inside one another. It bounds the recursion in this file.
pub(super) const DEEPEST: usize = 100;

/// A copy to keep, or `None` if it is too deep. Descriptions are most of a real CRD.
pub(super) fn without_descriptions(schema: &Value) -> Option<Value> {
    copy(schema, DEEPEST)
}

fn copy(schema: &Value, levels: usize) -> Option<Value> {
    let Value::Object(keywords) = schema else { return Some(schema.clone()) };
    let levels = levels.checked_sub(1)?;
    let mut kept = Map::new();
    for (keyword, value) in keywords {
        let value = match (keyword.as_str(), value) {
            ("description", _) => continue,
            ("items" | "additionalProperties", _) => copy(value, levels)?,
            ("properties", Value::Object(properties)) => {
                let copies =
                    properties.iter().map(|(name, schema)| Some((name.clone(), copy(schema, levels)?)));
                Value::Object(copies.collect::<Option<_>>()?)
            }
            _ => value.clone(),
        };
        kept.insert(keyword.clone(), value);
    }
    Some(Value::Object(kept))
}

/// What the definitions of one kind have in common.
#[derive(Clone, Copy)]
pub(super) struct Converter {
    /// The source of `metadata`.
    pub(super) release: &'static Release,
    /// False for an old CRD, whose objects keep unknown fields everywhere.
    pub(super) prunes: bool,
}

/// What a schema takes over from its place.
#[derive(Clone, Copy, Default)]
struct Inherited {
    resource: bool,
    preserves_unknown: bool,
}

impl Converter {
    /// The definition of a whole object.
    pub(super) fn root(self, schema: &Value) -> Definition {
        self.define(schema, Inherited { resource: true, ..Inherited::default() })
    }

    fn define(self, schema: &Value, inherited: Inherited) -> Definition {
        let resource = inherited.resource || schema["x-kubernetes-embedded-resource"] == true;
        let shape = if resource { Shape::Struct } else { shape(schema) };
        let preserves_unknown =
            inherited.preserves_unknown || !self.prunes || preserves_unknown(schema, shape);
        let element = |keyword, preserves_unknown| {
            let inherited = Inherited { resource: false, preserves_unknown };
            Children::Element(Box::new(self.define(&schema[keyword], inherited)))
        };
        Definition {
            shape,
            children: match shape {
                Shape::Struct | Shape::Any => Children::Fields(self.fields(schema, resource)),
                Shape::Map => element("additionalProperties", false),
                Shape::List => element("items", preserves_unknown),
                _ => Children::None,
            },
            default: schema.get("default").filter(|default| !default.is_null()).cloned(),
            allowed: schema["enum"].as_array().cloned().unwrap_or_default(),
            format: schema["format"].as_str().and_then(known_format),
            list_type: ListType::parse(schema["x-kubernetes-list-type"].as_str().unwrap_or_default()),
            list_keys: strings(&schema["x-kubernetes-list-map-keys"]).map(str::to_owned).collect(),
            atomic: schema["x-kubernetes-map-type"] == "atomic",
            nullable: schema["nullable"] == true,
            preserves_unknown,
            takes_any_key: schema["additionalProperties"] == true,
            ..Definition::default()
        }
    }

    fn fields(self, schema: &Value, is_resource: bool) -> Fields {
        let mut fields = Fields::new();
        if is_resource {
            let string = || Definition { shape: Shape::String, ..Definition::default() };
            fields.push(("apiVersion".into(), string()));
            fields.push(("kind".into(), string()));
            fields.push(("metadata".into(), self.release.object_meta_field()));
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            fields.push((Cow::Owned(name.clone()), self.define(property, Inherited::default())));
        }
        // The sort is stable, so the three above win over the schema's own.
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        fields.dedup_by(|later, first| later.0 == first.0);
        fields
    }
}

/// Formats change no shape: the server stores custom resources as written, and lets `int32` overflow.
fn shape(schema: &Value) -> Shape {
    if schema["x-kubernetes-int-or-string"] == true {
        return Shape::IntOrString;
    }
    let has_properties = schema["properties"].as_object().is_some_and(|properties| !properties.is_empty());
    let has_values = schema["additionalProperties"].is_object() || schema["additionalProperties"] == true;
    match schema["type"].as_str() {
        Some("object") if has_values && !has_properties && !has_key_patterns(schema) => Shape::Map,
        Some("object") => Shape::Struct,
        Some("array") => Shape::List,
        Some("string") => Shape::String,
        Some("integer") => Shape::Int64,
        Some("number") => Shape::Number,
        Some("boolean") => Shape::Boolean,
        _ => Shape::Any,
    }
}

fn preserves_unknown(schema: &Value, shape: Shape) -> bool {
    // Under `additionalProperties: true` the server takes any value, but no field inside it.
    schema["x-kubernetes-preserve-unknown-fields"] == true
        || (shape == Shape::Any && *schema != true)
        || has_key_patterns(schema)
}

/// Only a plain JSON Schema has them. Which keys they allow, and with what values, is left to validation.
fn has_key_patterns(schema: &Value) -> bool {
    cfg!(feature = "validate") && schema.get("patternProperties").is_some()
}

/// The server ignores hyphens in the name of a format, and every format that it does not know.
fn known_format(name: &str) -> Option<&'static str> {
    const KNOWN: &str = "bsonobjectid byte cidr creditcard date datetime duration email hexcolor hostname \
        ipv4 ipv6 isbn isbn10 isbn13 mac password rgbcolor ssn uri \
        uuid uuid3 uuid4 uuid5";
    KNOWN.split(' ').find(|known| known.chars().eq(name.chars().filter(|c| *c != '-')))
}

pub(super) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
