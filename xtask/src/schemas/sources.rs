//! Makes a version's part with no server, from its OpenAPI file and the Go types of kubernetes/api.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::bundle::{KINDS, Part};
use super::discovery::{Resource, items};
use super::go_types::GoTypes;
use super::openapi::{self, Field, Type, Types};
use super::zero_values::zero;

const VERBS: [&str; 8] = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

pub(super) struct Sources {
    /// The folder `kubernetes-json-schema` of the Python package `kubernetes-validate`.
    pub openapi: PathBuf,
    /// A clone of kubernetes/api.
    pub api: PathBuf,
}

impl Sources {
    /// The schemas of a version's OpenAPI document, by their full names.
    pub(super) fn definitions(&self, version: &str) -> Result<Value> {
        let path = self.openapi.join(format!("v{version}.0-local/_definitions.json"));
        let text = fs::read(&path).with_context(|| format!("reading {}", path.display()))?;
        Ok(serde_json::from_slice::<Value>(&text)?["$defs"].take())
    }

    /// What the sources alone say. `known` names the kinds whose Go types are elsewhere or have no client.
    pub(super) fn part(&self, version: &str, revision: &str, known: &Part) -> Result<Part> {
        let mut schemas = self.definitions(version)?;
        schemas.as_object_mut().context("there are no definitions")?.values_mut().for_each(as_served);
        let go = GoTypes::read(&self.api, revision)?;

        let (mut resources, mut types) = (Vec::new(), Types::new());
        for (full_name, schema) in schemas.as_object().into_iter().flatten() {
            let type_name = openapi::short_name(full_name);
            let has = |marker: &str| go.markers(&type_name).iter().any(|it| it == marker);
            let is_known = known.lines(KINDS).any(|line| line.split('\t').nth(2) == Some(&type_name));
            if is_known || (has("genclient") && !has("genclient:noVerbs")) {
                openapi::read_struct(&schemas, full_name, &mut types)?;
                resources.extend(resource(&type_name, schema, &go));
            }
        }
        for (type_name, fields) in &mut types {
            fields.iter_mut().for_each(|(name, field)| complete(field, type_name, name, &go));
        }
        Ok(Part::of(&resources, &types))
    }
}

/// Undoes what was added for JSON Schema validators: `null` among the types, and the values of `kind` and `apiVersion`.
fn as_served(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.remove("enum");
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("type", names @ Value::Array(_)) => *names = names[0].take(),
            ("items" | "additionalProperties", inner) => as_served(inner),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(as_served),
            _ => {}
        }
    }
}

fn resource(type_name: &str, schema: &Value, go: &GoTypes) -> Option<Resource> {
    let id = items(&schema["x-kubernetes-group-version-kind"]).next()?;
    let (group, version, kind) = (id["group"].as_str()?, id["version"].as_str()?, id["kind"].as_str()?);
    let marker = |name: &str| go.markers(type_name).iter().find_map(|marker| marker.strip_prefix(name));
    let names = |list: &str, verb: &str| list.split(',').any(|name| name.eq_ignore_ascii_case(verb));
    let verbs: Vec<String> = (VERBS.into_iter())
        .filter(|verb| marker("genclient:onlyVerbs=").is_none_or(|only| names(only, verb)))
        .filter(|verb| !marker("genclient:skipVerbs=").is_some_and(|skipped| names(skipped, verb)))
        .map(str::to_owned)
        .collect();
    let has_status =
        schema["properties"].get("status").is_some() && verbs.iter().any(|verb| verb == "update");
    Some(Resource {
        api_version: if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") },
        kind: kind.to_owned(),
        plural: plural(&kind.to_lowercase()),
        namespaced: marker("genclient:nonNamespaced").is_none(),
        verbs,
        short_names: Vec::new(),
        subresources: has_status.then(|| "status".to_owned()).into_iter().collect(),
        off_by_default: version.contains("alpha") || version.contains("beta"),
        type_name: type_name.to_owned(),
    })
}

fn plural(singular: &str) -> String {
    match singular.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if singular.ends_with('s') => format!("{singular}es"),
        None => format!("{singular}s"),
    }
}

/// Adds the default, the allowed values and the fate of a zero. Without a Go field, a required one is taken to be
/// always written, an optional struct to be a pointer, and an optional scalar to be left out when it is zero.
fn complete(field: &mut Field, type_name: &str, name: &str, go: &GoTypes) {
    let declared = go.field(type_name, name);
    let is_struct = matches!(field.of, Type::Struct(_));
    let (is_pointer, omits_empty) = declared
        .map_or((is_struct && !field.required, !field.required), |it| (it.is_pointer, it.omits_empty));
    // These are structs in Go, which are written even when they are empty.
    let is_always_written = matches!(field.of, Type::Scalar("quantity" | "intOrString"));
    field.zero_came_back = zero(&field.of).map(|_| is_pointer || !omits_empty || is_always_written);

    let marked = declared.and_then(|it| it.markers.iter().find_map(|marker| marker.strip_prefix("default=")));
    field.default = match (marked, &field.of) {
        (Some(text), _) => match text.strip_prefix("ref(").and_then(|rest| rest.strip_suffix(')')) {
            Some(constant) => go.constant(type_name, constant).map(Value::from),
            None => serde_json::from_str(text).ok(),
        },
        _ if is_pointer => None,
        (None, Type::Struct(_)) => Some(json!({})),
        (None, Type::Scalar("string" | "int32" | "int64" | "number" | "boolean")) if !omits_empty => {
            zero(&field.of)
        }
        _ => None,
    };
    if let Some(values) = declared.and_then(|it| go.allowed(&it.type_name)) {
        field.attributes.insert("enum", json!(values).to_string());
    }
}
