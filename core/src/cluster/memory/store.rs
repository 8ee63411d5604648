//! The objects, and their recent changes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use serde_json::{Value, json};

use super::MemoryOptions;
use super::clock::timestamp;
use super::refusal::{Outcome, Refusal};
use crate::admission::Expressions;
use crate::object::{Edit, Read};
use crate::schema::{Resource, Schemas};
use crate::server::Pipeline;

pub(super) const DEFINITIONS: &str = "customresourcedefinitions.apiextensions.k8s.io";
pub(super) const NAMESPACES: &str = "namespaces";
/// How every uid of this cluster starts.
pub(super) const UID_PREFIX: &str = "6d656d6f-7279-4000-8000-";

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    /// Such as `deployments.apps`.
    pub(super) collection: String,
    pub(super) namespace: String,
    pub(super) name: String,
}

impl Key {
    pub(super) fn new(resource: &Resource, namespace: &str, name: &str) -> Self {
        let collection = format!("{}.{}", resource.plural, resource.group()).trim_end_matches('.').to_owned();
        Self { collection, namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub(super) fn first_of(collection: &str) -> Self {
        Self { collection: collection.to_owned(), ..Self::default() }
    }

    pub(super) fn of_namespace(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::first_of(NAMESPACES) }
    }

    pub(super) fn of_definition(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::first_of(DEFINITIONS) }
    }

    /// Whether `other` is in this collection and, if this has one, in this namespace.
    pub(super) fn covers(&self, other: &Self) -> bool {
        self.collection == other.collection
            && (self.namespace.is_empty() || self.namespace == other.namespace)
    }

    /// The `details` of a `Status`.
    pub(super) fn details(&self) -> Value {
        let (plural, group) = self.collection.split_once('.').unwrap_or((&self.collection, ""));
        json!({"name": self.name, "group": group, "kind": plural})
    }
}

pub(super) struct Change {
    pub(super) version: u64,
    pub(super) key: Key,
    pub(super) before: Option<Arc<Value>>,
    pub(super) after: Option<Arc<Value>>,
}

#[derive(Default)]
pub(super) struct Store {
    pub(super) options: MemoryOptions,
    pub(super) makes_replica_sets: bool,
    /// Those of the options, and those of the CRDs.
    pub(super) schemas: Schemas,
    /// When the current request came.
    pub(super) now: Duration,
    /// The newest `resourceVersion`.
    pub(super) version: u64,
    pub(super) watchers: BTreeMap<u64, Waker>,
    /// The objects that the collector has yet to look at.
    pub(super) unsettled: BTreeSet<Key>,
    objects: BTreeMap<Key, Arc<Value>>,
    history: VecDeque<Change>,
    by_uid: BTreeMap<String, Key>,
    /// By the uid of their owner.
    dependents: BTreeMap<String, BTreeSet<Key>>,
    serial: u64,
    pub(super) expressions: Expressions,
}

impl Store {
    pub(super) fn new(options: MemoryOptions, now: Duration) -> Self {
        let mut store = Self { schemas: options.schemas.clone(), options, now, ..Self::default() };
        for name in ["default", "kube-node-lease", "kube-public", "kube-system"] {
            let namespace = json!({
                "apiVersion": "v1",
                "kind": "Namespace",
                "metadata": {
                    "name": name,
                    "uid": store.new_uid(),
                    "creationTimestamp": timestamp(now),
                    "labels": {"kubernetes.io/metadata.name": name},
                },
                "spec": {"finalizers": ["kubernetes"]},
                "status": {"phase": "Active"},
            });
            store.put(&Key::of_namespace(name), namespace);
        }
        store
    }

    /// A number that no earlier call gave.
    pub(super) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub(super) fn new_uid(&mut self) -> String {
        format!("{UID_PREFIX}{:012x}", self.next_serial())
    }

    pub(super) fn get(&self, key: &Key) -> Option<&Value> {
        self.objects.get(key).map(Arc::as_ref)
    }

    pub(super) fn find(&self, key: &Key) -> Outcome<&Value> {
        self.get(key).ok_or_else(|| Refusal::not_found(key))
    }

    pub(super) fn with_uid(&self, uid: &str) -> Option<&Value> {
        self.get(self.by_uid.get(uid)?)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.objects.keys()
    }

    /// The objects that `scope` covers.
    pub(super) fn within(&self, scope: Key) -> impl Iterator<Item = (&Key, &Value)> {
        self.starting_at(scope.clone()).take_while(move |(key, _)| scope.covers(key))
    }

    pub(super) fn starting_at(&self, start: Key) -> impl Iterator<Item = (&Key, &Value)> {
        self.objects.range(start..).map(|(key, object)| (key, object.as_ref()))
    }

    pub(super) fn dependents(&self, uid: &str) -> impl Iterator<Item = &Key> {
        self.dependents.get(uid).into_iter().flatten()
    }

    pub(super) fn changes_after(&self, version: u64) -> Outcome<impl Iterator<Item = &Change>> {
        let count = usize::try_from(self.version.saturating_sub(version)).unwrap_or(usize::MAX);
        let start = self.history.len().checked_sub(count).ok_or_else(|| Refusal::expired(version))?;
        Ok(self.history.range(start..))
    }

    /// Gives the object with its new `resourceVersion`.
    pub(super) fn put(&mut self, key: &Key, mut object: Value) -> Arc<Value> {
        object.set("metadata.resourceVersion", (self.version + 1).to_string());
        let object = Arc::new(object);
        let before = self.objects.insert(key.clone(), Arc::clone(&object));
        self.record(key, before, Some(Arc::clone(&object)));
        if key.collection == DEFINITIONS {
            self.schemas = self.schemas.with_definitions([object.as_ref()]);
        }
        object
    }

    /// Takes an object in as the server reads it from storage: by today's schema, and whatever became of its owners.
    pub(super) fn restore(&mut self, object: Value) {
        let Some(pipeline) = Pipeline::new(object.api_version(), object.kind(), &self.schemas) else {
            return;
        };
        let key = Key::new(pipeline.resource, object.namespace(), object.name());
        let decoded = (!pipeline.root.is_builtin).then(|| pipeline.decode(object.clone())).flatten();
        self.put(&key, decoded.map_or(object, |(decoded, _)| decoded));
        self.unsettled.clear();
    }

    pub(super) fn remove(&mut self, key: &Key) {
        let Some(before) = self.objects.remove(key) else { return };
        let dependents: Vec<_> = self.dependents(before.at("metadata.uid").text()).cloned().collect();
        self.unsettled.extend(dependents);
        self.unsettled.extend([Key::of_namespace(&key.namespace), Key::of_definition(&key.collection)]);
        self.record(key, Some(before), None);
        if key.collection == DEFINITIONS {
            self.reload_schemas();
        }
    }

    /// Changes an object if it exists, as a controller does.
    pub(super) fn edit(&mut self, key: &Key, change: impl FnOnce(&mut Value)) {
        let Some(mut object) = self.get(key).cloned() else { return };
        change(&mut object);
        if self.get(key) != Some(&object) {
            self.put(key, object);
        }
    }

    fn record(&mut self, key: &Key, before: Option<Arc<Value>>, after: Option<Arc<Value>>) {
        if let Some(before) = &before {
            self.by_uid.remove(before.at("metadata.uid").text());
            for owner in owners(before) {
                self.dependents.get_mut(owner).map(|keys| keys.remove(key));
                self.unsettled.extend(self.by_uid.get(owner).cloned());
            }
        }
        if let Some(after) = &after {
            self.by_uid.insert(after.at("metadata.uid").text().to_owned(), key.clone());
            for owner in owners(after) {
                self.dependents.entry(owner.to_owned()).or_default().insert(key.clone());
            }
            self.unsettled.insert(key.clone());
        }
        self.version += 1;
        self.history.push_back(Change { version: self.version, key: key.clone(), before, after });
        if self.history.len() > self.options.history {
            self.history.pop_front();
        }
    }
}

fn owners(object: &Value) -> impl Iterator<Item = &str> {
    object.at("metadata.ownerReferences").items().iter().map(|owner| owner.at("uid").text())
}
