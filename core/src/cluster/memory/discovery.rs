//! What the cluster says about itself, and the kinds that are added to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::store::{DEFINITIONS, Key, Store};
use crate::diagnostic::Error;
use crate::object::{Edit, Read};
use crate::schema::{Resource, rank};

impl Store {
    pub(super) fn served(&self) -> impl Iterator<Item = &Resource> {
        self.schemas.resources().filter(|resource| resource.served && !resource.plural.is_empty())
    }

    pub(super) fn register(
        &mut self,
        api_version: &str,
        kind: &str,
        plural: &str,
        namespaced: bool,
    ) -> Result<(), Error> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let namesakes = self.options.schemas.resources().filter(|it| it.group() == group && it.kind == kind);
        let names: BTreeSet<_> = namesakes.map(version_of).chain([version]).collect();
        let versions: Value =
            names.iter().map(|name| json!({"name": name, "subresources": {"status": {}}})).collect();
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "spec": {
                "group": group,
                "names": {"kind": kind, "plural": plural},
                "scope": if namespaced { "Namespaced" } else { "Cluster" },
                "versions": versions,
            },
        });
        self.options.schemas.add(&definition)?;
        self.reload_schemas();
        Ok(())
    }

    pub(super) fn reload_schemas(&mut self) {
        self.schemas = self.options.schemas.with_definitions(self.definitions());
    }

    /// The CRD of a kind.
    pub(super) fn definition(&self, key: &Key) -> Option<&Value> {
        self.get(&Key::of_definition(&key.collection))
    }

    fn definitions(&self) -> impl Iterator<Item = &Value> {
        self.within(Key::first_of(DEFINITIONS)).map(|(_, definition)| definition)
    }
}

/// The entry of a CRD's `spec.versions` for a kind.
pub(super) fn defined_version<'a>(store: &'a Store, resource: &Resource) -> Option<&'a Value> {
    let versions = store.definition(&Key::new(resource, "", ""))?.at("spec.versions").items();
    versions.iter().find(|version| version["name"] == version_of(resource))
}

pub(super) fn document(store: &Store, steps: &[&str]) -> Option<Value> {
    match *steps {
        ["version"] => {
            let version = store.schemas.version();
            let (major, minor) = version.split_once('.')?;
            Some(json!({"major": major, "minor": minor, "gitVersion": format!("v{version}.0")}))
        }
        ["api"] => Some(json!({"kind": "APIVersions", "versions": ["v1"]})),
        ["apis"] => {
            // The order decides what a name means that several groups have.
            let builtin: BTreeSet<_> = store.schemas.builtin_resources().map(Resource::group).collect();
            let mut groups = Vec::from_iter(groups(store));
            groups.sort_by_key(|(name, _)| !builtin.contains(name));
            let groups: Value = groups.into_iter().map(|(_, group)| group).collect();
            Some(json!({"kind": "APIGroupList", "apiVersion": "v1", "groups": groups}))
        }
        ["apis", group] => groups(store).remove(group),
        ["api", version] => resources(store, version),
        ["apis", group, version] => resources(store, &format!("{group}/{version}")),
        ["openapi", "v3"] => {
            let defined = store.served().filter(|resource| defined_version(store, resource).is_some());
            let entry =
                |path: String| (path.clone(), json!({"serverRelativeURL": format!("/openapi/v3/{path}")}));
            Some(
                json!({"paths": defined.map(|it| entry(format!("apis/{}", it.api_version))).collect::<Value>()}),
            )
        }
        ["openapi", "v3", "apis", group, version] => openapi(store, &format!("{group}/{version}")),
        _ => None,
    }
}

fn version_of(resource: &Resource) -> &str {
    resource.api_version.rsplit('/').next().unwrap_or_default()
}

fn groups(store: &Store) -> BTreeMap<&str, Value> {
    let mut versions = BTreeMap::<_, BTreeSet<_>>::new();
    for resource in store.served().filter(|resource| !resource.group().is_empty()) {
        let version = version_of(resource);
        versions.entry(resource.group()).or_default().insert((Reverse(rank(version)), version));
    }
    let described = versions.into_iter().map(|(name, versions)| {
        let entry = |(_, version)| json!({"groupVersion": format!("{name}/{version}"), "version": version});
        let versions: Vec<_> = versions.into_iter().map(entry).collect();
        let first = versions.first();
        (name, json!({"kind": "APIGroup", "apiVersion": "v1", "name": name, "versions": versions, "preferredVersion": first}))
    });
    described.collect()
}

fn resources(store: &Store, api_version: &str) -> Option<Value> {
    let mut entries = Vec::new();
    for it in store.served().filter(|resource| resource.api_version == api_version) {
        entries.push(json!({
            "name": it.plural,
            "singularName": store.schemas.singular(it),
            "namespaced": it.namespaced,
            "kind": it.kind,
            "verbs": it.verbs,
            "shortNames": it.short_names,
        }));
        entries.extend(it.subresources.iter().map(|name| {
            json!({
                "name": format!("{}/{name}", it.plural),
                "singularName": "",
                "namespaced": it.namespaced,
                "kind": if name == "scale" { "Scale" } else { &it.kind },
                "verbs": ["get", "patch", "update"],
            })
        }));
    }
    (!entries.is_empty()).then(|| {
        json!({"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api_version, "resources": entries})
    })
}

fn openapi(store: &Store, api_version: &str) -> Option<Value> {
    let (mut schemas, mut paths) = (Map::new(), Map::new());
    for resource in store.served().filter(|resource| resource.api_version == api_version) {
        let Some(version) = defined_version(store, resource) else { continue };
        let kind =
            json!({"group": resource.group(), "kind": resource.kind, "version": version.at("name").text()});
        let mut schema = version.at("schema.openAPIV3Schema").clone();
        schema.set("x-kubernetes-group-version-kind", json!([kind]));
        let domain: Vec<_> = resource.group().rsplit('.').collect();
        schemas.insert(format!("{}.{}.{}", domain.join("."), version_of(resource), resource.kind), schema);

        let scope = if resource.namespaced { "/namespaces/{namespace}" } else { "" };
        let collection = format!("/apis/{api_version}{scope}/{}", resource.plural);
        let operation =
            |action| json!({"x-kubernetes-action": action, "x-kubernetes-group-version-kind": kind});
        let of_object =
            json!({"get": operation("get"), "put": operation("put"), "patch": operation("patch")});
        for name in &resource.subresources {
            paths.insert(format!("{collection}/{{name}}/{name}"), of_object.clone());
        }
        paths.insert(format!("{collection}/{{name}}"), of_object);
        paths.insert(collection, json!({"get": operation("list"), "post": operation("post")}));
    }
    (!schemas.is_empty())
        .then(|| json!({"openapi": "3.0.0", "paths": paths, "components": {"schemas": schemas}}))
}
