//! The way of every written object into the store.

use serde_json::Value;

use super::call::Call;
use super::clock::timestamp;
use super::refusal::{Cause, Outcome, Refusal};
use super::routes::Answer;
use super::store::{Key, Store};
use super::{admission, admit, service, status, write};
use crate::object::{Edit, Read};

pub(super) fn save(
    store: &mut Store,
    call: &Call,
    key: &Key,
    live: Option<&Value>,
    mut object: Value,
) -> Outcome<Answer> {
    admit::check_identity(call, key, &mut object)?;
    let schemas = store.schemas.clone();
    let pipeline = call.pipeline(&schemas, live)?;
    let (object, mut warnings) = admit::decode(pipeline, call, object)?;
    match live {
        Some(live) => check_preconditions(call, live, &object)?,
        None => admit::check_place(store, key)?,
    }
    let mut object = pipeline.reset(object);
    if !call.is_apply() {
        write::writer(store, call).update(live, &mut object);
    }
    if live.is_none() {
        object.set("metadata.uid", store.new_uid());
        object.set("metadata.creationTimestamp", timestamp(store.now));
    }
    admission::mutate(store, pipeline, key, &mut object)?;
    warnings.extend(admit::store(pipeline, call, &mut object)?);
    if key.collection == "services" {
        service::allocate(store, call, live, &mut object)?;
    }
    warnings.extend(admission::check(store, pipeline, key, &object)?);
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
    let differs = |path| !object.at(path).text().is_empty() && object.at(path) != live.at(path);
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
    let is_new = |finalizer| !live.at("metadata.finalizers").items().contains(finalizer);
    if live.is_deleting() && object.at("metadata.finalizers").items().iter().any(is_new) {
        return Err(invalid("metadata.finalizers", "an object that is being deleted takes no new finalizer"));
    }
    Ok(())
}

/// A write that would change only the times in `managedFields` is no write.
fn without_times(object: &Value) -> Value {
    let mut copy = object.clone();
    let mut entries = object.at("metadata.managedFields").items().to_vec();
    entries.iter_mut().for_each(|entry| entry.set("time", Value::Null));
    entries.sort_by_cached_key(Value::to_string);
    copy.set("metadata.managedFields", entries);
    copy
}
