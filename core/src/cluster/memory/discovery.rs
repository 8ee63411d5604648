//! What the cluster says about itself, and the kinds that are added to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::openapi;
use super::store::{DEFINITIONS, Key, Store};
use crate::diagnostic::Error;
use crate::object::{self, Read};
use crate::schema::{Resource, rank};

const SUBRESOURCE_VERBS: [&str; 3] = ["get", "patch", "update"];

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
            let mut about = json!({"major": major, "minor": minor, "gitVersion": format!("v{version}.0")});
            // Generated clients insist on these.
            for field in ["gitCommit", "gitTreeState", "buildDate", "goVersion", "compiler", "platform"] {
                about[field] = "".into();
            }
            Some(about)
        }
        ["api"] => Some(json!({"kind": "APIVersions", "versions": ["v1"], "serverAddressByClientCIDRs": []})),
        ["apis"] => Some(
            json!({"kind": "APIGroupList", "apiVersion": "v1", "groups": ordered_groups(store).collect::<Value>()}),
        ),
        ["apis", group] => groups(store).remove(group),
        ["api", version] => resources(store, version),
        ["apis", group, version] => resources(store, &format!("{group}/{version}")),
        ["openapi", "v3"] => Some(openapi::index(store)),
        ["openapi", "v3", "api", version] => openapi::document(store, version),
        ["openapi", "v3", "apis", group, version] => openapi::document(store, &format!("{group}/{version}")),
        _ => None,
    }
}

pub(super) fn version_of(resource: &Resource) -> &str {
    object::version(&resource.api_version)
}

/// The order decides what a name means that several groups have.
fn ordered_groups(store: &Store) -> impl Iterator<Item = Value> {
    let builtin: BTreeSet<_> = store.schemas.builtin_resources().map(Resource::group).collect();
    let mut groups = Vec::from_iter(groups(store));
    groups.sort_by_key(|(name, _)| !builtin.contains(name));
    groups.into_iter().map(|(_, group)| group)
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
            "categories": categories(store, it),
        }));
        entries.extend(it.subresources.iter().map(|name| {
            let mut entry = type_of(it, name);
            entry["name"] = format!("{}/{name}", it.plural).into();
            (entry["singularName"], entry["namespaced"]) = ("".into(), it.namespaced.into());
            entry["verbs"] = SUBRESOURCE_VERBS.into();
            entry
        }));
    }
    (!entries.is_empty()).then(|| {
        json!({"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": api_version, "resources": entries})
    })
}

/// What `kubectl get all` goes by.
fn categories(store: &Store, resource: &Resource) -> Value {
    const IN_ALL: &str = "CronJob DaemonSet Deployment HorizontalPodAutoscaler Job Pod ReplicaSet \
        ReplicationController Service StatefulSet";
    match store.definition(&Key::new(resource, "", "")) {
        Some(definition) => definition.at("spec.names.categories").items().into(),
        None => IN_ALL.split(' ').filter(|kind| *kind == resource.kind).map(|_| "all").collect(),
    }
}

/// The group, version and kind of what a subresource takes and gives.
fn type_of(resource: &Resource, subresource: &str) -> Value {
    match subresource {
        "scale" => json!({"group": "autoscaling", "version": "v1", "kind": "Scale"}),
        _ => json!({"group": "", "version": "", "kind": resource.kind}),
    }
}

/// All kinds of the core group, or of the others, in one document.
pub(super) fn aggregated(store: &Store, is_core: bool) -> Value {
    let of_version = |api_version: &str| {
        let describe = |it: &Resource| {
            let subresource = |name: &String| json!({"subresource": name, "responseKind": type_of(it, name), "verbs": SUBRESOURCE_VERBS});
            json!({
                "resource": it.plural,
                "responseKind": {"group": it.group(), "version": version_of(it), "kind": it.kind},
                "scope": if it.namespaced { "Namespaced" } else { "Cluster" },
                "singularResource": store.schemas.singular(it),
                "verbs": it.verbs,
                "shortNames": it.short_names,
                "categories": categories(store, it),
                "subresources": it.subresources.iter().map(subresource).collect::<Value>(),
            })
        };
        let resources: Value =
            store.served().filter(|it| it.api_version == api_version).map(describe).collect();
        json!({"version": object::version(api_version), "resources": resources, "freshness": "Current"})
    };
    let of_group = |group: Value| {
        let versions = group["versions"].items().iter().map(|it| of_version(it["groupVersion"].text()));
        json!({"metadata": {"name": group["name"]}, "versions": versions.collect::<Value>()})
    };
    let items: Value = match is_core {
        true => json!([{"metadata": {}, "versions": [of_version("v1")]}]),
        false => ordered_groups(store).map(of_group).collect(),
    };
    json!({"kind": "APIGroupDiscoveryList", "apiVersion": "apidiscovery.k8s.io/v2", "metadata": {}, "items": items})
}
