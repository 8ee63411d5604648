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

/// The definition of a whole object.
pub(super) fn root(schema: &Value, release: &'static Release) -> Definition {
    define(schema, true, release)
}

fn define(schema: &Value, is_root: bool, release: &'static Release) -> Definition {
    let resource = is_root || schema["x-kubernetes-embedded-resource"] == true;
    let shape = if resource { Shape::Struct } else { shape(schema) };
    let element = |keyword| Children::Element(Box::new(define(&schema[keyword], false, release)));
    Definition {
        shape,
        children: match shape {
            Shape::Struct => Children::Fields(fields(schema, resource, release)),
            Shape::Map => element("additionalProperties"),
            Shape::List => element("items"),
            _ => Children::None,
        },
        default: schema.get("default").filter(|default| !default.is_null()).cloned(),
        allowed: schema["enum"].as_array().cloned().unwrap_or_default(),
        list_type: ListType::parse(schema["x-kubernetes-list-type"].as_str().unwrap_or_default()),
        list_keys: strings(&schema["x-kubernetes-list-map-keys"]).map(str::to_owned).collect(),
        atomic: schema["x-kubernetes-map-type"] == "atomic",
        nullable: schema["nullable"] == true,
        preserves_unknown: schema["x-kubernetes-preserve-unknown-fields"] == true,
        resource,
        ..Definition::default()
    }
}

/// Formats such as `byte` and `date-time` stay strings: the server stores custom resources as they are written.
fn shape(schema: &Value) -> Shape {
    if schema["x-kubernetes-int-or-string"] == true {
        return Shape::IntOrString;
    }
    let has_properties = schema["properties"].as_object().is_some_and(|properties| !properties.is_empty());
    let has_values = schema["additionalProperties"].is_object() || schema["additionalProperties"] == true;
    match schema["type"].as_str() {
        Some("object") if has_values && !has_properties => Shape::Map,
        Some("object") => Shape::Struct,
        Some("array") => Shape::List,
        Some("string") => Shape::String,
        Some("integer") if schema["format"] == "int32" => Shape::Int32,
        Some("integer") => Shape::Int64,
        Some("number") => Shape::Number,
        Some("boolean") => Shape::Boolean,
        _ => Shape::Any,
    }
}

fn fields(schema: &Value, is_resource: bool, release: &'static Release) -> Fields {
    let mut fields = Fields::new();
    if is_resource {
        let string = || Definition { shape: Shape::String, ..Definition::default() };
        fields.push(("apiVersion".into(), string()));
        fields.push(("kind".into(), string()));
        fields.push(("metadata".into(), release.object_meta_field()));
    }
    let properties = schema["properties"].as_object().into_iter().flatten();
    fields
        .extend(properties.map(|(name, schema)| (Cow::Owned(name.clone()), define(schema, false, release))));
    // The sort is stable, so the three above win over the schema's own.
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    fields.dedup_by(|later, first| later.0 == first.0);
    for name in strings(&schema["required"]) {
        let index = fields.binary_search_by(|(known, _)| known.as_ref().cmp(name));
        if let Some((_, field)) = index.ok().and_then(|index| fields.get_mut(index)) {
            field.required = true;
        }
    }
    fields
}

pub(super) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
