//! What an update can change in a Pod. As `ValidatePodUpdate`.

use std::collections::BTreeSet;

use super::scope::{Scope, is_dropped_image};
use super::{annotations, container_update, probes, scheduling_update};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::strategy::GATED_POD_FIELDS;

/// The first can change, and the second has defaults that need rules of their own.
const COMPARED_APART: [(&str, &str); 2] = [("Container", "image"), ("ResourceRequirements", "requests")];

pub(super) type Ignored<'i> = &'i [(&'i str, &'i str)];

pub(super) fn check(scope: &Scope) {
    let spec = scope.spec;
    annotations::update(scope);
    let mut ignored = dropped_fields(scope);
    ignored.extend(COMPARED_APART);
    keeps_volumes(scope);
    let is_gated = spec.at("schedulingGates").old().is_some_and(|gates| !gates.is_zero());
    for (name, field) in in_either(spec) {
        match name {
            "activeDeadlineSeconds" => deadline(field),
            "affinity" if is_gated => scheduling_update::affinity(field, &ignored),
            "containers" | "initContainers" => {
                container_update::check(field, name == "initContainers", scope, &ignored)
            }
            "nodeSelector" if is_gated => scheduling_update::node_selector(field),
            "resources" if field.enabled(Gate::PodLevelResources) => {
                container_update::resources(field, &ignored, false)
            }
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
    let dropped = GATED_POD_FIELDS.iter().filter(|(gate, _)| !scope.spec.enabled(*gate));
    let mut fields: Vec<_> = dropped.map(|(_, field)| *field).collect();
    if has_dropped_volumes(scope) {
        fields.extend([("PodSpec", "volumes"), ("Container", "volumeMounts")]);
    }
    let mut containers = scope.containers().flat_map(|it| [Some(it), it.old()]).flatten();
    if containers.any(|container| probes::is_dropped(container.at("lifecycle"))) {
        fields.push(("Container", "lifecycle"));
    }
    fields
}

pub(super) fn fixed(field: Field, ignored: Ignored) {
    if field.changed_except(ignored) {
        refuse(field);
    }
}

pub(super) fn refuse(field: Field) {
    field
        .fail(Code::Immutable, "this field of a Pod cannot be changed")
        .help("delete the Pod and create it again");
}

/// The members of a struct or a map, be they in the new one or the old.
pub(super) fn in_either(object: Field<'_>) -> impl Iterator<Item = (&str, Field<'_>)> {
    let names: BTreeSet<_> =
        object.old().into_iter().chain([object]).flat_map(Field::entries).map(|it| it.0).collect();
    names.into_iter().map(move |name| (name, object.key(name)))
}

/// Whether the manifest leaves out a field that the live Pod then keeps.
pub(super) fn is_left_alone(field: Field) -> bool {
    !field.is_set() && field.old_is_live()
}

/// For a field whose default depends on others: `new` and `old` are its values after defaults.
pub(super) fn fixed_as<T: PartialEq>(field: Field, new: T, old: T) {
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
    [Some(seconds), seconds.old()].iter().all(|it| matches!(it.and_then(Field::integer), Some(..=-1 | 1)))
}

/// The server keeps the name in two fields, so one that is left out comes back from the other.
fn service_account(spec: Field) {
    let name = spec.at("serviceAccountName").filled();
    let Some(old) = spec.old().filter(|_| name.is_set()) else { return };
    let old_name =
        ["serviceAccountName", "serviceAccount"].into_iter().find_map(|it| old.at(it).filled().given_text());
    fixed_as(name, name.text(), old_name.unwrap_or("default"));
}

/// Then the manifest's volumes and mounts do not line up with those of the Pod.
fn has_dropped_volumes(scope: &Scope) -> bool {
    !scope.dropped_volumes.is_empty()
        || scope.spec.at("volumes").old().is_some_and(|old| old.items().any(is_dropped_image))
}

/// To turn a volume into an image volume is to remove it.
fn keeps_volumes(scope: &Scope) {
    let volumes = scope.spec.at("volumes");
    let mut old =
        volumes.old().into_iter().flat_map(Field::items).filter(|volume| !is_dropped_image(*volume));
    if old.any(|volume| scope.dropped_volumes.contains(volume.at("name").text())) {
        refuse(volumes);
    }
}
