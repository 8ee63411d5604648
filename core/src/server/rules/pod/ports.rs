//! The ports of containers.
//! As `validateContainerPorts`, `checkHostPortConflicts` and `validatePodHostNetworkDeps`.

use std::collections::HashSet;

use super::scope::Scope;
use crate::diagnostic::Code;
use crate::format::{PORT_NAME, PORT_NUMBERS, PROTOCOLS};
use crate::server::field::Field;

pub(super) fn check(ports: Field) {
    for port in ports.items() {
        port.at("name").filled().format(PORT_NAME);
        port.at("containerPort").required().within(PORT_NUMBERS);
        port.at("hostPort").filled().within(PORT_NUMBERS);
        port.at("protocol").filled().one_of(PROTOCOLS);
    }
    if ports.len() > 1 {
        ports.unique_by("name");
    }
}

/// Containers that run at once cannot share a port of the host.
pub(super) fn on_host<'a>(containers: impl Iterator<Item = Field<'a>>, scope: &Scope) {
    let takes_all_ports = takes_all_ports(scope);
    let mut taken = HashSet::new();
    for port in containers.flat_map(|container| container.at("ports").items()) {
        let Some(number) = host_port(port, takes_all_ports) else { continue };
        if !taken.insert((number, port.at("protocol").filled().or_default().text(), port.at("hostIP").text()))
        {
            port.at("hostPort").fail(Code::DuplicateValue, "this port of the host is used more than once");
        }
    }
}

pub(super) fn of_host_network(container: Field) {
    for port in container.at("ports").items() {
        let on_host = port.at("hostPort").filled();
        if on_host.is_set() && on_host.integer() != port.at("containerPort").integer() {
            on_host.expected(Code::InvalidValue, "the same as `containerPort` when `hostNetwork` is true");
        }
    }
}

/// Whether `hostPort` defaults to `containerPort`.
pub(super) fn takes_all_ports(scope: &Scope) -> bool {
    scope.is_pod && scope.spec.at("hostNetwork").is_true()
}

pub(super) fn host_port(port: Field, takes_all_ports: bool) -> Option<i64> {
    let number = |name| port.at(name).filled().integer();
    number("hostPort").or_else(|| takes_all_ports.then(|| number("containerPort"))?)
}
