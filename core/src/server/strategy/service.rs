//! What a Service takes over and is given. As `patchAllocatedValues`, `dropTypeDependentFields` and `initIPFamilies`.

use serde_json::Value;

use crate::object::{Edit, Read, is_zero};

const ADDRESS_FIELDS: [&str; 4] =
    ["spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"];

/// Keeps what was allocated, and drops what a new type has no use for.
pub(super) fn carry_over(live: &Value, service: &mut Value) {
    let (has_address, has_node_ports) = (has_address(service), has_node_ports(service));
    let drop_unchanged = |service: &mut Value, path| {
        if service.at(path) == live.at(path) {
            service.set(path, Value::Null);
        }
    };
    for path in ADDRESS_FIELDS {
        if has_address { service.fill(path, live.at(path).clone()) } else { drop_unchanged(service, path) }
    }
    if !has_node_ports && service.at("spec.externalIPs").items().is_empty() {
        drop_unchanged(service, "spec.externalTrafficPolicy");
    }
    if service.at("spec.type").text() != "LoadBalancer" {
        drop_unchanged(service, "spec.allocateLoadBalancerNodePorts");
    }
    for port in service.items_mut("spec.ports") {
        let old = live.at("spec.ports").items().iter().find(|old| old["name"] == port["name"]);
        let old = old.map_or(Value::Null, |old| old["nodePort"].clone());
        if has_node_ports {
            port.fill("nodePort", old);
        } else if port["nodePort"] == old {
            port.set("nodePort", Value::Null);
        }
    }
}

/// Adds what follows from the manifest, whichever addresses the cluster has.
pub(crate) fn complete(service: &mut Value) {
    if !has_address(service) {
        return service.remove("spec", "internalTrafficPolicy");
    }
    if let Some(address) = service.at("spec.clusterIP").as_str().map(str::to_owned) {
        service.fill("spec.clusterIPs", vec![address]);
    }
    // With no address and no selector, a Service is not bound to the cluster's families.
    let has_any_family = service.at("spec.clusterIP") == "None" && service.at("spec.selector").is_null();
    service.fill("spec.ipFamilyPolicy", if has_any_family { "RequireDualStack" } else { "SingleStack" });
    if let [only] = service.at("spec.ipFamilies").items()
        && has_any_family
        && service.at("spec.ipFamilyPolicy") != "SingleStack"
    {
        let families = vec![only.clone(), if only == "IPv4" { "IPv6" } else { "IPv4" }.into()];
        service.set("spec.ipFamilies", families);
    }
}

/// The names of the fields that the Service lacks, and that a server would allocate values for.
pub(crate) fn unallocated_fields(service: &Value) -> Vec<&'static str> {
    let spec = service.key("spec");
    let lacks = |name: &str| is_zero(spec.key(name));
    let gets_node_ports = has_node_ports(service) && spec.key("allocateLoadBalancerNodePorts") != false;
    let has_health_check = spec.key("type") == "LoadBalancer" && spec.key("externalTrafficPolicy") == "Local";
    let addresses =
        ["clusterIP", "clusterIPs", "ipFamilies"].map(|name| (name, has_address(service) && lacks(name)));
    let ports = [
        (
            "nodePort",
            gets_node_ports && spec.key("ports").items().iter().any(|port| is_zero(port.key("nodePort"))),
        ),
        ("healthCheckNodePort", has_health_check && lacks("healthCheckNodePort")),
    ];
    addresses.into_iter().chain(ports).filter(|(_, is_due)| *is_due).map(|(name, _)| name).collect()
}

pub(crate) fn has_address(service: &Value) -> bool {
    service.at("spec.type").text() != "ExternalName"
}

pub(crate) fn has_node_ports(service: &Value) -> bool {
    matches!(service.at("spec.type").text(), "LoadBalancer" | "NodePort")
}
