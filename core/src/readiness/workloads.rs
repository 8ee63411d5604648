//! The kinds that run Pods.

use super::{Verdict, View, failed, in_progress, others};

pub(super) fn deployment(view: View) -> Verdict {
    let progressing = view.condition("Progressing");
    let reason = progressing.map_or("", |condition| condition.text("/reason"));
    if let Some(condition) = progressing.filter(|_| reason == "ProgressDeadlineExceeded") {
        let cause = replica_failure(view).map(|cause| format!("; {cause}")).unwrap_or_default();
        return failed(condition.explain("the rollout is stuck") + &cause);
    }
    can_create_pods(view)?;
    let wanted = wanted(view);
    at_least(view, wanted, "replicas", "created")?;
    at_least(view, wanted, "updatedReplicas", "updated")?;
    no_surplus(view, wanted)?;
    at_least(view, count(view, "updatedReplicas"), "availableReplicas", "available")?;
    at_least(view, wanted, "readyReplicas", "ready")?;
    // Without a deadline, the controller writes no such condition.
    let has_deadline =
        view.number("/spec/progressDeadlineSeconds").is_some_and(|it| it != i64::from(i32::MAX));
    if has_deadline && !(view.is_true("Progressing") && reason == "NewReplicaSetAvailable") {
        return in_progress("the new ReplicaSet is not available");
    }
    others::needs(view, "Available")
}

pub(super) fn stateful_set(view: View) -> Verdict {
    if view.text("/spec/updateStrategy/type") == "OnDelete" {
        return Ok(());
    }
    let wanted = wanted(view);
    at_least(view, wanted, "replicas", "created")?;
    at_least(view, wanted, "readyReplicas", "ready")?;
    no_surplus(view, wanted)?;
    if let Some(partition) = view.number("/spec/updateStrategy/rollingUpdate/partition") {
        return at_least(view, wanted.saturating_sub(partition), "updatedReplicas", "updated");
    }
    at_least(view, wanted, "currentReplicas", "current")?;
    match view.text("/status/currentRevision") == view.text("/status/updateRevision") {
        true => Ok(()),
        false => in_progress("not every Pod is of the new revision"),
    }
}

pub(super) fn daemon_set(view: View) -> Verdict {
    let Some(wanted) = view.number("/status/desiredNumberScheduled") else {
        return in_progress("its controller has not counted the nodes");
    };
    at_least(view, wanted, "currentNumberScheduled", "scheduled")?;
    at_least(view, wanted, "updatedNumberScheduled", "updated")?;
    at_least(view, wanted, "numberAvailable", "available")?;
    at_least(view, wanted, "numberReady", "ready")
}

pub(super) fn replica_set(view: View) -> Verdict {
    can_create_pods(view)?;
    let wanted = wanted(view);
    at_least(view, wanted, "fullyLabeledReplicas", "created")?;
    at_least(view, wanted, "availableReplicas", "available")?;
    at_least(view, wanted, "readyReplicas", "ready")?;
    no_surplus(view, wanted)
}

pub(super) fn job(view: View) -> Verdict {
    for condition in view.conditions().filter(|condition| condition.text("/status") == "True") {
        match condition.text("/type") {
            "Complete" => return Ok(()),
            "Failed" => return failed(condition.explain("it has failed")),
            "Suspended" if view.0["spec"]["suspend"] == true => return Ok(()),
            _ => {}
        }
    }
    let [active, succeeded, failures] = ["active", "succeeded", "failed"].map(|field| count(view, field));
    in_progress(format!(
        "it has not completed; of its Pods, {active} active, {succeeded} succeeded and {failures} failed"
    ))
}

fn can_create_pods(view: View) -> Verdict {
    replica_failure(view).map_or(Ok(()), in_progress)
}

fn replica_failure(view: View) -> Option<String> {
    let condition = view.condition("ReplicaFailure").filter(|_| view.is_true("ReplicaFailure"))?;
    Some(condition.explain("Pods cannot be created (`ReplicaFailure`)"))
}

fn wanted(view: View) -> i64 {
    view.number("/spec/replicas").unwrap_or(1)
}

fn count(view: View, field: &str) -> i64 {
    view.0["status"][field].as_i64().unwrap_or_default()
}

fn at_least(view: View, wanted: i64, field: &str, state: &str) -> Verdict {
    match count(view, field) {
        found if found < wanted => in_progress(format!("{found} of {wanted} Pods are {state}")),
        _ => Ok(()),
    }
}

fn no_surplus(view: View, wanted: i64) -> Verdict {
    match count(view, "replicas") {
        found if found > wanted => in_progress(format!("there are still {found} Pods, not {wanted}")),
        _ => Ok(()),
    }
}
