//! The defaults of built-in kinds that their schemas do not state.

use serde_json::{Value, json};

use super::json::{at, fill, items, items_mut, map_at, text};
use crate::validate::defaults::{self, Default};

/// The default of a field that has the same one everywhere.
pub(super) fn fixed(type_name: &str, field: &str) -> Option<Value> {
    Some(match (type_name, field) {
        ("PodSpec", "enableServiceLinks" | "preemptionPolicy") | ("Volume", "emptyDir") | (_, "count") => {
            return None;
        }
        (
            "DeploymentSpec" | "ReplicaSetSpec" | "ReplicationControllerSpec" | "StatefulSetSpec",
            "replicas",
        )
        | ("CronJobSpec", "failedJobsHistoryLimit")
        | ("HorizontalPodAutoscalerSpec", "minReplicas") => json!(1),
        ("DaemonSetSpec" | "DeploymentSpec" | "StatefulSetSpec", "revisionHistoryLimit")
        | ("MutatingWebhook" | "ValidatingWebhook", "timeoutSeconds") => json!(10),
        ("CronJobSpec", "concurrencyPolicy") => json!("Allow"),
        ("CronJobSpec", "successfulJobsHistoryLimit") => json!(3),
        ("CronJobSpec", "suspend") => json!(false),
        ("CustomResourceDefinitionSpec", "conversion") => json!({"strategy": "None"}),
        ("DeploymentSpec", "progressDeadlineSeconds") => json!(600),
        ("MutatingWebhook" | "ValidatingWebhook", "failurePolicy") => json!("Fail"),
        ("MutatingWebhook" | "ValidatingWebhook", "matchPolicy") => json!("Equivalent"),
        ("MutatingWebhook" | "ValidatingWebhook", "namespaceSelector" | "objectSelector") => json!({}),
        ("MutatingWebhook", "reinvocationPolicy") => json!("Never"),
        ("NetworkPolicyPort", "protocol") => json!("TCP"),
        ("PersistentVolumeSpec", "persistentVolumeReclaimPolicy") => json!("Retain"),
        ("ServiceSpec", "sessionAffinity") => json!("None"),
        ("StatefulSetPersistentVolumeClaimRetentionPolicy", "whenDeleted" | "whenScaled") => json!("Retain"),
        ("StatefulSetSpec", "persistentVolumeClaimRetentionPolicy") => json!({}),
        ("JobSpec", "completionMode") => return None,
        _ => match defaults::of(type_name, field)? {
            Default::Is(value) => value,
            Default::Varies => return None,
        },
    })
}

/// Fills in the defaults of a struct that depend on its other fields.
pub(super) fn fill_dependent(type_name: &str, value: &mut Value) {
    match type_name {
        "Container" | "EphemeralContainer" => {
            fill(value, "imagePullPolicy", pull_policy(text(value, "image")))
        }
        "CustomResourceDefinitionNames" => {
            let kind = text(value, "kind").to_owned();
            fill(value, "singular", kind.to_lowercase());
            fill(value, "listKind", kind + "List");
        }
        "DaemonSetUpdateStrategy" => rolling(value, json!(1), json!(0)),
        "DeploymentStrategy" => rolling(value, json!("25%"), json!("25%")),
        "Job" => job(value),
        "Namespace" => {
            let name = text(value, "metadata.name").into();
            map_at(value, "metadata.labels")
                .map(|it| it.insert("kubernetes.io/metadata.name".to_owned(), name));
        }
        "NetworkPolicySpec" => {
            let types = if items(value, "egress").is_empty() {
                json!(["Ingress"])
            } else {
                json!(["Ingress", "Egress"])
            };
            fill(value, "policyTypes", types);
        }
        "Pod" => pod(value),
        "PodSpec" => {
            fill(value, "serviceAccountName", value["serviceAccount"].clone());
            super::json::set(value, "serviceAccount", value["serviceAccountName"].clone());
        }
        "ReplicationControllerSpec" => fill(value, "selector", at(value, "template.metadata.labels").clone()),
        "ServicePort" => fill(value, "targetPort", value["port"].clone()),
        "ServiceSpec" => service(value),
        "StatefulSetUpdateStrategy" if value["type"].is_null() || value["rollingUpdate"].is_object() => {
            fill(value, "type", "RollingUpdate");
            fill(value, "rollingUpdate.partition", 0);
        }
        "Subject" if matches!(text(value, "kind"), "Group" | "User") && value["name"].is_string() => {
            fill(value, "apiGroup", "rbac.authorization.k8s.io");
        }
        "Volume" if value.as_object().is_some_and(|fields| fields.keys().all(|key| key == "name")) => {
            fill(value, "emptyDir", json!({}));
        }
        _ => {}
    }
}

fn pull_policy(image: &str) -> &'static str {
    let (name, is_pinned) = image.split_once('@').map_or((image, false), |(name, _)| (name, true));
    match name.rsplit('/').next().and_then(|last| last.split_once(':')) {
        Some((_, "latest")) => "Always",
        None if !is_pinned && !image.is_empty() => "Always",
        _ => "IfNotPresent",
    }
}

fn rolling(strategy: &mut Value, unavailable: Value, surge: Value) {
    fill(strategy, "type", "RollingUpdate");
    if strategy["type"] == "RollingUpdate" {
        fill(strategy, "rollingUpdate.maxUnavailable", unavailable);
        fill(strategy, "rollingUpdate.maxSurge", surge);
    }
}

/// The template in a CronJob gets none of these.
fn job(job: &mut Value) {
    let has = |job: &Value, field| !job["spec"][field].is_null();
    if !has(job, "parallelism") {
        fill(job, "spec.completions", 1);
    }
    fill(job, "spec.parallelism", 1);
    fill(job, "spec.backoffLimit", if has(job, "backoffLimitPerIndex") { i32::MAX } else { 6 });
    fill(job, "spec.completionMode", "NonIndexed");
    fill(job, "spec.suspend", false);
    fill(job, "spec.manualSelector", false);
    fill(
        job,
        "spec.podReplacementPolicy",
        if has(job, "podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" },
    );
    fill(job, "metadata.labels", at(job, "spec.template.metadata.labels").clone());
}

/// A template of a Pod gets none of these.
fn pod(pod: &mut Value) {
    fill(pod, "spec.enableServiceLinks", true);
    for list in ["spec.containers", "spec.initContainers"] {
        for container in items_mut(pod, list) {
            for (name, limit) in at(container, "resources.limits").as_object().cloned().unwrap_or_default() {
                map_at(container, "resources.requests").map(|requests| requests.entry(name).or_insert(limit));
            }
        }
    }
}

fn service(spec: &mut Value) {
    fill(spec, "type", "ClusterIP");
    if spec["type"] != "ExternalName" {
        fill(spec, "internalTrafficPolicy", "Cluster");
    }
    if matches!(text(spec, "type"), "LoadBalancer" | "NodePort") {
        fill(spec, "externalTrafficPolicy", "Cluster");
    }
    if spec["type"] == "LoadBalancer" {
        fill(spec, "allocateLoadBalancerNodePorts", true);
    }
    if spec["sessionAffinity"] == "ClientIP" {
        fill(spec, "sessionAffinityConfig.clientIP.timeoutSeconds", 10_800);
    }
}
