//! Lists the kinds that a server serves.

use anyhow::{Context, Result};
use kmanifest_testkit::control_plane::ControlPlane;
use serde_json::Value;

pub(super) struct Resource {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub namespaced: bool,
    pub verbs: Vec<String>,
    pub short_names: Vec<String>,
    pub subresources: Vec<String>,
    pub off_by_default: bool,
    /// Filled in from the OpenAPI document.
    pub type_name: String,
}

impl Resource {
    /// Where objects of this kind are created.
    pub(super) fn collection(&self) -> String {
        let namespace = if self.namespaced { "/namespaces/default" } else { "" };
        format!("{}{namespace}/{}", prefix(&self.api_version), self.plural)
    }
}

pub(super) fn prefix(api_version: &str) -> String {
    if api_version.contains('/') { format!("/apis/{api_version}") } else { format!("/api/{api_version}") }
}

/// Every resource, grouped by API version.
pub(super) fn resources(server: &ControlPlane) -> Result<Vec<Resource>> {
    let groups = server.get("/apis")?;
    let versions = items(&groups["groups"]).flat_map(|group| items(&group["versions"]));
    let mut api_versions: Vec<&str> =
        versions.filter_map(|version| version["groupVersion"].as_str()).collect();
    api_versions.sort_unstable();
    api_versions.insert(0, "v1");

    let mut resources = Vec::new();
    for api_version in api_versions {
        let list = server.get(&prefix(api_version))?;
        let names: Vec<&str> = items(&list["resources"]).filter_map(|entry| entry["name"].as_str()).collect();
        for (entry, plural) in items(&list["resources"]).zip(&names).filter(|(_, name)| !name.contains('/')) {
            let subresources = names.iter().filter_map(|name| name.strip_prefix(plural)?.strip_prefix('/'));
            resources.push(Resource {
                api_version: api_version.to_owned(),
                kind: entry["kind"].as_str().context("a resource has no kind")?.to_owned(),
                plural: (*plural).to_owned(),
                namespaced: entry["namespaced"] == true,
                verbs: sorted(items(&entry["verbs"]).filter_map(Value::as_str)),
                short_names: sorted(items(&entry["shortNames"]).filter_map(Value::as_str)),
                subresources: sorted(subresources),
                off_by_default: false,
                type_name: String::new(),
            });
        }
    }
    Ok(resources)
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn sorted<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    words.sort();
    words
}
