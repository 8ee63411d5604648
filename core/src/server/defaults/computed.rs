//! The defaults of built-in kinds that depend on other fields.

use serde_json::{Value, json};

use super::{pull_policy, resources};
use crate::object::{Edit, Read};
use crate::schema::Node;

const DEFAULT_CPU_PERCENT: u32 = 80;

/// Fills in the defaults of a struct that depend on its other fields.
pub(super) fn fill(type_name: &str, node: &Node, value: &mut Value) {
    match type_name {
        "Container" | "EphemeralContainer" => {
            value.fill("imagePullPolicy", pull_policy(value.at("image").text()))
        }
        "CustomResourceConversion" if value["webhook"] == json!({}) => value.remove("", "webhook"),
        "CustomResourceDefinitionNames" if !value.kind().is_empty() => {
            let kind = value.kind().to_owned();
            value.fill("singular", kind.to_lowercase());
            value.fill("listKind", kind + "List");
        }
        "DaemonSetUpdateStrategy" => rolling(value, json!(1), json!(0)),
        "DeploymentStrategy" => rolling(value, json!("25%"), json!("25%")),
        "DeviceRequest" | "DeviceSubRequest" | "ExactDeviceRequest" if node.field("count").is_some() => {
            if value.key("firstAvailable").items().is_empty() {
                value.fill("allocationMode", "ExactCount");
            }
            if value["allocationMode"] == "ExactCount" {
                value.fill("count", 1);
            }
        }
        "HorizontalPodAutoscalerBehavior" => scaling_rules(value),
        "HorizontalPodAutoscalerSpec" if node.field("metrics").is_some() => {
            let target = json!({"type": "Utilization", "averageUtilization": DEFAULT_CPU_PERCENT});
            value.fill(
                "metrics",
                json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]),
            );
        }
        "ImageVolumeSource" => value.fill("pullPolicy", pull_policy(value.at("reference").text())),
        "Job" => job(value),
        "LimitRangeItem" => resources::of_limit_range(value),
        "NodeSpec" => node_ranges(value),
        "NodeStatus" => value.fill("allocatable", value["capacity"].clone()),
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
        // The spec in a VolumeAttachment gets neither.
        "PersistentVolume" => {
            value.fill("spec.persistentVolumeReclaimPolicy", "Retain");
            value.fill("spec.volumeMode", "Filesystem");
        }
        "Pod" => pod(value),
        "PodSpec" => {
            value.fill("serviceAccountName", value["serviceAccount"].clone());
            value.set("serviceAccount", value["serviceAccountName"].clone());
        }
        "ReplicationController" => {
            value.fill("metadata.labels", value.at("spec.template.metadata.labels").clone())
        }
        "ReplicationControllerSpec" => value.fill("selector", value.at("template.metadata.labels").clone()),
        "ServicePort" if value["targetPort"].is_null() || value["targetPort"] == "" => {
            value.set("targetPort", value["port"].clone());
        }
        "ServiceSpec" => service(value),
        "StatefulSetSpec" => {
            for claim in value.items_mut("volumeClaimTemplates") {
                claim.set("apiVersion", "v1");
                claim.set("kind", "PersistentVolumeClaim");
            }
        }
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
}

/// A template of a Pod gets none of these.
fn pod(pod: &mut Value) {
    pod.fill("spec.enableServiceLinks", true);
    if pod.at("spec.terminationGracePeriodSeconds").as_i64().is_some_and(i64::is_negative) {
        pod.set("spec.terminationGracePeriodSeconds", 1);
    }
    let is_on_host = pod.at("spec.hostNetwork") == true;
    for list in ["spec.containers", "spec.initContainers"] {
        for container in pod.items_mut(list) {
            resources::of_container(container);
            for port in container.items_mut("ports").filter(|_| is_on_host) {
                port.fill("hostPort", port["containerPort"].clone());
            }
        }
    }
    pod.at_mut("spec").into_iter().for_each(resources::of_pod);
}

/// How long to wait before scaling down is a setting of the controller, so that has no default here.
fn scaling_rules(behavior: &mut Value) {
    let policy = |unit, value| json!({"type": unit, "value": value, "periodSeconds": 15});
    behavior.fill("scaleUp.stabilizationWindowSeconds", 0);
    behavior.fill("scaleUp.selectPolicy", "Max");
    behavior.fill("scaleUp.policies", vec![policy("Pods", 4), policy("Percent", 100)]);
    behavior.fill("scaleDown.selectPolicy", "Max");
    behavior.fill("scaleDown.policies", vec![policy("Percent", 100)]);
}

/// Where the two disagree, the older field counts.
fn node_ranges(spec: &mut Value) {
    spec.fill("podCIDR", spec["podCIDRs"][0].clone());
    if spec["podCIDR"] != spec["podCIDRs"][0] {
        spec.set("podCIDRs", vec![spec["podCIDR"].clone()]);
    }
}

fn service(spec: &mut Value) {
    if spec["type"] != "ExternalName" {
        spec.fill("internalTrafficPolicy", "Cluster");
    }
    let has_external_ips = spec["type"] == "ClusterIP" && !spec.at("externalIPs").items().is_empty();
    if has_external_ips || matches!(spec.at("type").text(), "LoadBalancer" | "NodePort") {
        spec.fill("externalTrafficPolicy", "Cluster");
    }
    if spec["type"] == "LoadBalancer" {
        spec.fill("allocateLoadBalancerNodePorts", true);
    }
    if spec["sessionAffinity"] == "ClientIP" {
        spec.fill("sessionAffinityConfig.clientIP.timeoutSeconds", 10_800);
    } else if spec["sessionAffinity"] == "None" {
        spec.remove("", "sessionAffinityConfig");
    }
}
