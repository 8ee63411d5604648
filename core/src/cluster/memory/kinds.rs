//! What the server adds to the objects of some kinds as it stores them.

use serde_json::{Value, json};

use super::call::Call;
use super::json::{at, at_mut, fill, items, kind_of, map_at, set, text};
use super::refusal::Outcome;
use super::service;
use super::store::Store;
use crate::server::{Gate, Gates};

const JOB_UID_LABELS: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];
const JOB_NAME_LABELS: [&str; 2] = ["batch.kubernetes.io/job-name", "job-name"];

/// Keeps what an update may leave out, before it is validated.
pub(super) fn carry_over(live: Option<&Value>, object: &mut Value) {
    let Some(live) = live else { return };
    match kind_of(live) {
        ("", "Namespace") => set(object, "spec.finalizers", at(live, "spec.finalizers").clone()),
        ("", "Service") => service::carry_over(live, object),
        _ => {}
    }
}

/// Validation knows no uid, so it is shown a Job's selector as one that its author chose.
pub(super) fn as_authored(object: &Value) -> Value {
    let mut copy = object.clone();
    let selected = &at(object, "spec.selector.matchLabels")[JOB_UID_LABELS[0]];
    if kind_of(object) == ("batch", "Job") && selected == at(object, "metadata.uid") {
        set(&mut copy, "spec.manualSelector", true);
    }
    copy
}

/// Completes a valid object.
pub(super) fn complete(
    store: &mut Store,
    call: &Call,
    live: Option<&Value>,
    object: &mut Value,
) -> Outcome<()> {
    let root = store.schemas.root(&call.resource.api_version, &call.resource.kind);
    let is_builtin = root.is_some_and(|root| root.is_builtin());
    if call.key.collection == "services" {
        service::allocate(store, call, live, object)?;
    }
    if live.is_none() && is_builtin {
        start(call, object);
    }
    if !is_builtin || has_generation(object, Gates::of(&store.schemas)) {
        let is_new = live.is_none_or(|live| intent(call, live) != intent(call, object));
        let generation = at(object, "metadata.generation").as_u64().unwrap_or_default();
        set(object, "metadata.generation", generation + u64::from(is_new));
    }
    Ok(())
}

fn start(call: &Call, object: &mut Value) {
    match call.key.collection.as_str() {
        "jobs.batch" if at(object, "spec.manualSelector") != true => select_pods(object),
        "namespaces" => {
            let mut finalizers = items(object, "spec.finalizers").to_vec();
            finalizers.retain(|name| name != "kubernetes");
            finalizers.push("kubernetes".into());
            set(object, "spec.finalizers", finalizers);
            set(object, "status.phase", "Active");
        }
        "persistentvolumeclaims" | "persistentvolumes" | "pods" => set(object, "status.phase", "Pending"),
        "services" => set(object, "status.loadBalancer", json!({})),
        _ if call.splits_status() => fill(object, "status", json!({})),
        _ => {}
    }
}

fn select_pods(job: &mut Value) {
    let (uid, name) = (text(job, "metadata.uid").to_owned(), text(job, "metadata.name").to_owned());
    if let Some(labels) = map_at(job, "spec.template.metadata.labels") {
        labels.extend(JOB_UID_LABELS.map(|key| (key.to_owned(), uid.as_str().into())));
        labels.extend(JOB_NAME_LABELS.map(|key| (key.to_owned(), name.as_str().into())));
    }
    map_at(job, "spec.selector.matchLabels").map(|it| it.insert(JOB_UID_LABELS[0].to_owned(), uid.into()));
    fill(job, "metadata.labels", at(job, "spec.template.metadata.labels").clone());
}

fn has_generation(object: &Value, gates: Gates) -> bool {
    match kind_of(object) {
        ("", "Pod") => gates.enabled(Gate::PodGeneration),
        ("apps", kind) => kind != "ControllerRevision",
        ("", "PodTemplate" | "ReplicationController")
        | ("admissionregistration.k8s.io" | "apiextensions.k8s.io" | "batch" | "discovery.k8s.io", _)
        | ("flowcontrol.apiserver.k8s.io" | "policy", _)
        | ("networking.k8s.io", "Ingress" | "IngressClass" | "NetworkPolicy")
        | ("scheduling.k8s.io", "PriorityClass") => true,
        _ => false,
    }
}

/// The parts whose change makes a new generation.
fn intent(call: &Call, object: &Value) -> Value {
    let mut parts = object.clone();
    if let Some(metadata) = at_mut(&mut parts, "metadata") {
        let has_rollouts = call.key.collection == "deployments.apps";
        *metadata = if has_rollouts { metadata["annotations"].clone() } else { Value::Null };
    }
    if call.splits_status() {
        set(&mut parts, "status", Value::Null);
    }
    parts
}
