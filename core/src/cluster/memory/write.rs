//! Works out the object that a create, an update or a patch asks for.

use serde_json::{Value, json};

use super::admit;
use super::call::{Call, in_version};
use super::clock::timestamp;
use super::refusal::{Cause, Outcome, Refusal};
use super::routes::Answer;
use super::save::save;
use super::store::{DEFINITIONS, Key, Store};
use crate::cluster::fields::{ApplyError, Writer, entry};
use crate::merge::{PatchType, apply_unguarded};
use crate::object::{Edit, Read};
use crate::server::{generated_name, prune};

const NAME_LETTERS: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";

pub(super) fn create(store: &mut Store, call: &Call) -> Outcome<Answer> {
    let mut object = whole_object(call)?;
    let prefix = object.at("metadata.generateName").text();
    if object.name().is_empty() && !prefix.is_empty() {
        object.set("metadata.name", generated_name(prefix, &suffix(store.next_serial())));
    }
    if !object.at("metadata.resourceVersion").text().is_empty() {
        return Err(Refusal::new(500, "a new object must not have a `resourceVersion`"));
    }
    let key = Key { name: object.name().to_owned(), ..call.key.clone() };
    save(store, call, &key, None, object)
}

pub(super) fn change(store: &mut Store, call: &Call) -> Outcome<Answer> {
    let live = store.get(&call.key).map(|live| in_version(live, &call.resource.api_version));
    let object = match &live {
        _ if call.is_apply() && (live.is_some() || call.subresource.is_empty()) => {
            applied(store, call, live.as_ref(), call.body()?)?
        }
        None => return Err(Refusal::not_found(&call.key)),
        Some(live) if call.request.method == "PATCH" => patched(store, call, live)?,
        Some(_) => replacement(store, call)?,
    };
    save(store, call, &call.key, live.as_ref(), object)
}

pub(super) fn whole_object(call: &Call) -> Outcome<Value> {
    if !matches!(call.content_type(), "" | "application/json" | "application/yaml") {
        return Err(Refusal::new(415, "expected a body of JSON or YAML"));
    }
    call.body()
}

fn replacement(store: &Store, call: &Call) -> Outcome<Value> {
    let object = whole_object(call)?;
    let needs_version = store.definition(&call.key).is_some()
        || [DEFINITIONS, "poddisruptionbudgets.policy"].contains(&call.key.collection.as_str());
    if needs_version && object.at("metadata.resourceVersion").text().is_empty() {
        let cause = Cause::invalid("metadata.resourceVersion", "an update of this kind needs it");
        return Err(Refusal::invalid(&call.resource, &call.key.name, &[cause]));
    }
    Ok(object)
}

pub(super) fn patched(store: &Store, call: &Call, live: &Value) -> Outcome<Value> {
    let root = store.schemas.root(&call.resource.api_version, &call.resource.kind);
    let patch_type = [PatchType::Json, PatchType::Merge, PatchType::Strategic]
        .into_iter()
        .filter(|it| *it != PatchType::Strategic || root.is_some_and(|root| root.is_builtin))
        .find(|it| it.content_type() == call.content_type())
        .ok_or_else(|| Refusal::new(415, "this kind does not take this type of patch"))?;
    let patch = call.body()?;
    let is_well_formed = if patch_type == PatchType::Json { patch.is_array() } else { patch.is_object() };
    if !is_well_formed {
        return Err(Refusal::new(400, "the body is not a patch of its content type"));
    }
    if call.is_on("force") {
        return Err(Refusal::new(422, "only an apply can be forced"));
    }
    apply_unguarded(live, &patch, patch_type, &store.schemas)
        .map_err(|error| Refusal::new(422, error.to_string()))
}

pub(super) fn applied(
    store: &Store,
    call: &Call,
    live: Option<&Value>,
    mut manifest: Value,
) -> Outcome<Value> {
    if call.parameter("fieldManager").is_empty() {
        return Err(Refusal::new(422, "an apply needs a `fieldManager`"));
    }
    if manifest["apiVersion"] != *call.resource.api_version || manifest["kind"] != *call.resource.kind {
        return Err(Refusal::new(400, "the `apiVersion` and `kind` of the body are not those of the path"));
    }
    if !manifest.at("metadata.managedFields").is_null() {
        return Err(Refusal::new(400, "an apply must not set `metadata.managedFields`"));
    }
    if live.is_none() && !manifest.at("metadata.uid").text().is_empty() {
        return Err(Refusal::about(409, &call.key, "does not exist, so it cannot have that UID"));
    }
    manifest.fill("metadata.name", call.key.name.as_str());
    admit::check_manifest(store, call, &manifest)?;
    let apply = |force| writer(store, call).apply(live.unwrap_or(&json!({})), &manifest, force, |_| None);
    let merged = match apply(call.is_on("force")) {
        // As `lastAppliedManager`: kubectl takes over what its own client-side apply has set.
        Err(ApplyError::Conflicts(conflicts))
            if call.manager() == "kubectl"
                && conflicts
                    .causes()
                    .all(|(_, message)| message.contains("\"kubectl-client-side-apply\"")) =>
        {
            apply(true)
        }
        outcome => outcome,
    };
    let merged = merged.map_err(|fault| refusal(call, fault))?;
    live.map_or(Ok(()), |live| check_recorded_versions(store, call, live, &merged))?;
    Ok(merged)
}

fn refusal(call: &Call, fault: ApplyError) -> Refusal {
    match fault {
        ApplyError::RepeatedItem(item) => {
            Refusal::new(500, format!("{}: {item} is there twice", admit::BAD_MANIFEST))
        }
        ApplyError::ForbiddenNull(field) => {
            let cause = Cause::invalid(field.trim_start_matches('.'), "the field takes no null");
            Refusal::invalid(&call.resource, &call.key.name, &[cause])
        }
        ApplyError::Conflicts(conflicts) => {
            let cause = |(field, message): (&str, _)| Cause {
                reason: "FieldManagerConflict",
                field: field.to_owned(),
                message,
            };
            Refusal::new(409, conflicts.message())
                .with_causes(&conflicts.causes().map(cause).collect::<Vec<_>>())
        }
    }
}

/// The server reads the result in the version of each manager. Unless a webhook converts it, that fails on a field
/// which the version lacks.
fn check_recorded_versions(store: &Store, call: &Call, live: &Value, merged: &Value) -> Outcome<()> {
    if store.definition(&call.key).is_none_or(|crd| crd.at("spec.conversion.strategy").text() == "Webhook") {
        return Ok(());
    }
    let entries = entry::read(live).unwrap_or_default();
    let others = entries.iter().filter(|entry| entry.api_version != call.resource.api_version);
    let mut roots = others.filter_map(|entry| store.schemas.root(&entry.api_version, &call.resource.kind));
    match roots.find_map(|root| prune(&mut merged.clone(), root).into_iter().next()) {
        Some(field) => Err(Refusal::new(500, format!(".{field}: field not declared in schema"))),
        None => Ok(()),
    }
}

pub(super) fn writer<'a>(store: &'a Store, call: &'a Call) -> Writer<'a> {
    Writer {
        manager: call.manager(),
        api_version: &call.resource.api_version,
        subresource: call.subresource,
        splits_status: call.resource.has_status(),
        time: timestamp(store.now),
        root: store.schemas.root(&call.resource.api_version, &call.resource.kind),
    }
}

/// Five letters that look random. The factor shares no divisor with 27, so none repeat for 27⁵ serials.
fn suffix(serial: u64) -> String {
    let scrambled = serial.wrapping_mul(8_868_113) % 27u64.pow(5);
    let letter =
        |place| NAME_LETTERS.get((scrambled / 27u64.pow(place) % 27) as usize).copied().map(char::from);
    (0..5).filter_map(letter).collect()
}
