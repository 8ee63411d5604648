//! Deletes objects, or marks them for deletion.

use serde_json::{Value, json};

use super::call::{Call, in_version};
use super::clock::timestamp;
use super::list;
use super::refusal::{Outcome, Refusal};
use super::selector::Selectors;
use super::store::{DEFINITIONS, Key, NAMESPACES, Store};
use crate::object::{Edit, Read};

pub(super) const ORPHAN: &str = "orphan";
pub(super) const FOREGROUND: &str = "foregroundDeletion";
pub(super) const CLEANUP: &str = "customresourcecleanup.apiextensions.k8s.io";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    /// As the object's finalizers say.
    Unstated,
    Background,
    Foreground,
    Orphan,
}

pub(super) fn one(store: &mut Store, call: &Call) -> Outcome<Value> {
    delete(store, call, &call.key, &call.body()?)
}

pub(super) fn selected(store: &mut Store, call: &Call) -> Outcome<Value> {
    let (selector, options) = (Selectors::of(store, call)?, call.body()?);
    let picked = || store.within(call.key.clone()).filter(|(_, object)| selector.matches(object));
    let answer = list::of_items(store, call, picked().map(|(_, object)| object));
    for key in picked().map(|(key, _)| key.clone()).collect::<Vec<_>>() {
        delete(store, call, &key, &options)?;
    }
    Ok(answer)
}

fn delete(store: &mut Store, call: &Call, key: &Key, options: &Value) -> Outcome<Value> {
    let (policy, live) = (policy(call, key, options)?, store.find(key)?);
    if key.collection == NAMESPACES && ["default", "kube-public", "kube-system"].contains(&key.name.as_str())
    {
        return Err(Refusal::about(403, key, "is a namespace that cannot be deleted"));
    }
    for (field, name) in [("uid", "UID"), ("resourceVersion", "resource version")] {
        let wanted = &options["preconditions"][field];
        if !wanted.is_null() && *wanted != live["metadata"][field] {
            return Err(Refusal::about(409, key, &format!("has another {name} than the precondition names")));
        }
    }
    let marked = marked(store, key, live, policy);
    let mut answer = marked.clone();
    if !call.is_dry_run() && options.at("dryRun").items().is_empty() {
        start(store, key, policy);
        answer = store.get(key).cloned().unwrap_or(answer);
    }
    if is_held(&marked) {
        return Ok(in_version(&answer, &call.resource.api_version));
    }
    let mut details = key.details();
    details.set("uid", marked.at("metadata.uid").text());
    Ok(json!({"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", "details": details}))
}

fn policy(call: &Call, key: &Key, options: &Value) -> Outcome<Policy> {
    Ok(match options["propagationPolicy"].as_str().unwrap_or(call.parameter("propagationPolicy")) {
        "" if ["jobs.batch", "replicationcontrollers"].contains(&key.collection.as_str()) => Policy::Orphan,
        "" => Policy::Unstated,
        "Background" => Policy::Background,
        "Foreground" => Policy::Foreground,
        "Orphan" => Policy::Orphan,
        _ => return Err(Refusal::new(422, "expected `Background`, `Foreground` or `Orphan` as the policy")),
    })
}

/// Removes an object, unless a finalizer holds it.
pub(super) fn start(store: &mut Store, key: &Key, policy: Policy) {
    match store.get(key).map(|live| marked(store, key, live, policy)) {
        Some(marked) if is_held(&marked) => store.edit(key, |object| *object = marked),
        _ => store.remove(key),
    }
}

pub(super) fn is_held(object: &Value) -> bool {
    let is_namespace = object.group_kind() == ("", "Namespace");
    !object.at("metadata.finalizers").items().is_empty()
        || (is_namespace && !object.at("spec.finalizers").items().is_empty())
}

fn marked(store: &Store, key: &Key, live: &Value, policy: Policy) -> Value {
    let mut object = live.clone();
    let mut want = |finalizer: &str, is_wanted: bool| match (is_wanted, object.has_finalizer(finalizer)) {
        (true, false) => {
            let finalizers = [object.at("metadata.finalizers").items(), &[finalizer.into()]].concat();
            object.set_list("metadata.finalizers", finalizers);
        }
        (false, true) => object.retain("metadata.finalizers", |name| name != finalizer),
        _ => {}
    };
    if policy != Policy::Unstated {
        want(ORPHAN, policy == Policy::Orphan);
        want(FOREGROUND, policy == Policy::Foreground);
    }
    if live.is_deleting() {
        return object;
    }
    if key.collection == DEFINITIONS {
        want(CLEANUP, true);
    }
    if key.collection == NAMESPACES {
        object.set("status.phase", "Terminating");
    }
    object.set("metadata.deletionTimestamp", timestamp(store.now));
    object.set("metadata.deletionGracePeriodSeconds", 0);
    object.set("metadata.generation", live.at("metadata.generation").as_u64().map(|it| it + 1));
    object
}
