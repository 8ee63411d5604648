//! The kinds that run Pods.

use serde_json::Value;

use super::{Conditions, Verdict, failed, in_progress, others};
use crate::object::Read;

pub(super) fn deployment(object: &Value) -> Verdict {
    let progressing = object.condition("Progressing");
    let reason = progressing.map_or("", |condition| condition.at("reason").text());
    if let Some(condition) = progressing.filter(|_| reason == "ProgressDeadlineExceeded") {
        let cause = replica_failure(object).map(|cause| format!("; {cause}")).unwrap_or_default();
        return failed(condition.explain("the rollout is stuck") + &cause);
    }
    can_create_pods(object)?;
    let wanted = wanted(object);
    at_least(object, wanted, "replicas", "created")?;
    at_least(object, wanted, "updatedReplicas", "updated")?;
    no_surplus(object, wanted)?;
    at_least(object, count(object, "updatedReplicas"), "availableReplicas", "available")?;
    at_least(object, wanted, "readyReplicas", "ready")?;
    // Without a deadline, the controller writes no such condition.
    let has_deadline =
        object.at("spec.progressDeadlineSeconds").as_i64().is_some_and(|it| it != i64::from(i32::MAX));
    if has_deadline && !(object.is_true("Progressing") && reason == "NewReplicaSetAvailable") {
        return in_progress("the new ReplicaSet is not available");
    }
    others::needs(object, "Available")
}

pub(super) fn stateful_set(object: &Value) -> Verdict {
    let wanted = wanted(object);
    at_least(object, wanted, "replicas", "created")?;
    at_least(object, wanted, "readyReplicas", "ready")?;
    no_surplus(object, wanted)?;
    if updates_on_delete(object) {
        return Ok(());
    }
    if let Some(partition) = object.at("spec.updateStrategy.rollingUpdate.partition").as_i64() {
        return at_least(object, wanted.saturating_sub(partition), "updatedReplicas", "updated");
    }
    at_least(object, wanted, "currentReplicas", "current")?;
    match object.at("status.currentRevision").text() == object.at("status.updateRevision").text() {
        true => Ok(()),
        false => in_progress("not every Pod has the new revision"),
    }
}

pub(super) fn daemon_set(object: &Value) -> Verdict {
    let Some(wanted) = object.at("status.desiredNumberScheduled").as_i64() else {
        return in_progress("its controller has not counted the nodes");
    };
    at_least(object, wanted, "currentNumberScheduled", "scheduled")?;
    if !updates_on_delete(object) {
        at_least(object, wanted, "updatedNumberScheduled", "updated")?;
    }
    at_least(object, wanted, "numberAvailable", "available")?;
    at_least(object, wanted, "numberReady", "ready")
}

pub(super) fn replica_set(object: &Value) -> Verdict {
    can_create_pods(object)?;
    let wanted = wanted(object);
    at_least(object, wanted, "fullyLabeledReplicas", "created")?;
    at_least(object, wanted, "availableReplicas", "available")?;
    at_least(object, wanted, "readyReplicas", "ready")?;
    no_surplus(object, wanted)
}

pub(super) fn job(object: &Value) -> Verdict {
    for condition in object.conditions().filter(|condition| condition.at("status").text() == "True") {
        match condition.at("type").text() {
            "Complete" => return Ok(()),
            "Failed" => return failed(condition.explain("it has failed")),
            "Suspended" if object["spec"]["suspend"] == true => return Ok(()),
            _ => {}
        }
    }
    let [active, succeeded, failures] = ["active", "succeeded", "failed"].map(|field| count(object, field));
    in_progress(format!(
        "it has not completed; of its Pods, {active} active, {succeeded} succeeded and {failures} failed"
    ))
}

/// Its controller replaces no Pod, so the old ones stay until somebody deletes them.
fn updates_on_delete(object: &Value) -> bool {
    object.at("spec.updateStrategy.type") == "OnDelete"
}

fn can_create_pods(object: &Value) -> Verdict {
    replica_failure(object).map_or(Ok(()), in_progress)
}

fn replica_failure(object: &Value) -> Option<String> {
    let condition = object.condition("ReplicaFailure").filter(|_| object.is_true("ReplicaFailure"))?;
    Some(condition.explain("Pods cannot be created (`ReplicaFailure`)"))
}

fn wanted(object: &Value) -> i64 {
    object.at("spec.replicas").as_i64().unwrap_or(1)
}

fn count(object: &Value, field: &str) -> i64 {
    object["status"][field].as_i64().unwrap_or_default()
}

fn at_least(object: &Value, wanted: i64, field: &str, state: &str) -> Verdict {
    match count(object, field) {
        found if found < wanted => in_progress(format!("{found} of {wanted} Pods are {state}")),
        _ => Ok(()),
    }
}

fn no_surplus(object: &Value, wanted: i64) -> Verdict {
    match count(object, "replicas") {
        found if found > wanted => in_progress(format!("there are still {found} Pods, not {wanted}")),
        _ => Ok(()),
    }
}
