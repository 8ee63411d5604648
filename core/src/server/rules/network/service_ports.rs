//! The ports of a Service. As `validateServicePort` and `initNodePorts`.

use std::collections::{HashMap, HashSet};

use super::service::{has_health_check, has_node_ports, type_of};
use super::{endpoints, service_ips};
use crate::diagnostic::{Code, Diagnostic};
use crate::format::{PORT_NAME, PORT_NUMBERS};
use crate::server::field::Field;

pub(super) fn check(spec: Field) {
    let ports = spec.at("ports");
    if type_of(spec) != "ExternalName" && !service_ips::is_headless(spec) {
        ports.required();
    }
    endpoints::ports(ports);
    ports.unique_by("name");
    for port in ports.items() {
        port.at("targetPort").filled().within(PORT_NUMBERS).format(PORT_NAME);
    }
    for port in repeats(ports, "port") {
        port.at("port").fail(Code::DuplicateValue, "an earlier item has the same `port` and `protocol`");
    }
    node_ports(spec);
}

fn node_ports(spec: Field) {
    let ports = spec.at("ports");
    if type_of(spec) == "ClusterIP" {
        // An update to this type may leave node ports as they were, and the server clears them.
        let old: HashSet<_> = ports.old().into_iter().flat_map(numbers).map(|(_, number)| number).collect();
        for (port, _) in numbers(ports).filter(|(_, number)| !old.contains(number)) {
            port.at("nodePort").forbidden("when `type` is `ClusterIP`");
        }
        return;
    }
    let mut repeated = repeats(ports, "nodePort").peekable();
    if has_node_ports(spec) && repeated.peek().is_none() {
        allocation(spec);
    }
    for port in repeated {
        let message = "an earlier item has the same `nodePort` and `protocol`";
        port.at("nodePort").fail(Code::DuplicateValue, message);
    }
}

/// What no cluster can hand out, whichever node ports it has free.
fn allocation(spec: Field) {
    let mut owners = HashMap::new();
    for (port, number) in numbers(spec.at("ports")) {
        let (owner, node_port) = (port.at("port").integer(), port.at("nodePort"));
        // In a new Service, only the protocols of one `port` can share a node port.
        if *owners.entry(number).or_insert(owner) != owner && spec.old().is_none() {
            node_port.fail(Code::DuplicateValue, "an item with another `port` has this node port");
        }
        if !PORT_NUMBERS.contains(&number) {
            let message = "a dry run takes this node port, but no cluster has it";
            node_port
                .report(Diagnostic::warning(Code::OutOfRange, message))
                .help("most clusters have the node ports from 30000 to 32767");
        }
    }
    let health = spec.at("healthCheckNodePort");
    if has_health_check(spec) && health.integer().is_some_and(|number| owners.contains_key(&number)) {
        health.fail(Code::DuplicateValue, "an item of `ports` has this node port");
    }
}

/// The items that ask for a node port, with its number.
fn numbers(ports: Field<'_>) -> impl Iterator<Item = (Field<'_>, i64)> {
    ports.items().filter_map(|port| Some((port, port.at("nodePort").filled().integer()?)))
}

/// The items with the same protocol, and the same number in the field `name`, as an earlier one.
fn repeats<'a>(ports: Field<'a>, name: &'static str) -> impl Iterator<Item = Field<'a>> {
    let mut seen = HashSet::new();
    ports.items().filter(move |port| {
        let number = port.at(name).filled().integer();
        number.is_some() && !seen.insert((number, port.at("protocol").filled().or_default().text()))
    })
}
