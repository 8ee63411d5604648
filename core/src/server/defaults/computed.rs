//! The defaults of built-in kinds that depend on other fields.

use serde_json::{Value, json};

use crate::object::{Edit, Read};

/// Fills in the defaults of a struct that depend on its other fields.
pub(super) fn fill(type_name: &str, value: &mut Value) {
    match type_name {
        "Container" | "EphemeralContainer" => {
            value.fill("imagePullPolicy", pull_policy(value.at("image").text()))
        }
        "CustomResourceDefinitionNames" => {
            let kind = value.kind().to_owned();
            value.fill("singular", kind.to_lowercase());
            value.fill("listKind", kind + "List");
        }
        "DaemonSetUpdateStrategy" => rolling(value, json!(1), json!(0)),
        "DeploymentStrategy" => rolling(value, json!("25%"), json!("25%")),
        "Job" => job(value),
        "Namespace" => {
            let name = value.name().into();
            value
                .map_at("metadata.labels")
                .map(|it| it.insert("kubernetes.io/metadata.name".to_owned(), name));
        }
        "NetworkPolicySpec" => {
            let types = if value.at("egress").items().is_empty() {
                json!(["Ingress"])
            } else {
                json!(["Ingress", "Egress"])
            };
            value.fill("policyTypes", types);
        }
        "Pod" => pod(value),
        "PodSpec" => {
            value.fill("serviceAccountName", value["serviceAccount"].clone());
            value.set("serviceAccount", value["serviceAccountName"].clone());
        }
        "ReplicationControllerSpec" => value.fill("selector", value.at("template.metadata.labels").clone()),
        "ServicePort" => value.fill("targetPort", value["port"].clone()),
        "ServiceSpec" => service(value),
        "StatefulSetUpdateStrategy" if value["type"].is_null() || value["rollingUpdate"].is_object() => {
            value.fill("type", "RollingUpdate");
            value.fill("rollingUpdate.partition", 0);
        }
        "Subject" if matches!(value.kind(), "Group" | "User") && value["name"].is_string() => {
            value.fill("apiGroup", "rbac.authorization.k8s.io");
        }
        "Volume" if value.as_object().is_some_and(|fields| fields.keys().all(|key| key == "name")) => {
            value.fill("emptyDir", json!({}));
        }
        _ => {}
    }
}

pub(in crate::server) fn pull_policy(image: &str) -> &'static str {
    let (name, is_pinned) = image.split_once('@').map_or((image, false), |(name, _)| (name, true));
    match name.rsplit('/').next().and_then(|last| last.split_once(':')) {
        Some((_, "latest")) => "Always",
        None if !is_pinned && !image.is_empty() => "Always",
        _ => "IfNotPresent",
    }
}

fn rolling(strategy: &mut Value, unavailable: Value, surge: Value) {
    strategy.fill("type", "RollingUpdate");
    if strategy["type"] == "RollingUpdate" {
        strategy.fill("rollingUpdate.maxUnavailable", unavailable);
        strategy.fill("rollingUpdate.maxSurge", surge);
    }
}

/// The template in a CronJob gets none of these.
fn job(job: &mut Value) {
    let has = |job: &Value, field| !job["spec"][field].is_null();
    if !has(job, "parallelism") {
        job.fill("spec.completions", 1);
    }
    job.fill("spec.parallelism", 1);
    job.fill("spec.backoffLimit", if has(job, "backoffLimitPerIndex") { i32::MAX } else { 6 });
    job.fill("spec.completionMode", "NonIndexed");
    job.fill("spec.suspend", false);
    job.fill("spec.manualSelector", false);
    job.fill(
        "spec.podReplacementPolicy",
        if has(job, "podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" },
    );
    job.fill("metadata.labels", job.at("spec.template.metadata.labels").clone());
}

/// A template of a Pod gets none of these.
fn pod(pod: &mut Value) {
    pod.fill("spec.enableServiceLinks", true);
    for list in ["spec.containers", "spec.initContainers"] {
        for container in pod.items_mut(list) {
            for (name, limit) in container.at("resources.limits").as_object().cloned().unwrap_or_default() {
                container.map_at("resources.requests").map(|requests| requests.entry(name).or_insert(limit));
            }
        }
    }
}

fn service(spec: &mut Value) {
    if spec["type"] != "ExternalName" {
        spec.fill("internalTrafficPolicy", "Cluster");
    }
    if matches!(spec.at("type").text(), "LoadBalancer" | "NodePort") {
        spec.fill("externalTrafficPolicy", "Cluster");
    }
    if spec["type"] == "LoadBalancer" {
        spec.fill("allocateLoadBalancerNodePorts", true);
    }
    if spec["sessionAffinity"] == "ClientIP" {
        spec.fill("sessionAffinityConfig.clientIP.timeoutSeconds", 10_800);
    }
}
