//! Why an object is not getting there: the trouble of its Pods, and its warning Events.

use std::time::Duration;

use serde_json::Value;

use crate::cluster::{Client, ObjectRef, Query};
use crate::diagnostic::quote;
use crate::object::Read;
use crate::readiness::{Conditions, State, readiness};

const MOST_EVENTS: usize = 3;
/// The wait is over, and the cluster may be the cause.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) async fn all(client: &Client, target: &ObjectRef, object: Option<&Value>) -> Option<String> {
    let gather = async { [of_pods(client, object).await, of_events(client, target).await] };
    let clues: Vec<_> = client.within(PATIENCE, gather).await?.into_iter().flatten().collect();
    (!clues.is_empty()).then(|| clues.join("; "))
}

/// The Pod of a workload that has most to say on why it is not ready, such as that its image cannot be pulled.
pub(super) async fn of_pods(client: &Client, workload: Option<&Value>) -> Option<String> {
    let workload = workload?;
    let labels =
        workload["spec"]["selector"]["matchLabels"].as_object().filter(|labels| !labels.is_empty())?;
    if !matches!(workload.group(), "apps" | "batch") {
        return None;
    }
    let terms: Vec<_> = labels.iter().map(|(key, value)| format!("{key}={}", value.text())).collect();
    let query = Query {
        namespace: Some(workload.namespace().to_owned()),
        label_selector: Some(terms.join(",")),
        ..Query::new("v1", "Pod")
    };
    let pods = client.list(&query).await.ok()?.items;
    let judged = pods.iter().map(|pod| (readiness(pod, client.now()), pod.name()));
    let troubled = judged.filter(|(found, _)| matches!(found.state, State::Failed | State::InProgress));
    let (found, name) = troubled.max_by_key(|(found, _)| found.message.len())?;
    Some(format!("the Pod {}: {}", quote(name), found.message))
}

async fn of_events(client: &Client, target: &ObjectRef) -> Option<String> {
    let events = client.events(target).await.ok()?;
    let warnings = events.iter().rev().filter(|event| event["type"] == "Warning").take(MOST_EVENTS);
    let warnings: Vec<_> = warnings.map(|event| event.explain("")).collect();
    (!warnings.is_empty()).then(|| format!("recent warnings: {}", warnings.join("; ")))
}
