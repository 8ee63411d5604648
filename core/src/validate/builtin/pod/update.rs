//! What an update can change in a Pod.

use std::collections::BTreeSet;

use super::profiles::CONTAINER_APP_ARMOR;
use super::resources::amount_in;
use super::scope::{Scope, is_image, is_sidecar};
use super::{annotations, ports, scheduling_update};
use crate::diagnostic::Code;
use crate::validate::field::Field;

/// Fields that the server drops while their feature is off, with the version that switches it on.
const DROPPED_BEFORE: &[(u32, (&str, &str))] = &[
    (31, ("PodAffinityTerm", "matchLabelKeys")),
    (31, ("PodAffinityTerm", "mismatchLabelKeys")),
    (31, ("VolumeMount", "recursiveReadOnly")),
    (33, ("Container", "resizePolicy")),
    (33, ("PodSecurityContext", "seLinuxChangePolicy")),
    (33, ("PodSecurityContext", "supplementalGroupsPolicy")),
    (33, ("PodSpec", "hostUsers")),
    (33, ("SecurityContext", "procMount")),
    (34, ("PodSpec", "resourceClaims")),
    (34, ("PodSpec", "resources")),
    (34, ("ResourceRequirements", "claims")),
    (u32::MAX, ("Container", "restartPolicyRules")),
    (u32::MAX, ("EnvVarSource", "fileKeyRef")),
    (u32::MAX, ("Lifecycle", "stopSignal")),
    (u32::MAX, ("PodSpec", "hostnameOverride")),
    (u32::MAX, ("VolumeProjection", "clusterTrustBundle")),
    (u32::MAX, ("VolumeProjection", "podCertificate")),
];

/// The first can change, and the second has defaults that need rules of their own.
const COMPARED_APART: [(&str, &str); 2] = [("Container", "image"), ("ResourceRequirements", "requests")];

type Ignored<'i> = &'i [(&'i str, &'i str)];

pub(super) fn check(scope: &Scope) {
    let spec = scope.spec;
    annotations::update(scope.metadata.at("annotations"));
    let mut ignored = dropped_fields(scope);
    ignored.extend(COMPARED_APART);
    let is_gated = spec.at("schedulingGates").old().is_some_and(|gates| !gates.is_zero());
    for (name, field) in in_either(spec) {
        match name {
            "activeDeadlineSeconds" => deadline(field),
            "affinity" if is_gated => scheduling_update::affinity(field, &ignored),
            "containers" | "initContainers" => containers(field, name == "initContainers", scope, &ignored),
            "nodeSelector" if is_gated => scheduling_update::node_selector(field),
            "resources" if field.since(34) => resources(field, &ignored, false),
            "schedulingGates" => scheduling_update::gates(field),
            "serviceAccount" | "serviceAccountName" => {}
            "terminationGracePeriodSeconds" if is_shortest_grace(field) => {}
            "tolerations" => scheduling_update::tolerations(field),
            _ => fixed(field, &ignored),
        }
    }
    service_account(spec);
}

pub(super) fn dropped_fields(scope: &Scope) -> Vec<(&'static str, &'static str)> {
    let dropped = DROPPED_BEFORE.iter().filter(|(minor, _)| !scope.spec.since(*minor));
    let mut fields: Vec<_> = dropped.map(|(_, field)| *field).collect();
    if has_dropped_volumes(scope) {
        fields.extend([("PodSpec", "volumes"), ("Container", "volumeMounts")]);
    }
    fields
}

pub(super) fn fixed(field: Field, ignored: Ignored) {
    if field.changed_except(ignored) {
        refuse(field);
    }
}

fn refuse(field: Field) {
    field
        .fail(Code::Immutable, "this field of a Pod cannot be changed")
        .help("delete the Pod and create it again");
}

/// The members of a struct or a map, be they in the new one or the old.
fn in_either(object: Field<'_>) -> impl Iterator<Item = (&str, Field<'_>)> {
    let names: BTreeSet<_> =
        object.old().into_iter().chain([object]).flat_map(Field::entries).map(|it| it.0).collect();
    names.into_iter().map(move |name| (name, object.key(name)))
}

/// Whether the manifest leaves out a field that the live Pod then keeps.
pub(super) fn is_left_alone(field: Field) -> bool {
    !field.is_set() && field.old_is_live()
}

/// For a field whose default depends on others: `new` and `old` are its values after defaults.
fn fixed_as<T: PartialEq>(field: Field, new: T, old: T) {
    if new != old && !is_left_alone(field) {
        refuse(field);
    }
}

fn deadline(deadline: Field) {
    let Some(old) = deadline.old().and_then(Field::integer) else { return };
    if deadline.integer().is_none_or(|new| new > old) && !is_left_alone(deadline) {
        deadline.fail(Code::Immutable, "a deadline can be shortened, but not extended or removed");
    }
}

/// The server takes a negative period for one second.
fn is_shortest_grace(seconds: Field) -> bool {
    [Some(seconds), seconds.old()].iter().all(|it| matches!(it.and_then(Field::integer), Some(..0 | 1)))
}

/// The server keeps the name in two fields, so one that is left out comes back from the other.
fn service_account(spec: Field) {
    let name = spec.at("serviceAccountName").filled();
    let Some(old) = spec.old().filter(|_| name.is_set()) else { return };
    let old_name = old.at("serviceAccountName").filled().given_text();
    fixed_as(name, name.text(), old_name.unwrap_or(old.at("serviceAccount").text_or("default")));
}

fn containers(containers: Field, is_init: bool, scope: &Scope, ignored: Ignored) {
    let names = |list: Field<'_>| list.items().map(|it| it.at("name").text().to_owned()).collect::<Vec<_>>();
    if containers.old().map(names) != Some(names(containers)) {
        return fixed(containers, ignored);
    }
    for container in containers.items() {
        let Some(old) = container.old() else { continue };
        for (name, field) in in_either(container) {
            match name {
                "imagePullPolicy" => pull_policy(container, old),
                "resources" => resources(field, ignored, true),
                "resizePolicy" if field.since(33) && !field.changed() => {
                    fixed_as(field, field.len(), old.at("resizePolicy").len());
                }
                "restartPolicy" => {
                    fixed_as(field, is_init && is_sidecar(container), is_init && is_sidecar(old))
                }
                "securityContext" if spells_out_annotation(container, scope) => {}
                "ports" if !field.changed() => host_ports(field, scope),
                _ => fixed(field, ignored),
            }
        }
    }
}

/// Then the manifest's volumes and mounts do not line up with those of the Pod.
fn has_dropped_volumes(scope: &Scope) -> bool {
    !scope.dropped_volumes.is_empty()
        || scope.spec.at("volumes").old().is_some_and(|old| old.items().any(is_image))
}

/// The server has made a field of the annotation, which the old manifest does not show.
fn spells_out_annotation(container: Field, scope: &Scope) -> bool {
    let key = format!("{CONTAINER_APP_ARMOR}{}", container.at("name").text());
    container.at("securityContext.appArmorProfile").changed()
        && scope.metadata.at("annotations").key(&key).is_set()
}

fn pull_policy(container: Field, old: Field) {
    fixed_as(container.at("imagePullPolicy"), pull_policy_of(container), pull_policy_of(old));
}

pub(super) fn pull_policy_of(container: Field<'_>) -> &str {
    let image = container.at("image").text();
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    let is_latest = tag.map_or(digest.is_empty(), |tag| tag == "latest");
    container.at("imagePullPolicy").text_or(if is_latest { "Always" } else { "IfNotPresent" })
}

fn host_ports(ports: Field, scope: &Scope) {
    let number = |port| ports::host_port(port, ports::takes_all_ports(scope));
    // A live list may have the ports of other writers in it.
    if ports.old().is_some_and(|old| old.len() == ports.len()) {
        ports
            .items()
            .for_each(|port| fixed_as(port.at("hostPort"), number(port), port.old().and_then(number)));
    }
}

/// A container's request defaults to its limit. That of a whole Pod with limits may come from its containers.
fn resources(resources: Field, ignored: Ignored, is_of_container: bool) {
    let Some(old) = resources.old().filter(|_| !resources.changed_except(ignored)) else {
        return refuse(resources);
    };
    let is_known = is_of_container || old.at("limits").is_zero();
    for (name, request) in in_either(resources.at("requests")) {
        let given = |resources: Field| amount_in(resources.at("requests"), name);
        let amount = |resources: Field| given(resources).or_else(|| amount_in(resources.at("limits"), name));
        if is_known || (given(resources).is_some() && given(old).is_some()) {
            fixed_as(request, amount(resources), amount(old));
        }
    }
}
