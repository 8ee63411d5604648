//! Readiness that an object does not show by itself.

use serde_json::Value;

use super::until::Progress;
use crate::cluster::order::defined_kind;
use crate::cluster::{Client, ObjectRef};
use crate::object::Read;
use crate::readiness::Conditions;

const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";

/// Whether the cluster removes this object once it has finished.
pub(super) fn is_fleeting(object: &Value) -> bool {
    object.group_kind() == ("batch", "Job") && !object.at("spec.ttlSecondsAfterFinished").is_null()
}

/// How a Job ended that has gone before a watch could tell, by the Events that it has left.
pub(super) async fn end_of_job(client: &Client, target: &ObjectRef, job: &Value) -> Progress {
    let events = client.events(target).await.unwrap_or_default();
    let mut own = events.iter().rev().filter(|it| it.at("involvedObject.uid") == job.at("metadata.uid"));
    match own.find(|event| event["reason"] == "Completed" || event["type"] == "Warning") {
        Some(event) if event["reason"] == "Completed" => Progress::Done,
        Some(event) => Progress::Hopeless(event.explain("it has been deleted, after this warning")),
        None => Progress::Hopeless("it has been deleted, and no Event says how it ended".to_owned()),
    }
}

/// Whether a claim is bound only once a Pod uses it, and none does yet.
pub(super) async fn awaits_consumer(client: &Client, target: &ObjectRef, claim: &Value) -> bool {
    let class = claim.at("spec.storageClassName").text();
    let is_unused = claim.at("spec.volumeName").text().is_empty()
        && claim["metadata"]["annotations"][SELECTED_NODE].is_null();
    let is_pending = claim.at("status.phase").text() == "Pending" && !claim.is_deleting();
    if claim.group_kind() != ("", "PersistentVolumeClaim") || class.is_empty() || !is_unused || !is_pending {
        return false;
    }
    match client.get(&ObjectRef::new("storage.k8s.io/v1", "StorageClass", class)).await {
        Ok(class) => class.is_some_and(|class| class["volumeBindingMode"] == "WaitForFirstConsumer"),
        // Whoever works in one namespace may not read a StorageClass.
        Err(_) => client
            .events(target)
            .await
            .is_ok_and(|all| all.iter().any(|it| it["reason"] == "WaitForFirstConsumer")),
    }
}

/// Discovery lists a kind a moment after its CRD is established, and until then no client can use it.
pub(super) async fn until_listed(client: &Client, crd: &Value) {
    let (group, kind) = defined_kind(crd);
    for version in crd.at("spec.versions").items().iter().filter(|version| version["served"] == true) {
        client.await_kind(&format!("{group}/{}", version.at("name").text()), kind).await;
    }
}
