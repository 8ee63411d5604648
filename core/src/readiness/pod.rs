//! Pods.

use std::time::Duration;

use super::{Verdict, View, failed, in_progress};
use crate::diagnostic::quote;
use crate::gostd::time::Time;

/// The scheduler gets this long to find a node.
const SCHEDULING_SECONDS: i64 = 15;
/// A container waits for these reasons on every start.
const ROUTINE: [&str; 3] = ["", "ContainerCreating", "PodInitializing"];

pub(super) fn check(view: View, now: Duration) -> Verdict {
    match view.text("/status/phase") {
        "Succeeded" => Ok(()),
        "Failed" => failed(View(&view.0["status"]).explain("it has failed")),
        "Running" if view.is_true("Ready") => Ok(()),
        phase => {
            containers(view)?;
            scheduling(view, now)?;
            in_progress(match phase {
                "Running" => "it is running, but not ready".to_owned(),
                "" | "Pending" => "it is pending".to_owned(),
                _ => format!("its phase is {}", quote(phase)),
            })
        }
    }
}

fn containers(view: View) -> Verdict {
    for container in
        view.items("/status/initContainerStatuses").chain(view.items("/status/containerStatuses"))
    {
        let waiting = View(&container.0["state"]["waiting"]);
        let message = || waiting.explain(&format!("the container {} waits", quote(container.text("/name"))));
        match waiting.text("/reason") {
            "CrashLoopBackOff" => return failed(message()),
            reason if !ROUTINE.contains(&reason) => return in_progress(message()),
            _ => {}
        }
    }
    Ok(())
}

fn scheduling(view: View, now: Duration) -> Verdict {
    let is_refused = |condition: &View| {
        condition.text("/status") == "False" && condition.text("/reason") == "Unschedulable"
    };
    let Some(condition) = view.condition("PodScheduled").filter(is_refused) else { return Ok(()) };
    let now = i64::try_from(now.as_secs()).unwrap_or(i64::MAX);
    let age = Time::parse(view.text("/metadata/creationTimestamp"))
        .map(|created| now.saturating_sub(created.seconds));
    let verdict = if age.is_some_and(|age| age >= SCHEDULING_SECONDS) { failed } else { in_progress };
    verdict(condition.explain("no node takes it"))
}
