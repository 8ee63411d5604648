//! The server's own account of each kind's fields, from which changes are drawn.

use std::collections::HashMap;

use anyhow::Result;
use kmanifest_testkit::api::Api;
use serde_json::{Map, Value};

/// The schemas of each API version that is in use.
pub(crate) struct OpenApi<'a> {
    components: HashMap<String, Value>,
    definitions: &'a [Value],
}

#[derive(Clone, Copy)]
pub(crate) struct Schema<'a> {
    pub(crate) node: &'a Value,
    components: &'a Value,
}

impl<'a> OpenApi<'a> {
    pub(crate) fn fetch(api: &Api, objects: &[Value], definitions: &'a [Value]) -> Result<Self> {
        let mut components = HashMap::new();
        for version in objects.iter().filter_map(|object| object["apiVersion"].as_str()) {
            if !components.contains_key(version) {
                let path =
                    format!("/openapi/v3/{}/{version}", if version.contains('/') { "apis" } else { "api" });
                let (_, mut document) = api.request("GET", &path, "application/json", "")?;
                let schemas = document.pointer_mut("/components/schemas").map(Value::take);
                components.insert(version.to_owned(), schemas.unwrap_or_default());
            }
        }
        Ok(Self { components, definitions })
    }

    /// The schema is null for an unknown kind.
    pub(crate) fn of(&self, object: &Value) -> Schema<'_> {
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let components = self.components.get(api_version).unwrap_or(&Value::Null);
        // The published schema of a CRD lags behind it.
        let specs = self.definitions.iter().map(|definition| &definition["spec"]);
        let specs = specs.filter(|spec| spec["group"] == group && spec["names"]["kind"] == object["kind"]);
        let versions = specs.filter_map(|spec| spec["versions"].as_array()).flatten();
        let custom = versions.filter(|it| it["name"] == version).map(|it| &it["schema"]["openAPIV3Schema"]);
        let builtin = components.as_object().into_iter().flat_map(Map::values).filter(|schema| {
            let kind = &schema["x-kubernetes-group-version-kind"][0];
            kind["kind"] == object["kind"] && kind["group"] == group
        });
        Schema { node: custom.chain(builtin).next().unwrap_or(&Value::Null), components }
    }
}

impl<'a> Schema<'a> {
    pub(crate) fn field(self, name: &str) -> Self {
        self.resolve(self.node["properties"].get(name).unwrap_or(&self.node["additionalProperties"]))
    }

    pub(crate) fn item(self) -> Self {
        self.resolve(&self.node["items"])
    }

    pub(crate) fn properties(self) -> Vec<&'a str> {
        self.node["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect()
    }

    /// Empty where several types are taken.
    pub(crate) fn type_name(self) -> &'a str {
        self.node["type"].as_str().unwrap_or_default()
    }

    fn resolve(self, node: &'a Value) -> Self {
        let reference = node.get("$ref").unwrap_or(&node["allOf"][0]["$ref"]).as_str();
        let name = reference.and_then(|reference| reference.rsplit('/').next());
        Self { node: name.map_or(node, |name| &self.components[name]), ..self }
    }
}
