//! Turns a structural OpenAPI schema, as a CRD holds it, into nodes.

use serde_json::{Map, Value};

use super::bundle::Release;
use super::node::{Fields, ListType, Node, Shape};
use crate::object::{Read, with_integers};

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

/// What the nodes of one kind have in common.
#[derive(Clone, Copy)]
pub(super) struct Converter {
    /// The source of `metadata`.
    pub(super) release: &'static Release,
    /// False for an old CRD, whose objects keep unknown fields everywhere.
    pub(super) prunes: bool,
}

impl Converter {
    /// `is_object` says that it is the schema of a whole object.
    pub(super) fn node(self, schema: &Value, is_object: bool) -> Node {
        Reader { converter: self, depth: 0, patterns: Default::default() }.read(schema, is_object, false)
    }
}

#[cfg(feature = "validate")]
impl Node {
    /// Reads a schema that belongs to no known kind.
    pub(crate) fn of(schema: &Value) -> Self {
        Converter { release: Release::newest(), prunes: true }.node(schema, false)
    }
}

pub(super) struct Reader<'s> {
    converter: Converter,
    pub(super) depth: usize,
    /// A CRD has the same pattern in many places.
    #[cfg(feature = "validate")]
    pub(super) patterns: std::collections::HashMap<&'s str, std::sync::Arc<crate::gostd::regexp::Pattern>>,
    #[cfg(not(feature = "validate"))]
    patterns: std::marker::PhantomData<&'s str>,
}

impl<'s> Reader<'s> {
    /// A list's items take `preserves` over from the list.
    pub(super) fn read(&mut self, schema: &'s Value, is_object: bool, preserves: bool) -> Node {
        let is_embedded = schema.key("x-kubernetes-embedded-resource") == true;
        let shape = if is_object || is_embedded { Shape::Struct } else { shape(schema) };
        let preserves = preserves || !self.converter.prunes || preserves_unknown(schema, shape);
        let (values, items) = (schema.key("additionalProperties"), schema.key("items"));
        let has_values = shape == Shape::Map || (values.is_object() && !has_key_patterns(schema));
        self.depth += 1;
        let mut inner = |schema, preserves| self.read(schema, false, preserves);
        let mut properties: Fields = schema
            .key("properties")
            .entries()
            .map(|(name, it)| (name.clone().into(), inner(it, false)))
            .collect();
        properties.sort_by(|a, b| a.0.cmp(&b.0));
        let node = Node {
            shape,
            properties,
            values: has_values.then(|| inner(values, false).into()),
            items: (shape == Shape::List || items.is_object()).then(|| inner(items, preserves).into()),
            standard: if is_object || is_embedded { self.converter.release.standard_fields() } else { &[] },
            default: schema.get("default").filter(|default| !default.is_null()).cloned().map(with_integers),
            list_type: ListType::parse(schema.key("x-kubernetes-list-type").text()),
            list_keys: schema.key("x-kubernetes-list-map-keys").strings().map(str::to_owned).collect(),
            is_atomic_map: schema.key("x-kubernetes-map-type") == "atomic",
            is_embedded,
            is_nullable: schema.key("nullable") == true
                || schema.key("type").strings().any(|name| name == "null"),
            preserves_unknown_fields: preserves,
            takes_any_key: *values == true,
            ..Node::default()
        };
        #[cfg(feature = "validate")]
        let node = Node { checks: super::checks::Checks::read(self, schema, &node), ..node };
        self.depth -= 1;
        node
    }
}

/// Formats change no shape: the server stores custom resources as written, and lets `int32` overflow.
fn shape(schema: &Value) -> Shape {
    if schema.key("x-kubernetes-int-or-string") == true {
        return Shape::IntOrString;
    }
    let has_properties =
        schema.key("properties").as_object().is_some_and(|properties| !properties.is_empty());
    let has_values =
        schema.key("additionalProperties").is_object() || schema.key("additionalProperties") == true;
    match schema.key("type").as_str() {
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
    schema.key("x-kubernetes-preserve-unknown-fields") == true
        || (shape == Shape::Any && *schema != true)
        || has_key_patterns(schema)
}

/// Only a plain JSON Schema has them. Which keys they allow, and with what values, is left to validation.
fn has_key_patterns(schema: &Value) -> bool {
    cfg!(feature = "validate") && schema.get("patternProperties").is_some()
}
