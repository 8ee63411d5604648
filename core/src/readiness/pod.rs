//! Pods.

use std::time::Duration;

use serde_json::Value;

use super::{Conditions, Verdict, failed, in_progress};
use crate::diagnostic::quote;
use crate::gostd::time::Time;
use crate::object::Read;

/// The scheduler gets this long to find a node.
const SCHEDULING_SECONDS: i64 = 15;
/// A container waits for these reasons on every start.
const ROUTINE: [&str; 3] = ["", "ContainerCreating", "PodInitializing"];

pub(super) fn check(object: &Value, now: Duration) -> Verdict {
    match object.at("status.phase").text() {
        "Succeeded" => Ok(()),
        "Failed" => failed(object["status"].explain("it has failed")),
        "Running" if object.is_true("Ready") => Ok(()),
        phase => {
            containers(object)?;
            scheduling(object, now)?;
            in_progress(match phase {
                "Running" => "it is running, but not ready".to_owned(),
                "" | "Pending" => "it is pending".to_owned(),
                _ => format!("its phase is {}", quote(phase)),
            })
        }
    }
}

fn containers(object: &Value) -> Verdict {
    for container in object
        .at("status.initContainerStatuses")
        .items()
        .iter()
        .chain(object.at("status.containerStatuses").items().iter())
    {
        let waiting = &container["state"]["waiting"];
        let message =
            || waiting.explain(&format!("the container {} is waiting", quote(container.at("name").text())));
        match waiting.at("reason").text() {
            "CrashLoopBackOff" => return failed(message()),
            reason if !ROUTINE.contains(&reason) => return in_progress(message()),
            _ => {}
        }
    }
    Ok(())
}

fn scheduling(object: &Value, now: Duration) -> Verdict {
    let is_refused = |condition: &&Value| {
        condition.at("status").text() == "False" && condition.at("reason").text() == "Unschedulable"
    };
    let Some(condition) = object.condition("PodScheduled").filter(is_refused) else { return Ok(()) };
    let now = i64::try_from(now.as_secs()).unwrap_or(i64::MAX);
    let age = Time::parse(object.at("metadata.creationTimestamp").text())
        .map(|created| now.saturating_sub(created.seconds));
    let verdict = if age.is_some_and(|age| age >= SCHEDULING_SECONDS) { failed } else { in_progress };
    verdict(condition.explain("no node can run it"))
}
