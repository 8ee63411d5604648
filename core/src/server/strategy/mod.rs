//! What the server changes in an object as it stores it. As each kind's `PrepareForCreate` and `PrepareForUpdate`.

pub(super) mod app_armor;
mod disabled;
mod normalize;
mod pod;
mod prepare;
pub(crate) mod service;

use super::Gate;
use crate::schema::Resource;

pub(super) use {disabled::GATED_POD_FIELDS, disabled::drop_fields, prepare::as_authored};

/// The labels that the server gives a Job's Pods, unless `manualSelector` is true.
pub(super) const UID_LABELS: [&str; 2] = ["batch.kubernetes.io/controller-uid", "controller-uid"];
pub(super) const NAME_LABELS: [&str; 2] = ["batch.kubernetes.io/job-name", "job-name"];

/// Whether the server counts the changes of a built-in kind in `metadata.generation`.
pub(super) fn has_generation(resource: &Resource, enabled: impl Fn(Gate) -> bool) -> bool {
    match (resource.group(), resource.kind.as_str()) {
        ("", "Pod") => enabled(Gate::PodGeneration),
        ("autoscaling", _) => enabled(Gate::HPAGeneration),
        ("apps", kind) => kind != "ControllerRevision",
        ("", "PodTemplate" | "ReplicationController")
        | ("admissionregistration.k8s.io" | "apiextensions.k8s.io" | "batch" | "discovery.k8s.io", _)
        | ("flowcontrol.apiserver.k8s.io" | "policy" | "scheduling.k8s.io", _)
        | ("networking.k8s.io", "Ingress" | "IngressClass" | "NetworkPolicy")
        | ("resource.k8s.io", "DeviceClass") => true,
        _ => false,
    }
}
