//! What the server adds to a new Pod. As `podStrategy.PrepareForCreate`.

use serde_json::{Value, json};

use super::app_armor;
use crate::object::{Edit, Quantity, Read};
use crate::server::{Gate, Gates};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn start(pod: &mut Value, gates: Gates) {
    pod.set("status.phase", "Pending");
    if !pod.at("spec.schedulingGates").items().is_empty() {
        let condition = json!({
            "type": "PodScheduled",
            "status": "False",
            "lastProbeTime": null,
            "lastTransitionTime": pod.at("metadata.creationTimestamp"),
            "reason": "SchedulingGated",
            "message": "Scheduling is blocked due to non-empty scheduling gates",
        });
        pod.set("status.conditions", vec![condition]);
    }
    pod.set("status.qosClass", quality_of_service(pod.key("spec")));
    let labels = pod.at("metadata.labels").clone();
    for affinity in ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"] {
        let Some(affinity) = pod.at_mut(affinity) else { continue };
        affinity.items_mut(REQUIRED).for_each(|term| merge_label_keys(term, &labels));
        let preferred = affinity.items_mut(PREFERRED).filter_map(|term| term.at_mut("podAffinityTerm"));
        preferred.for_each(|term| merge_label_keys(term, &labels));
    }
    if gates.enabled(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
        pod.items_mut("spec.topologySpreadConstraints").for_each(|term| merge_label_keys(term, &labels));
    }
    app_armor::synchronize(pod, !gates.enabled(Gate::AppArmorFieldsNotCopied));
}

/// As `ComputePodQOS`. No request is above its limit, so the sums are equal only if each pair is.
fn quality_of_service(spec: &Value) -> &'static str {
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| spec.key(list).items());
    let owners: Vec<_> = if spec.key("resources").is_null() { containers.collect() } else { vec![spec] };
    let amount = |owner: &Value, list, name| {
        Quantity::from_value(owner.key("resources").key(list).key(name))
            .filter(|it| *it > Quantity::default())
    };
    let mut pairs = owners.into_iter().flat_map(|owner| {
        ["cpu", "memory"].map(|name| (amount(owner, "requests", name), amount(owner, "limits", name)))
    });
    if pairs.clone().all(|pair| pair == (None, None)) {
        "BestEffort"
    } else if pairs.all(|(request, limit)| limit.is_some() && request == limit) {
        "Guaranteed"
    } else {
        "Burstable"
    }
}

/// As `applyMatchLabelKeysAndMismatchLabelKeys`.
fn merge_label_keys(term: &mut Value, labels: &Value) {
    if term.key("labelSelector").is_null() {
        return;
    }
    let mut expressions = term.at("labelSelector.matchExpressions").items().to_vec();
    for (keys, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        let known = term.key(keys).strings().filter_map(|key| Some((key, labels.get(key)?)));
        expressions
            .extend(known.map(|(key, value)| json!({"key": key, "operator": operator, "values": [value]})));
    }
    term.set_list("labelSelector.matchExpressions", expressions);
}
