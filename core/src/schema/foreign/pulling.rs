//! Writes the file that holds a cluster's schemas, with only what reading it needs.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::document::{KIND_KEYWORD, type_of};
use super::pulled::{FORMAT, FORMAT_KEY};
use crate::diagnostic::{Code, Error};
use crate::object::Read;
use crate::schema::Schemas;
use crate::schema::openapi::{DEEPEST, without_descriptions};

/// A file in the making. Its parts are sorted, so that two pulls of one cluster give the same bytes.
pub(crate) struct Pulling {
    version: String,
    /// What reading the file so far would give.
    schemas: Schemas,
    is_newer: bool,
    definitions: BTreeMap<String, Value>,
    documents: BTreeMap<String, Value>,
}

impl Pulling {
    pub(crate) fn new(version: &str) -> Result<Self, Error> {
        let (schemas, is_newer) = Schemas::nearest(version).ok_or_else(|| {
            Error::new(Code::ServerError, "the server's version is not of the form `v1.34.3`")
        })?;
        let (definitions, documents) = Default::default();
        Ok(Self { version: version.to_owned(), schemas, is_newer, definitions, documents })
    }

    /// Whether the file needs the server's OpenAPI of a kind.
    pub(crate) fn lacks(&self, api_version: &str, kind: &str) -> bool {
        self.schemas.root(api_version, kind).is_none_or(|root| self.is_newer && root.is_builtin)
    }

    pub(crate) fn add_definition(&mut self, definition: &Value) -> Result<(), Error> {
        let version = |version: &Value| {
            let mut kept = only(version, &["name", "served", "storage", "subresources"]);
            kept["schema"] = json!({"openAPIV3Schema": bare(&version["schema"]["openAPIV3Schema"])?});
            Ok(kept)
        };
        let mut spec = only(&definition["spec"], &["group", "names", "scope", "preserveUnknownFields"]);
        let versions = definition["spec"]["versions"].as_array().into_iter().flatten();
        spec["versions"] = versions.map(version).collect::<Result<_, Error>>()?;
        let name = definition.name();
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name},
            "spec": spec,
        });
        self.schemas.add(&definition)?;
        self.definitions.insert(name.to_owned(), definition);
        Ok(())
    }

    /// Takes these kinds from the OpenAPI v3 document of an API version, and gives those that it does not describe.
    pub(crate) fn add_openapi<'k>(
        &mut self,
        api_version: &str,
        kinds: &[&'k str],
        document: &Value,
    ) -> Result<Vec<&'k str>, Error> {
        let all = &document["components"]["schemas"];
        let roots: BTreeMap<_, _> = (all.entries())
            .filter_map(|(name, schema)| Some((type_of(&schema[KIND_KEYWORD][0])?, name.as_str())))
            .collect();
        let root = |kind: &str| roots.get(&(api_version.to_owned(), kind)).copied();
        let (mut pending, mut schemas) =
            (kinds.iter().filter_map(|kind| root(kind)).collect::<Vec<_>>(), Map::new());
        while let Some(name) = pending.pop() {
            if let Some(schema) = all.get(name).filter(|_| !schemas.contains_key(name)) {
                schemas.insert(name.to_owned(), bare(schema)?);
                references(schema, &mut pending);
            }
        }
        schemas.sort_keys();
        let kept =
            json!({"openapi": "3.0.0", "paths": paths(document, kinds), "components": {"schemas": schemas}});
        self.schemas.add(&kept)?;
        self.documents.insert(api_version.to_owned(), kept);
        Ok(kinds.iter().copied().filter(|kind| root(kind).is_none()).collect())
    }

    pub(crate) fn finish(self, admission: Vec<Value>) -> Value {
        json!({
            FORMAT_KEY: FORMAT,
            "kubernetesVersion": self.version,
            "customResourceDefinitions": self.definitions.into_values().collect::<Value>(),
            "openApiDocuments": self.documents.into_values().collect::<Value>(),
            "admission": admission,
        })
    }
}

fn only(map: &Value, keys: &[&str]) -> Value {
    keys.iter().filter_map(|key| Some((*key, map.get(key)?.clone()))).collect()
}

fn bare(schema: &Value) -> Result<Value, Error> {
    without_descriptions(schema)
        .ok_or_else(|| Error::new(Code::InvalidSchema, format!("its schema has more than {DEEPEST} levels")))
}

fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    found.extend(value["$ref"].as_str().and_then(|it| it.strip_prefix("#/components/schemas/")));
    let children =
        value.as_object().into_iter().flat_map(Map::values).chain(value.as_array().into_iter().flatten());
    children.for_each(|child| references(child, found));
}

/// The paths that give each kind's plural, scope and subresources.
fn paths(document: &Value, kinds: &[&str]) -> Value {
    let mut kept = BTreeMap::new();
    for (path, item) in document["paths"].entries() {
        let created = &item["post"][KIND_KEYWORD];
        if !path.contains("{name}") && type_of(created).is_some_and(|(_, kind)| kinds.contains(&kind)) {
            kept.insert(path.clone(), json!({"post": {KIND_KEYWORD: created}}));
            let inner = ["scale", "status"].map(|name| format!("{path}/{{name}}/{name}"));
            kept.extend(
                inner.into_iter().filter(|it| document["paths"].get(it).is_some()).map(|it| (it, json!({}))),
            );
        }
    }
    kept.into_iter().collect()
}
