//! The addresses and node ports of Services.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::call::Call;
use super::refusal::{Cause, Outcome, Refusal};
use super::store::{Key, Store};
use crate::object::{Edit, Read};
use crate::server::service::{complete, has_address, has_node_ports};

pub(super) fn allocate(
    store: &mut Store,
    call: &Call,
    live: Option<&Value>,
    service: &mut Value,
) -> Outcome<()> {
    if !has_address(service) || live.is_some_and(|live| live["spec"] == service["spec"]) {
        return Ok(());
    }
    let (name, uid) = (service.name().to_owned(), service.at("metadata.uid").text().to_owned());
    let refusal = |field, words| Refusal::invalid(&call.resource, &name, &[Cause::invalid(field, words)]);
    service.fill("spec.clusterIP", service.at("spec.clusterIPs").items().first().cloned());
    // Without a wish, an address is new by its serial, and no other Service has to be looked at.
    let needs_others = has_node_ports(service) || !matches!(service.at("spec.clusterIP").text(), "" | "None");
    let serial = u32::try_from(store.next_serial() % (1 << 20)).unwrap_or_default();
    let all = store.within(Key::first_of("services")).take_while(|_| needs_others);
    let others: Vec<_> =
        all.map(|(_, other)| other).filter(|other| other.at("metadata.uid").text() != uid).collect();

    service.fill("spec.clusterIP", Ipv4Addr::from(0x0A60_0000 + serial).to_string());
    let address = service.at("spec.clusterIP").text().to_owned();
    if address != "None" && others.iter().any(|other| other.at("spec.clusterIP").text() == address) {
        return Err(refusal("spec.clusterIPs", "the address is already allocated"));
    }
    service.fill("spec.clusterIPs", json!([address]));
    service.fill("spec.ipFamilies", json!(["IPv4"]));
    complete(service);

    let mut taken: BTreeSet<_> = others.into_iter().flat_map(node_ports).collect();
    if node_ports(service).any(|port| taken.contains(&port)) {
        return Err(refusal("spec.ports", "a node port is already allocated"));
    }
    taken.extend(node_ports(service));
    let mut free = (30_000..32_768).filter(|port| !taken.contains(port));
    let wants_ports = has_node_ports(service) && service.at("spec.allocateLoadBalancerNodePorts") != false;
    for port in service.items_mut("spec.ports").filter(|port| wants_ports && port["nodePort"].is_null()) {
        port.set("nodePort", free.next().ok_or_else(|| Refusal::new(500, "no node port is free"))?);
    }
    Ok(())
}

fn node_ports(service: &Value) -> impl Iterator<Item = u64> {
    service.at("spec.ports").items().iter().filter_map(|port| port["nodePort"].as_u64())
}
