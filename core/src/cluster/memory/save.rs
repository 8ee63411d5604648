//! The way of every written object into the store.

use serde_json::Value;

use super::call::Call;
use super::clock::timestamp;
use super::json::{at, is_deleting, items, set, text};
use super::refusal::{Cause, Outcome, Refusal};
use super::routes::Answer;
use super::store::{Key, Store};
use super::{admit, kinds, status, write};

const SERVER_METADATA: [&str; 6] = [
    "metadata.uid",
    "metadata.resourceVersion",
    "metadata.generation",
    "metadata.creationTimestamp",
    "metadata.deletionTimestamp",
    "metadata.deletionGracePeriodSeconds",
];

pub(super) fn save(
    store: &mut Store,
    call: &Call,
    key: &Key,
    live: Option<&Value>,
    mut object: Value,
) -> Outcome<Answer> {
    admit::check_identity(call, key, &mut object)?;
    let mut warnings = admit::decode(store, call, &mut object)?;
    match live {
        Some(live) => check_preconditions(call, live, &object)?,
        None => admit::check_place(store, key)?,
    }
    let mut object = writable_part(call, live, object);
    if !call.is_apply() {
        write::writer(store, call).update(live, &mut object);
    }
    if live.is_none() {
        set(&mut object, "metadata.uid", store.new_uid());
        set(&mut object, "metadata.creationTimestamp", timestamp(store.now));
    }
    kinds::carry_over(live, &mut object);
    warnings.extend(admit::validate(store, call, live, &object)?);
    kinds::complete(store, call, live, &mut object)?;
    let body = match live {
        None if store.get(key).is_some() => return Err(Refusal::already_exists(key)),
        Some(live) if without_times(live) == without_times(&object) => live.clone(),
        _ if call.is_dry_run() => object,
        _ => {
            let stored = Value::clone(&store.put(key, object));
            if live.is_none_or(|live| live["spec"] != stored["spec"]) {
                status::react(store, key);
            }
            stored
        }
    };
    Ok(Answer::Object { status: if live.is_none() { 201 } else { 200 }, body, warnings })
}

fn check_preconditions(call: &Call, live: &Value, object: &Value) -> Outcome<()> {
    let differs = |path| !text(object, path).is_empty() && at(object, path) != at(live, path);
    let invalid =
        |field, words| Refusal::invalid(&call.resource, &call.key.name, &[Cause::invalid(field, words)]);
    if differs("metadata.uid") && call.request.method == "PUT" {
        return Err(Refusal::about(409, &call.key, "has another UID than the body names"));
    }
    if differs("metadata.resourceVersion") {
        return Err(Refusal::about(409, &call.key, "has changed since it was read; read it again and retry"));
    }
    if differs("metadata.uid") {
        return Err(invalid("metadata.uid", "the field is immutable"));
    }
    let is_new = |finalizer| !items(live, "metadata.finalizers").contains(finalizer);
    if is_deleting(live) && items(object, "metadata.finalizers").iter().any(is_new) {
        return Err(invalid("metadata.finalizers", "an object that is being deleted takes no new finalizer"));
    }
    Ok(())
}

/// The object, with everything that this call cannot change as it was.
fn writable_part(call: &Call, live: Option<&Value>, mut object: Value) -> Value {
    let old = live.unwrap_or(&Value::Null);
    if call.subresource == "status" {
        let mut kept = old.clone();
        set(&mut kept, "status", object["status"].clone());
        set(&mut kept, "metadata.managedFields", at(&object, "metadata.managedFields").clone());
        return kept;
    }
    SERVER_METADATA.into_iter().for_each(|path| set(&mut object, path, at(old, path).clone()));
    // A Node is registered with its status.
    if call.splits_status() && (live.is_some() || call.key.collection != "nodes") {
        set(&mut object, "status", old["status"].clone());
    }
    object
}

/// A write that would change only the times in `managedFields` is no write.
fn without_times(object: &Value) -> Value {
    let mut copy = object.clone();
    let mut entries = items(object, "metadata.managedFields").to_vec();
    entries.iter_mut().for_each(|entry| set(entry, "time", Value::Null));
    entries.sort_by_cached_key(Value::to_string);
    set(&mut copy, "metadata.managedFields", entries);
    copy
}
