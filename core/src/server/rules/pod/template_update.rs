//! Whether an update changes a template, for the kinds in which it must not. As `validatePodTemplateUpdate`.

use super::container_update::pull_policy_of;
use super::scope::{Scope, is_sidecar};
use super::update::{dropped_fields, is_left_alone};
use crate::server::Gate;
use crate::server::field::Field;

/// A Pod has defaults for these, but a template has none.
const WITHOUT_DEFAULT: [&str; 3] = ["enableServiceLinks", "preemptionPolicy", "priority"];

/// The server drops these where a feature that is off would be their only use.
const LIFECYCLE: (&str, &str) = ("Container", "lifecycle");
const RESTART_POLICY: (&str, &str) = ("Container", "restartPolicy");

/// Blind to some fields, each given as a struct's name and the field's name.
pub(in crate::server::rules) fn template_changed(template: Field, ignored: &[(&str, &str)]) -> bool {
    let scope = Scope::of(template);
    let mut all_ignored = dropped_fields(&scope);
    all_ignored.extend(ignored.iter().chain([&LIFECYCLE]));
    all_ignored.extend((!template.enabled(Gate::ContainerRestartRules)).then_some(RESTART_POLICY));
    let spec = scope.spec;
    template.changed_except(&all_ignored)
        || WITHOUT_DEFAULT.into_iter().any(|name| differs(spec.at(name), |field| field.value))
        || account_changed(spec)
        || ["containers", "initContainers"]
            .into_iter()
            .flat_map(|list| same_named(spec.at(list)))
            .any(container_changed)
        || same_named(spec.at("initContainers"))
            .any(|container| !is_left_alone(container.at("restartPolicy")) && differs(container, is_sidecar))
}

fn differs<'a, T: PartialEq>(field: Field<'a>, read: impl Fn(Field<'a>) -> T) -> bool {
    !is_left_alone(field) && field.old().is_some_and(|old| read(old) != read(field))
}

/// The server keeps the name in two fields, so one that is left out comes back from the other.
fn account_changed(spec: Field) -> bool {
    let names = |spec| ["serviceAccountName", "serviceAccount"].map(|name| Field::at(spec, name).text());
    match (names(spec), spec.old().map(names)) {
        (["", alias], Some(["", old])) => !alias.is_empty() && old.is_empty(),
        (["", _], _) | (_, None) => false,
        ([name, _], Some(["", old] | [old, _])) => name != old,
    }
}

fn container_changed(container: Field) -> bool {
    let (ports, resize) = (container.at("ports"), container.at("resizePolicy"));
    (!is_left_alone(container.at("imagePullPolicy")) && differs(container, pull_policy_of))
        || ["lifecycle.postStart", "lifecycle.preStop"].into_iter().any(|hook| container.at(hook).changed())
        || (resize.enabled(Gate::InPlacePodVerticalScaling) && differs(resize, Field::len))
        || (!differs(ports, Field::len)
            && ports.items().any(|port| differs(port.at("hostPort"), |port| port.filled().integer())))
}

/// A live list may have the items of other writers in it.
fn same_named(list: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    list.items().filter(|item| !item.at("name").changed())
}
