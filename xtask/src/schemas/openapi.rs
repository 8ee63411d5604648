//! Reads the structs behind each kind from OpenAPI documents.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use kmanifest_testkit::control_plane::ControlPlane;
use serde_json::{Value, json};

use super::discovery::{self, Resource, items};

/// The fields of each struct, by a name such as `core.v1.Container`.
pub(super) type Types = BTreeMap<String, BTreeMap<String, Field>>;

pub(super) struct Field {
    pub of: Type,
    pub required: bool,
    pub default: Option<Value>,
    /// Further facts, under their names in the bundle.
    pub attributes: BTreeMap<&'static str, String>,
    /// Whether a server gives the field's zero value back, once that is known.
    pub zero_came_back: Option<bool>,
}

pub(super) enum Type {
    Scalar(&'static str),
    Struct(String),
    List(Box<Type>),
    Map(Box<Type>),
}

const EXTENSIONS: [(&str, &str); 5] = [
    ("x-kubernetes-list-type", "list"),
    ("x-kubernetes-list-map-keys", "keys"),
    ("x-kubernetes-map-type", "map"),
    ("x-kubernetes-patch-strategy", "patch"),
    ("x-kubernetes-patch-merge-key", "mergeKey"),
];

/// Names the type of each resource, and adds every struct that it reaches to `types`.
pub(super) fn read_types(server: &ControlPlane, resources: &mut [Resource], types: &mut Types) -> Result<()> {
    for group in resources.chunk_by_mut(|a, b| a.api_version == b.api_version) {
        let document = server.get(&format!("/openapi/v3{}", discovery::prefix(&group[0].api_version)))?;
        let schemas = &document["components"]["schemas"];
        for resource in group {
            let name = root_name(schemas, resource)
                .with_context(|| format!("{} {} has no schema", resource.api_version, resource.kind))?;
            resource.type_name = read_struct(schemas, name, types)?;
        }
    }
    Ok(())
}

/// Adds a struct, and every one that it reaches, to `types`.
pub(super) fn read_struct(schemas: &Value, full_name: &str, types: &mut Types) -> Result<String> {
    Reader { schemas, types }.read_struct(full_name)
}

/// `core.v1.Container` of `io.k8s.api.core.v1.Container`.
pub(super) fn short_name(full_name: &str) -> String {
    let parts: Vec<&str> = full_name.split('.').collect();
    parts[parts.len().saturating_sub(3)..].join(".")
}

fn root_name<'a>(schemas: &'a Value, resource: &Resource) -> Option<&'a str> {
    let (group, version) = resource.api_version.split_once('/').unwrap_or(("", &resource.api_version));
    let wanted = json!({"group": group, "version": version, "kind": resource.kind});
    let is_root = |schema: &Value| items(&schema["x-kubernetes-group-version-kind"]).any(|id| *id == wanted);
    schemas.as_object()?.iter().find(|(_, schema)| is_root(schema)).map(|(name, _)| name.as_str())
}

struct Reader<'a, 't> {
    schemas: &'a Value,
    types: &'t mut Types,
}

impl Reader<'_, '_> {
    fn read_struct(&mut self, full_name: &str) -> Result<String> {
        let name = short_name(full_name);
        if self.types.contains_key(&name) {
            return Ok(name);
        }
        // Entered before its fields are read, since a type may contain itself.
        self.types.insert(name.clone(), BTreeMap::new());
        let schema = &self.schemas[full_name];
        if schema["type"] != "object" {
            bail!("{full_name} is not a struct, so it needs a name in the bundle");
        }
        let mut fields = BTreeMap::new();
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let required = items(&schema["required"]).any(|name| name == key);
            let field = self.read_field(property, required).with_context(|| format!("{name}.{key}"))?;
            fields.insert(key.clone(), field);
        }
        self.types.insert(name.clone(), fields);
        Ok(name)
    }

    fn read_field(&mut self, property: &Value, required: bool) -> Result<Field> {
        let mut attributes = BTreeMap::new();
        let target = reference(property).map_or(&Value::Null, |name| &self.schemas[name]);
        for (extension, attribute) in EXTENSIONS {
            if let Some(value) = property.get(extension).or(target.get(extension)) {
                let words: Vec<&str> = items(value).chain([value]).filter_map(Value::as_str).collect();
                attributes.insert(attribute, words.join(","));
            }
        }
        let of = self.read_type(property, &mut attributes)?;
        Ok(Field {
            of,
            required,
            default: property.get("default").cloned(),
            attributes,
            zero_came_back: None,
        })
    }

    fn read_type(&mut self, schema: &Value, attributes: &mut BTreeMap<&'static str, String>) -> Result<Type> {
        if let Some(name) = reference(schema) {
            return self.read_reference(name, attributes);
        }
        if let Some(values) = schema.get("enum") {
            attributes.insert("enum", values.to_string());
        }
        Ok(match (schema["type"].as_str(), schema["format"].as_str()) {
            (Some("array"), _) => Type::List(Box::new(self.read_type(&schema["items"], attributes)?)),
            (Some("object"), _) => {
                Type::Map(Box::new(self.read_type(&schema["additionalProperties"], attributes)?))
            }
            (Some("string"), None) => Type::Scalar("string"),
            (Some("string"), Some("byte")) => Type::Scalar("bytes"),
            (Some("integer"), Some("int32")) => Type::Scalar("int32"),
            (Some("integer"), Some("int64")) => Type::Scalar("int64"),
            (Some("number"), Some("double")) => Type::Scalar("number"),
            (Some("boolean"), None) => Type::Scalar("boolean"),
            _ => bail!("the bundle has no name for {schema}"),
        })
    }

    /// Some Go types decode themselves, in ways that their schemas do not tell.
    fn read_reference(
        &mut self,
        name: &str,
        attributes: &mut BTreeMap<&'static str, String>,
    ) -> Result<Type> {
        let (package, short_name) = name.rsplit_once('.').context("a type has no package")?;
        Ok(match short_name {
            "Quantity" => Type::Scalar("quantity"),
            "IntOrString" => Type::Scalar("intOrString"),
            "Time" => Type::Scalar("time"),
            "MicroTime" => Type::Scalar("microTime"),
            "RawExtension" | "FieldsV1" | "JSON" => Type::Scalar("any"),
            "JSONSchemaPropsOrBool" | "JSONSchemaPropsOrArray" | "JSONSchemaPropsOrStringArray" => {
                attributes.insert("or", short_name.trim_start_matches("JSONSchemaPropsOr").to_owned());
                Type::Struct(self.read_struct(&format!("{package}.JSONSchemaProps"))?)
            }
            _ => Type::Struct(self.read_struct(name)?),
        })
    }
}

fn reference(schema: &Value) -> Option<&str> {
    schema.get("$ref").unwrap_or(&schema["allOf"][0]["$ref"]).as_str()?.rsplit('/').next()
}
