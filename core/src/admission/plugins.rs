//! The mutating plugins that are on by default, in the server's order. Each function names its plugin.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::{Admission, Kind, limit_range};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::{Edit, Read};
use crate::path::Path;
use crate::server::annotation_keys;

const INGRESS_CLASS: Kind = ("networking.k8s.io", "IngressClass");
pub(super) const PRIORITY_CLASS: Kind = ("scheduling.k8s.io", "PriorityClass");
pub(super) const RUNTIME_CLASS: Kind = ("node.k8s.io", "RuntimeClass");
const SERVICE_ACCOUNT: Kind = ("", "ServiceAccount");
const STORAGE_CLASS: Kind = ("storage.k8s.io", "StorageClass");

/// The kinds from which the plugins take values, and by which they refuse nothing.
pub(crate) const DEFAULTING_KINDS: [Kind; 3] = [INGRESS_CLASS, SERVICE_ACCOUNT, STORAGE_CLASS];

const NOT_READY: &str = "node.kubernetes.io/not-ready";
const UNREACHABLE: &str = "node.kubernetes.io/unreachable";

pub(super) fn run(admission: Admission, object: &mut Value) -> Vec<Diagnostic> {
    let resource = admission.pipeline.resource;
    match (resource.group(), resource.kind.as_str(), admission.pipeline.old) {
        ("", "Pod", None) => {
            limit_range::fill(admission, object);
            service_account(admission, object);
            let mut refusals = priority(admission, object);
            tolerations(object);
            refusals.extend(runtime_class(admission, object));
            return refusals;
        }
        ("", "Pod", Some(old)) => {
            for field in ["spec.priority", "spec.preemptionPolicy"] {
                object.fill(field, old.at(field).clone());
            }
            tolerations(object);
        }
        ("", "PersistentVolumeClaim", None) => storage_class(admission, object),
        ("", "Node", None) => taint(object),
        ("networking.k8s.io", "Ingress", None) => ingress_class(admission, object),
        _ => {}
    }
    if let Some(finalizer) = protection(object.group_kind()).filter(|_| admission.pipeline.old.is_none()) {
        append_unless(object, "metadata.finalizers", finalizer.into(), |given| given == finalizer);
    }
    Vec::new()
}

/// Whether it is a Pod that sets a field which one of its classes decides.
pub(super) fn may_contradict_a_class(object: &Value) -> bool {
    let sets = |field| !object.key("spec").key(field).is_null();
    object.kind() == "Pod" && ["priority", "preemptionPolicy", "runtimeClassName"].into_iter().any(sets)
}

/// `ServiceAccount`, without the volume of the token, whose name is random.
fn service_account(admission: Admission, pod: &mut Value) {
    if !pod.at("metadata.annotations").key(annotation_keys::MIRROR_POD).is_null() {
        return;
    }
    pod.fill("spec.serviceAccountName", "default");
    pod.fill("spec.serviceAccount", "default");
    let name = pod.at("spec.serviceAccountName").text();
    if let Some(account) = admission.objects.get(SERVICE_ACCOUNT, admission.namespace, name) {
        pod.fill("spec.imagePullSecrets", account.key("imagePullSecrets").clone());
    }
}

/// `Priority`. A class that is not known gives nothing.
fn priority(admission: Admission, pod: &mut Value) -> Vec<Diagnostic> {
    let of_system = |value: i64| json!({"value": value, "preemptionPolicy": "PreemptLowerPriority"});
    let class = match pod.at("spec.priorityClassName").text() {
        "" => {
            let classes = admission.objects.list(PRIORITY_CLASS, "").into_iter();
            let defaults = classes.filter(|class| class.key("globalDefault") == true);
            let Some(class) = defaults.min_by_key(|class| class.key("value").as_i64()) else {
                pod.fill("spec.priority", 0);
                pod.fill("spec.preemptionPolicy", "PreemptLowerPriority");
                return Vec::new();
            };
            pod.set("spec.priorityClassName", class.name());
            class.clone()
        }
        "system-cluster-critical" => of_system(2_000_000_000),
        "system-node-critical" => of_system(2_000_001_000),
        name => match admission.objects.get(PRIORITY_CLASS, "", name) {
            Some(class) => class.clone(),
            None => return Vec::new(),
        },
    };
    let value = json!(class.key("value").as_i64().unwrap_or_default());
    let fields = [("priority", &value), ("preemptionPolicy", class.key("preemptionPolicy"))];
    fields
        .into_iter()
        .filter_map(|(field, wanted)| set_from_class(pod, &["spec", field], wanted, "PriorityClass"))
        .collect()
}

/// `DefaultTolerationSeconds`.
fn tolerations(pod: &mut Value) {
    for key in [NOT_READY, UNREACHABLE] {
        let covers = |given: &Value| {
            ["", key].contains(&given.key("key").text())
                && matches!(given.key("effect").text(), "" | "NoExecute")
        };
        let added =
            json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300});
        append_unless(pod, "spec.tolerations", added, covers);
    }
}

/// `RuntimeClass`.
fn runtime_class(admission: Admission, pod: &mut Value) -> Vec<Diagnostic> {
    let Some(class) = admission.objects.get(RUNTIME_CLASS, "", pod.at("spec.runtimeClassName").text()) else {
        return Vec::new();
    };
    let mut refusals = Vec::from_iter(set_from_class(
        pod,
        &["spec", "overhead"],
        class.at("overhead.podFixed"),
        "RuntimeClass",
    ));
    for (label, wanted) in class.at("scheduling.nodeSelector").entries() {
        refusals.extend(set_from_class(pod, &["spec", "nodeSelector", label], wanted, "RuntimeClass"));
    }
    for added in class.at("scheduling.tolerations").items() {
        append_unless(pod, "spec.tolerations", added.clone(), |given| given == added);
    }
    refusals
}

/// `DefaultStorageClass`.
fn storage_class(admission: Admission, claim: &mut Value) {
    if claim.at("metadata.annotations").key(annotation_keys::STORAGE_CLASS).is_null() {
        let marks = [
            "storageclass.kubernetes.io/is-default-class",
            "storageclass.beta.kubernetes.io/is-default-class",
        ];
        claim.fill("spec.storageClassName", default_class(admission, STORAGE_CLASS, &marks));
    }
}

/// `DefaultIngressClass`.
fn ingress_class(admission: Admission, ingress: &mut Value) {
    if ingress.at("metadata.annotations").key(annotation_keys::INGRESS_CLASS).is_null() {
        let marks = ["ingressclass.kubernetes.io/is-default-class"];
        ingress.fill("spec.ingressClassName", default_class(admission, INGRESS_CLASS, &marks));
    }
}

/// `StorageObjectInUseProtection`: the finalizer that a new object of the kind gets.
pub(crate) fn protection(kind: Kind) -> Option<&'static str> {
    match kind {
        ("", "PersistentVolumeClaim") => Some("kubernetes.io/pvc-protection"),
        ("", "PersistentVolume") => Some("kubernetes.io/pv-protection"),
        ("storage.k8s.io", "VolumeAttributesClass") => Some("kubernetes.io/vac-protection"),
        _ => None,
    }
}

/// `TaintNodesByCondition`.
fn taint(node: &mut Value) {
    let is_same = |given: &Value| given.key("key") == NOT_READY && given.key("effect") == "NoSchedule";
    append_unless(node, "spec.taints", json!({"key": NOT_READY, "effect": "NoSchedule"}), is_same);
}

/// Of several, the newest. One that has no time yet is about to be created.
fn default_class(admission: Admission, kind: Kind, marks: &[&str]) -> Option<String> {
    let is_marked =
        |class: &&Value| marks.iter().any(|mark| class.at("metadata.annotations").key(mark) == "true");
    let newest = admission.objects.list(kind, "").into_iter().filter(is_marked).min_by_key(|class| {
        let time = class.at("metadata.creationTimestamp").as_str();
        (time.is_some(), Reverse(time))
    });
    newest.map(|class| class.name().to_owned())
}

/// Sets a field to what a class wants. The Pod may say the same, and nothing else.
fn set_from_class(pod: &mut Value, keys: &[&str], wanted: &Value, class: &str) -> Option<Diagnostic> {
    let (key, parent) = keys.split_last().filter(|_| !wanted.is_null())?;
    let given = pod.map_at(&parent.join("."))?.entry(*key).or_insert_with(|| wanted.clone());
    let refusal =
        Diagnostic::error(Code::Forbidden, format!("the Pod's {class} sets this field to a different value"));
    (given != wanted)
        .then(|| refusal.with_path(Path::of_keys(keys)).with_help("leave it out, and the server sets it"))
}

fn append_unless(object: &mut Value, list: &str, item: Value, is_enough: impl Fn(&Value) -> bool) {
    if !object.at(list).items().iter().any(is_enough) {
        object.fill(list, json!([]));
        object
            .at_mut(list)
            .and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|items| items.push(item.clone()));
    }
}
