//! What the API server and its controllers do to built-in kinds, beyond what schemas say.

use serde_json::{Map, Value};

use crate::object::{Read, is_zero};
use crate::path::Path;

/// Whether the server, not the manifest, decides a field of a built-in struct.
pub(crate) fn decides(type_name: &str, field: &str, desired: &Map<String, Value>) -> bool {
    let is_set = |field| desired.get(field).is_some_and(|value| !is_zero(value));
    let is = |field, text: &str| desired.get(field).is_some_and(|value| value == text);
    match (type_name, field) {
        ("CertificateSigningRequestSpec", "extra" | "groups" | "uid" | "username")
        | ("Endpoint", "deprecatedTopology")
        | ("PersistentVolumeClaim", "status") => true,
        ("PersistentVolumeClaim", "apiVersion") => !is(field, "v1"),
        ("PersistentVolumeClaim", "kind") => !is(field, "PersistentVolumeClaim"),
        ("ClusterRole", "rules") => is_set("aggregationRule"),
        // The old name of `serviceAccountName` is overwritten with it.
        ("PodSpec", "serviceAccount") => {
            is_set("serviceAccountName") && desired.get("serviceAccountName") != desired.get(field)
        }
        ("PodSpec", "terminationGracePeriodSeconds") => {
            desired.get(field).and_then(Value::as_i64).is_some_and(i64::is_negative)
        }
        ("ServiceSpec", "sessionAffinityConfig") => !is("sessionAffinity", "ClientIP"),
        ("ServiceSpec", "internalTrafficPolicy") => is("type", "ExternalName"),
        _ => !is_set(field) && fills_in(type_name).split(' ').any(|filled| filled == field),
    }
}

/// The fields in which a zero asks for a default or an allocation. Fingerprints depend on this list, so
/// a field that a release has shipped without must stay out of it.
fn fills_in(type_name: &str) -> &'static str {
    match type_name {
        "APIServiceSpec" | "WebhookClientConfig" => "caBundle",
        "CSIDriverSpec" => "volumeLifecycleModes",
        "Container" | "EphemeralContainer" => {
            "imagePullPolicy resizePolicy terminationMessagePath terminationMessagePolicy"
        }
        "ContainerPort" => "hostPort protocol",
        "CronJobSpec" => "concurrencyPolicy",
        "CustomResourceConversion" => "strategy",
        "CustomResourceDefinitionNames" => "listKind singular",
        "DaemonSetUpdateStrategy" | "DeploymentStrategy" | "Secret" | "StatefulSetUpdateStrategy" => "type",
        "DeviceRequest" | "DeviceSubRequest" | "ExactDeviceRequest" => "allocationMode count",
        "DeviceToleration" => "operator",
        "EndpointPort" | "NetworkPolicyPort" => "protocol",
        "FlowSchemaSpec" => "matchingPrecedence",
        "HPAScalingRules" => "policies",
        "HTTPGetAction" => "path scheme",
        "HorizontalPodAutoscalerSpec" => "metrics",
        "ISCSIPersistentVolumeSource" | "ISCSIVolumeSource" => "iscsiInterface",
        "ImageVolumeSource" => "pullPolicy",
        "NetworkPolicySpec" => "policyTypes",
        "NodeSpec" => "podCIDR podCIDRs providerID",
        "ObjectFieldSelector" => "apiVersion",
        "ObjectMeta" => "name namespace",
        "PersistentVolumeClaimSpec" => "volumeName",
        "PersistentVolumeSpec" => "persistentVolumeReclaimPolicy",
        "PodFailurePolicyOnPodConditionsPattern" => "status",
        "PodSpec" => {
            "dnsPolicy nodeName priorityClassName restartPolicy schedulerName serviceAccount serviceAccountName"
        }
        "Probe" => "failureThreshold periodSeconds successThreshold timeoutSeconds",
        "QueuingConfiguration" => "handSize queueLengthLimit queues",
        "RBDPersistentVolumeSource" | "RBDVolumeSource" => "keyring pool user",
        "RoleRef" | "Subject" => "apiGroup",
        "ScaleIOPersistentVolumeSource" | "ScaleIOVolumeSource" => "fsType storageMode",
        "ServicePort" => "nodePort protocol targetPort",
        "ServiceSpec" => {
            "clusterIP clusterIPs externalTrafficPolicy healthCheckNodePort ipFamilies sessionAffinity type"
        }
        "StatefulSetPersistentVolumeClaimRetentionPolicy" => "whenDeleted whenScaled",
        "StatefulSetSpec" => "podManagementPolicy",
        _ => "",
    }
}

/// Whether the order of a keyed list changes what the object does.
pub(crate) fn order_matters(parent_type: &str, field: &str) -> bool {
    matches!(
        (parent_type, field),
        (_, "env" | "initContainers")
            | ("MutatingWebhookConfiguration", "webhooks")
            | ("ValidatingAdmissionPolicySpec", "variables")
    )
}

/// Whether the server keeps only the keys of a list's items.
pub(crate) fn keeps_only_keys(parent_type: &str, field: &str) -> bool {
    (parent_type, field) == ("ServiceAccount", "secrets")
}

/// Cuts off what Kubernetes appends to lists that are compared by position.
pub(crate) fn drop_appended_items(desired: &Value, live: &mut Value) {
    let mut trim = |list: &Path, is_appended: &dyn Fn(&Value) -> bool| {
        let given = list.get(desired).and_then(Value::as_array).map_or(0, Vec::len);
        if let Some(Value::Array(items)) = list.get_exact_mut(live) {
            while items.len() > given && items.pop_if(|item| is_appended(item)).is_some() {}
        }
    };
    let spec = |field| Path::of_keys(&["spec", field]);
    match desired.group_kind() {
        ("", "Namespace") => trim(&spec("finalizers"), &|item| item == "kubernetes"),
        ("", "Node") => trim(&spec("taints"), &is_about_node_state),
        ("", "Service") if desired.at("spec.ipFamilyPolicy").text() != "SingleStack" => {
            trim(&spec("clusterIPs"), &|_| true);
            trim(&spec("ipFamilies"), &|_| true);
        }
        ("", "Pod") => {
            trim(&spec("tolerations"), &|item| is_admitted_toleration(item, desired));
            for term in LABEL_KEY_TERMS.iter().filter_map(|terms| terms.parse::<Path>().ok()) {
                for place in term.select(desired) {
                    let expressions = place.key("labelSelector").key("matchExpressions");
                    trim(&expressions, &|item| place.get(desired).is_some_and(|term| lists_key(term, item)));
                }
            }
        }
        _ => {}
    }
}

/// The terms of a Pod whose `matchLabelKeys` become expressions of their selector.
const LABEL_KEY_TERMS: &[&str] = &[
    "spec.affinity.*.requiredDuringSchedulingIgnoredDuringExecution[*]",
    "spec.affinity.*.preferredDuringSchedulingIgnoredDuringExecution[*].podAffinityTerm",
    "spec.topologySpreadConstraints[*]",
];

fn lists_key(term: &Value, expression: &Value) -> bool {
    let lists =
        ["matchLabelKeys", "mismatchLabelKeys"].map(|field| term.get(field).and_then(Value::as_array));
    lists.into_iter().flatten().flatten().any(|key| expression.get("key") == Some(key))
}

fn is_about_node_state(item: &Value) -> bool {
    let key = item.at("key").text();
    key.starts_with("node.kubernetes.io/") || key.starts_with("node.cloudprovider.kubernetes.io/")
}

/// Admission tolerates node states, the taints of a runtime class, and those of requested devices.
fn is_admitted_toleration(toleration: &Value, pod: &Value) -> bool {
    let key = toleration.at("key").text();
    let containers = ["spec.containers", "spec.initContainers"].into_iter().flat_map(|it| pod.at(it).items());
    let mut resources = containers.flat_map(|it| [it.at("resources.limits"), it.at("resources.requests")]);
    is_about_node_state(toleration)
        || !pod.at("spec.runtimeClassName").text().is_empty()
        || resources.any(|amounts| amounts.get(key).is_some())
}
