//! What an update can change in a Pod's containers: their images, and the spelling of defaults.
//! As `ValidateContainerUpdates` and `ValidatePodUpdate`.

use super::ports;
use super::profiles::disagreement;
use super::resources::amount_in;
use super::scope::{Scope, is_sidecar};
use super::update::{Ignored, fixed, fixed_as, in_either, refuse};
use crate::server::annotation_keys::CONTAINER_APP_ARMOR;
use crate::server::field::Field;
use crate::server::{Gate, defaults};

pub(super) fn check(containers: Field, is_init: bool, scope: &Scope, ignored: Ignored) {
    let names = |list: Field<'_>| list.items().map(|it| it.at("name").text().to_owned()).collect::<Vec<_>>();
    if containers.old().map(names) != Some(names(containers)) {
        return fixed(containers, ignored);
    }
    for container in containers.items() {
        let Some(old) = container.old() else { continue };
        for (name, field) in in_either(container) {
            match name {
                "imagePullPolicy" => fixed_as(field, pull_policy_of(container), pull_policy_of(old)),
                "resources" => resources(field, ignored, true),
                "resizePolicy" if field.enabled(Gate::InPlacePodVerticalScaling) && !field.changed() => {
                    fixed_as(field, field.len(), old.at("resizePolicy").len());
                }
                "restartPolicy" if !field.enabled(Gate::ContainerRestartRules) => {
                    fixed_as(field, is_init && is_sidecar(container), is_init && is_sidecar(old))
                }
                "securityContext" if spells_out_annotation(container, scope) => {}
                "ports" if !field.changed() => host_ports(field, scope),
                _ => fixed(field, ignored),
            }
        }
    }
}

/// The server has made a field of the annotation, which the old manifest does not show.
fn spells_out_annotation(container: Field, scope: &Scope) -> bool {
    let key = format!("{CONTAINER_APP_ARMOR}{}", container.at("name").text());
    let (annotation, profile) =
        (scope.metadata.at("annotations").key(&key), container.at("securityContext.appArmorProfile"));
    annotation.is_set() && profile.changed() && disagreement(profile, annotation.text()).is_none()
}

pub(super) fn pull_policy_of(container: Field<'_>) -> &str {
    let given = container.at("imagePullPolicy").filled().given_text();
    given.unwrap_or_else(|| defaults::pull_policy(container.at("image").text()))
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
pub(super) fn resources(resources: Field, ignored: Ignored, is_of_container: bool) {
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
