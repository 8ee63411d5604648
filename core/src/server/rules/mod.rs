//! The rules that the server has in its code, one module for each area.
//!
//! A rule is here only if a real server confirms it or, for a release that has none, upstream's source shows it.
//! `tests/validation` has the cases. Each file of rules names the functions of Kubernetes that it answers to.

mod admission;
mod cluster;
mod config;
mod crd;
mod network;
mod pod;
mod rbac;
mod storage;
mod workload;

use super::field::Field;
use super::{metadata, strategy};
use crate::diagnostic::{Code, Diagnostic};
use crate::format::{Format, PATH_SEGMENT_START};
use crate::schema::Resource;
use crate::server::Gate;

pub(crate) use pod::{in_thousandths, peak};

/// The rules of one kind, in all its versions.
struct Rules {
    group: &'static str,
    kind: &'static str,
    /// The form of `metadata.name`.
    name: Format,
    /// Takes the whole object, whose `metadata` has been checked.
    check: fn(Field),
}

const AREAS: [&[Rules]; 9] = [
    admission::KINDS,
    cluster::KINDS,
    config::KINDS,
    crd::KINDS,
    network::KINDS,
    pod::KINDS,
    rbac::KINDS,
    storage::KINDS,
    workload::KINDS,
];

/// Their kinds take a finalizer with no domain.
const GROUPS_WITH_ANY_FINALIZER: [&str; 6] = [
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "coordination.k8s.io",
    "node.k8s.io",
    "policy",
];

/// On an update, the server holds their `generateName` only to the loosest form.
const KINDS_UPDATED_WITH_ANY_NAME: &[&str] = &[
    "CronJob",
    "CSIDriver",
    "Deployment",
    "HorizontalPodAutoscaler",
    "Lease",
    "PodTemplate",
    "PriorityClass",
    "ResourceQuota",
    "StatefulSet",
];

pub(super) fn check(object: Field, resource: &Resource) {
    let mut known = AREAS.into_iter().flatten();
    let Some(rules) = known.find(|rules| rules.kind == resource.kind && rules.group == resource.group())
    else {
        let note =
            Diagnostic::note(Code::NotChecked, "only the field names and types of this kind are checked");
        object.at("kind").report(note);
        return;
    };
    let takes_any_name = object.old().is_some()
        && (KINDS_UPDATED_WITH_ANY_NAME.contains(&rules.kind)
            || (matches!(rules.kind, "DaemonSet" | "ReplicaSet" | "Service")
                && object.enabled(Gate::UpdateSkipsNameFormat)));
    let name = match rules.kind {
        _ if takes_any_name => PATH_SEGMENT_START,
        "Service" => network::service_name(object),
        _ => rules.name,
    };
    metadata::check(object.at("metadata"), name, resource.namespaced);
    if !GROUPS_WITH_ANY_FINALIZER.contains(&rules.group) {
        object.at("metadata.finalizers").items().for_each(metadata::finalizer_has_domain);
    }
    if object.old().is_none() && !strategy::has_generation(resource, |gate| object.enabled(gate)) {
        object.at("metadata.generation").at_least(0);
    }
    (rules.check)(object);
}
