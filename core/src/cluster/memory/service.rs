//! The addresses and node ports of Services.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::call::Call;
use super::json::{at, fill, items, items_mut, set, text};
use super::refusal::{Cause, Outcome, Refusal};
use super::store::{Key, Store};

const ADDRESS_FIELDS: [&str; 4] =
    ["spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"];

/// Keeps what was allocated, and drops what a new type has no use for.
pub(super) fn carry_over(live: &Value, service: &mut Value) {
    let (has_address, has_node_ports) = (has_address(service), has_node_ports(service));
    let drop_unchanged = |service: &mut Value, path| {
        if at(service, path) == at(live, path) {
            set(service, path, Value::Null);
        }
    };
    for path in ADDRESS_FIELDS {
        if has_address { fill(service, path, at(live, path).clone()) } else { drop_unchanged(service, path) }
    }
    if !has_node_ports && items(service, "spec.externalIPs").is_empty() {
        drop_unchanged(service, "spec.externalTrafficPolicy");
    }
    if text(service, "spec.type") != "LoadBalancer" {
        drop_unchanged(service, "spec.allocateLoadBalancerNodePorts");
    }
    for port in items_mut(service, "spec.ports") {
        let old = items(live, "spec.ports").iter().find(|old| old["name"] == port["name"]);
        let old = old.map_or(Value::Null, |old| old["nodePort"].clone());
        if has_node_ports {
            fill(port, "nodePort", old);
        } else if port["nodePort"] == old {
            set(port, "nodePort", Value::Null);
        }
    }
}

pub(super) fn allocate(
    store: &mut Store,
    call: &Call,
    live: Option<&Value>,
    service: &mut Value,
) -> Outcome<()> {
    if !has_address(service) || live.is_some_and(|live| live["spec"] == service["spec"]) {
        return Ok(());
    }
    let (name, uid) = (text(service, "metadata.name").to_owned(), text(service, "metadata.uid").to_owned());
    let refusal = |field, words| Refusal::invalid(&call.resource, &name, &[Cause::invalid(field, words)]);
    fill(service, "spec.clusterIP", items(service, "spec.clusterIPs").first().cloned());
    // Without a wish, an address is new by its serial, and no other Service has to be looked at.
    let needs_others = has_node_ports(service) || !matches!(text(service, "spec.clusterIP"), "" | "None");
    let serial = u32::try_from(store.next_serial() % (1 << 20)).unwrap_or_default();
    let all = store.within(Key::first_of("services")).take_while(|_| needs_others);
    let others: Vec<_> =
        all.map(|(_, other)| other).filter(|other| text(other, "metadata.uid") != uid).collect();

    fill(service, "spec.clusterIP", Ipv4Addr::from(0x0A60_0000 + serial).to_string());
    let address = text(service, "spec.clusterIP").to_owned();
    if address != "None" && others.iter().any(|other| text(other, "spec.clusterIP") == address) {
        return Err(refusal("spec.clusterIPs", "the address is already allocated"));
    }
    fill(service, "spec.clusterIPs", json!([address]));
    fill(service, "spec.ipFamilies", json!(["IPv4"]));
    fill(service, "spec.ipFamilyPolicy", "SingleStack");

    let mut taken: BTreeSet<_> = others.into_iter().flat_map(node_ports).collect();
    if node_ports(service).any(|port| taken.contains(&port)) {
        return Err(refusal("spec.ports", "a node port is already allocated"));
    }
    taken.extend(node_ports(service));
    let mut free = (30_000..32_768).filter(|port| !taken.contains(port));
    let wants_ports = has_node_ports(service) && at(service, "spec.allocateLoadBalancerNodePorts") != false;
    for port in items_mut(service, "spec.ports").filter(|port| wants_ports && port["nodePort"].is_null()) {
        set(port, "nodePort", free.next().ok_or_else(|| Refusal::new(500, "no node port is free"))?);
    }
    Ok(())
}

fn node_ports(service: &Value) -> impl Iterator<Item = u64> {
    items(service, "spec.ports").iter().filter_map(|port| port["nodePort"].as_u64())
}

fn has_address(service: &Value) -> bool {
    text(service, "spec.type") != "ExternalName"
}

fn has_node_ports(service: &Value) -> bool {
    matches!(text(service, "spec.type"), "LoadBalancer" | "NodePort")
}
