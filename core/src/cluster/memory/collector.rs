//! What the controllers of garbage, namespaces, CRDs and volumes do. It is all done before a request is answered.

use serde_json::Value;

use super::delete::{self, CLEANUP, FOREGROUND, ORPHAN, Policy};
use super::store::{DEFINITIONS, Key, NAMESPACES, Store, UID_PREFIX};
use crate::admission::protection;
use crate::object::{Edit, Read};

const OWNERS: &str = "metadata.ownerReferences";

pub(super) fn settle(store: &mut Store) {
    while let Some(key) = store.unsettled.pop_first() {
        match store.get(&key) {
            Some(object) if object.is_deleting() => finalize(store, &key, &object.clone()),
            _ => follow_owners(store, &key),
        }
    }
}

fn finalize(store: &mut Store, key: &Key, object: &Value) {
    let uid = object.at("metadata.uid").text();
    let dependents: Vec<_> = store.dependents(uid).cloned().collect();
    if object.has_finalizer(ORPHAN) {
        for dependent in &dependents {
            store.edit(dependent, |it| it.retain(OWNERS, |owner| owner["uid"] != uid));
        }
        release(store, key, "metadata.finalizers", ORPHAN);
    }
    if object.has_finalizer(FOREGROUND) {
        dependents.iter().for_each(|dependent| follow_owners(store, dependent));
        let mut references =
            dependents.iter().filter_map(|it| store.get(it)).flat_map(|it| it.at(OWNERS).items());
        if !references.any(|owner| owner["uid"] == uid && owner["blockOwnerDeletion"] == true) {
            release(store, key, "metadata.finalizers", FOREGROUND);
        }
    }
    // No Pod runs here, so no volume is in use.
    if let Some(finalizer) = protection(object.group_kind()).filter(|name| object.has_finalizer(name)) {
        release(store, key, "metadata.finalizers", finalizer);
    }
    if key.collection == NAMESPACES && empty(store, |inner| inner.namespace == key.name) {
        release(store, key, "spec.finalizers", "kubernetes");
    }
    if key.collection == DEFINITIONS && empty(store, |inner| inner.collection == key.name) {
        release(store, key, "metadata.finalizers", CLEANUP);
    }
    if store.get(key).is_some_and(|object| !delete::is_held(object)) {
        store.remove(key);
    }
}

fn release(store: &mut Store, key: &Key, list: &str, finalizer: &str) {
    store.edit(key, |object| object.retain(list, |name| name != finalizer));
}

/// Deletes some objects, and tells whether none was left. Each one that goes brings the collector back.
fn empty(store: &mut Store, is_inside: impl Fn(&Key) -> bool) -> bool {
    let inside: Vec<_> = store.keys().filter(|key| is_inside(key)).cloned().collect();
    for key in &inside {
        if store.get(key).is_some_and(|object| !object.is_deleting()) {
            delete::start(store, key, Policy::Background);
        }
    }
    inside.is_empty()
}

/// Deletes an object whose owners are all gone or waiting for it, and else forgets those that are.
fn follow_owners(store: &mut Store, key: &Key) {
    let Some(object) = store.get(key).filter(|object| !object.is_deleting()) else { return };
    let owners = object.at(OWNERS).items();
    let lasting: Vec<_> = owners.iter().filter(|owner| lasts(store, key, owner)).cloned().collect();
    if lasting.len() == owners.len() {
        return;
    }
    if !lasting.is_empty() {
        return store.edit(key, |object| object.set_list(OWNERS, lasting));
    }
    let is_awaited = owners.iter().any(|owner| store.with_uid(owner.at("uid").text()).is_some());
    let has_dependents = store.dependents(object.at("metadata.uid").text()).next().is_some();
    delete::start(
        store,
        key,
        if is_awaited && has_dependents { Policy::Foreground } else { Policy::Unstated },
    );
}

fn lasts(store: &Store, dependent: &Key, reference: &Value) -> bool {
    let uid = reference.at("uid").text();
    let Some(owner) = store.with_uid(uid) else {
        // An owner of a kind that is not served cannot be looked for.
        let kind = store.schemas.resource(reference.api_version(), reference.kind());
        return kind.is_none() && !uid.starts_with(UID_PREFIX);
    };
    let namespace = owner.namespace();
    let is_in_reach =
        namespace.is_empty() || dependent.namespace.is_empty() || namespace == dependent.namespace;
    is_in_reach && !(owner.is_deleting() && owner.has_finalizer(FOREGROUND))
}
