//! When an object of a built-in kind is ready.

use serde_json::Value;

use crate::gostd::time::Time;
use crate::render::builtin::object::{Object, conditions, field, text};

pub(super) fn is_healthy(object: &Object) -> bool {
    let count = |keys: &str| field(object, keys).as_f64().map(|count| count as i64);
    let status = |key: &str| count(&format!("status.{key}"));
    let wanted = count("spec.replicas").unwrap_or(1);
    let all_are = |number: i64, keys: &[&str]| keys.iter().all(|key| status(key) == Some(number));
    let holds = |name: &str| first_true(object, &[name]).is_some();
    let has_address = has_items(field(object, "status.loadBalancer.ingress"));
    let phase = text(object, "status.phase");
    match (text(object, "apiVersion"), text(object, "kind")) {
        ("v1", "ConfigMap" | "Namespace" | "Secret" | "ServiceAccount") => true,
        ("v1", "Service") => text(object, "spec.type") != "LoadBalancer" || has_address,
        ("networking.k8s.io/v1", "Ingress") => has_address,
        ("v1", "PersistentVolumeClaim") => phase == "Bound",
        ("v1", "Pod") => {
            let serves = phase == "Running" && text(object, "spec.restartPolicy") == "Always";
            phase == "Succeeded" || (serves && holds("Ready"))
        }
        ("apps/v1", "Deployment") => {
            all_are(wanted, &["updatedReplicas", "availableReplicas"]) && holds("Available")
        }
        ("apps/v1", "StatefulSet") => {
            let current = field(object, "status.currentRevision");
            let is_updated = current.is_string() && current == field(object, "status.updateRevision");
            all_are(wanted, &["readyReplicas", "currentReplicas"]) && is_updated
        }
        ("apps/v1", "DaemonSet") => status("desiredNumberScheduled").is_some_and(|nodes| {
            all_are(nodes, &["numberReady", "updatedNumberScheduled", "numberAvailable"])
        }),
        ("apps/v1", "ReplicaSet") => {
            status("observedGeneration").unwrap_or(0) >= count("metadata.generation").unwrap_or(0)
                && !holds("ReplicaFailure")
                && status("availableReplicas").unwrap_or(0) >= wanted
        }
        ("batch/v1", "Job") => first_true(object, &["Failed", "Suspended", "Complete"]) == Some("Complete"),
        ("batch/v1", "CronJob") => field(object, "spec.suspend") == true || has_run(object),
        ("autoscaling/v2", "HorizontalPodAutoscaler") => is_scaling(object),
        _ => false,
    }
}

fn has_run(cron_job: &Object) -> bool {
    let time = |path| Time::parse(text(cron_job, path)).map(Time::total_nanos);
    let Some(scheduled) = time("status.lastScheduleTime") else { return false };
    has_items(field(cron_job, "status.active"))
        || time("status.lastSuccessfulTime").is_some_and(|done| done >= scheduled)
}

fn is_scaling(autoscaler: &Object) -> bool {
    const WORKS: [&str; 2] = ["ScalingActive", "ScalingLimited"];
    const FAILS: [&str; 4] =
        ["FailedGetScale", "FailedUpdateScale", "FailedGetResourceMetric", "InvalidSelector"];
    first_true(autoscaler, &[&WORKS[..], &FAILS].concat()).is_some_and(|name| WORKS.contains(&name))
}

fn first_true<'a>(object: &'a Object, among: &[&str]) -> Option<&'a str> {
    conditions(object).find(|(name, status)| *status == "True" && among.contains(name)).map(|(name, _)| name)
}

fn has_items(list: &Value) -> bool {
    list.as_array().is_some_and(|items| !items.is_empty())
}
