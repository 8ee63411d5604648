//! The OpenAPI v2 and v3 documents that an API server publishes.

use std::collections::HashMap;

use serde_json::Value;

use super::inline::{Dialect, Inliner};
use crate::object::Read;
use crate::schema::bundle::Release;
use crate::schema::kind::{AddedKind, Resource};
use crate::schema::openapi::Converter;

pub(in crate::schema) const KIND_KEYWORD: &str = "x-kubernetes-group-version-kind";

/// The kinds that are not bundled.
pub(super) fn read(document: &Value, release: &'static Release) -> Result<Vec<AddedKind>, String> {
    read_kinds(document, release, false)
}

/// The document's own view of the kinds that are.
pub(super) fn read_bundled(document: &Value, release: &'static Release) -> Result<Vec<AddedKind>, String> {
    read_kinds(document, release, true)
}

fn read_kinds(document: &Value, release: &'static Release, bundled: bool) -> Result<Vec<AddedKind>, String> {
    let schemas = document.get("definitions").unwrap_or(&document["components"]["schemas"]);
    let (collections, mut inliner) = (collections(document), Inliner::new(document, Dialect::OpenApi));
    let mut kinds = Vec::new();
    for schema in schemas.as_object().into_iter().flat_map(|schemas| schemas.values()) {
        // Types such as DeleteOptions are in every group, and are no resources.
        let Some([only]) = schema[KIND_KEYWORD].as_array().map(Vec::as_slice) else { continue };
        let Some((api_version, kind)) = type_of(only) else { continue };
        let is_list = kind.ends_with("List") && schema["properties"].get("items").is_some();
        if is_list || release.kinds_named(kind).any(|known| known.api_version == api_version) != bundled {
            continue;
        }
        let mut resource = guessed_resource(&api_version, kind);
        if let Some(path) = collections.get(&(api_version, kind)) {
            resource.plural = path.rsplit('/').next().unwrap_or_default().to_owned();
            resource.namespaced = path.contains("/{namespace}/");
            let has = |name: &&str| document["paths"].get(format!("{path}/{{name}}/{name}")).is_some();
            resource.subresources = ["scale", "status"].into_iter().filter(has).map(str::to_owned).collect();
        }
        kinds.push(AddedKind::new(resource, inliner.root(schema)?, Converter { release, prunes: true }));
    }
    Ok(kinds)
}

/// The `apiVersion` and `kind` of an item of [`KIND_KEYWORD`].
pub(in crate::schema) fn type_of(keyword: &Value) -> Option<(String, &str)> {
    let (version, kind) = (keyword["version"].as_str()?, keyword["kind"].as_str()?);
    let group = keyword["group"].as_str().filter(|group| !group.is_empty());
    Some((group.map_or_else(|| version.to_owned(), |group| format!("{group}/{version}")), kind))
}

/// A schema alone does not say how its kind is served.
pub(in crate::schema) fn guessed_resource(api_version: &str, kind: &str) -> Resource {
    let (api_version, kind) = (api_version.to_owned(), kind.to_owned());
    Resource { api_version, kind, namespaced: true, served: true, ..Resource::default() }
}

/// The path at which each kind is created.
fn collections(document: &Value) -> HashMap<(String, &str), &str> {
    let paths = document["paths"].entries().filter(|(path, _)| !path.contains("{name}"));
    paths.filter_map(|(path, item)| Some((type_of(&item["post"][KIND_KEYWORD])?, path.as_str()))).collect()
}
