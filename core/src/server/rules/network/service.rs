//! Services: what each type takes. As `validateService` and `ValidateServiceUpdate`.

use serde_json::Value;

use super::{address, service_ips, service_ports, strict};
use crate::diagnostic::Code;
use crate::format::{
    CIDR, DNS_SUBDOMAIN, Format, PORT_NUMBERS, QUALIFIED_NAME, is_dns_subdomain, parse_cidr,
};
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::metadata;

const TYPES: &[&str] = &["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"];
const TRAFFIC_POLICIES: &[&str] = &["Cluster", "Local"];
const SECONDS_IN_A_DAY: i64 = 86_400;
const UNLESS_BALANCED: &str = "unless `type` is `LoadBalancer`";

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";

const EXTERNAL_NAME: Format =
    Format { accepts: |text| is_dns_subdomain(text.strip_suffix('.').unwrap_or(text)), ..DNS_SUBDOMAIN };

const PADDED_CIDR: Format = Format { accepts: |text| parse_cidr(text.trim()).is_some(), ..CIDR };

const CIDR_LIST: Format = Format {
    name: "ranges of IP addresses with commas between them",
    accepts: |text| text.trim().is_empty() || text.split(',').all(PADDED_CIDR.accepts),
    ..CIDR
};

pub(super) fn check(service: Field) {
    let (spec, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    metadata::labels(spec.at("selector"));
    for ip in spec.at("externalIPs").items() {
        address::reachable(ip);
    }
    session_affinity(spec);
    topology(spec, annotations);
    service_ports::check(spec);

    // What follows depends on the type, so a misspelt one would only cause more findings.
    if spec.at("type").filled().one_of(TYPES).text() != spec.at("type").text() {
        return;
    }
    if type_of(spec) == "ExternalName" {
        spec.at("externalName").required().format(EXTERNAL_NAME);
    }
    service_ips::check(spec);
    external_traffic(spec);
    load_balancer(spec);
    source_ranges(spec, annotations);
}

pub(super) fn type_of(spec: Field<'_>) -> &str {
    spec.at("type").filled().or_default().text()
}

/// Refuses a field that the type has no use for. An update that changes the type may leave it as it was,
/// which was `default` if the old object does not say; then the server clears it.
pub(super) fn unused(field: Field, default: Value, when: &str) {
    let old = field.old().map(|old| if old.is_set() { old.value } else { &default });
    if old != Some(field.value) {
        field.forbidden(when);
    }
}

fn session_affinity(spec: Field) {
    if spec.at("sessionAffinity").filled().one_of(&["ClientIP", "None"]).text() == "ClientIP" {
        spec.at("sessionAffinityConfig.clientIP.timeoutSeconds").within(1..=SECONDS_IN_A_DAY);
    }
}

fn topology(spec: Field, annotations: Field) {
    spec.at("internalTrafficPolicy").one_of(TRAFFIC_POLICIES);
    if spec.enabled(Gate::PreferSameTrafficDistribution) {
        spec.at("trafficDistribution").one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]);
    } else if spec.enabled(Gate::ServiceTrafficDistribution) {
        spec.at("trafficDistribution").one_of(&["PreferClose"]);
    }
    let (mode, hints) = (annotations.key(TOPOLOGY_MODE), annotations.key(TOPOLOGY_HINTS));
    if has(annotations, TOPOLOGY_MODE) && has(annotations, TOPOLOGY_HINTS) && mode.text() != hints.text() {
        mode.expected(Code::InvalidValue, &format!("the same value as in `{TOPOLOGY_HINTS}`"));
    }
}

fn external_traffic(spec: Field) {
    let policy = spec.at("externalTrafficPolicy").filled();
    if is_external(spec) {
        policy.one_of(TRAFFIC_POLICIES);
    } else {
        let default = spec.old().is_some_and(is_external).then_some("Cluster");
        unused(policy, default.into(), "unless the Service has node ports, a load balancer or external IPs");
    }

    let port = spec.at("healthCheckNodePort").filled();
    if !has_health_check(spec) {
        let when = "unless `type` is `LoadBalancer` and `externalTrafficPolicy` is `Local`";
        unused(port, Value::Null, when);
    } else if port.within(PORT_NUMBERS).is_set() && port.old().is_some_and(|old| !old.is_zero()) {
        port.immutable();
    }
}

fn load_balancer(spec: Field) {
    let class = spec.at("loadBalancerClass");
    let was_balanced = spec.old().is_some_and(is_balanced);
    if is_balanced(spec) {
        class.format(QUALIFIED_NAME);
        if was_balanced {
            class.immutable();
        }
    } else {
        unused(class, Value::Null, UNLESS_BALANCED);
        let default = was_balanced.then_some(true);
        unused(spec.at("allocateLoadBalancerNodePorts"), default.into(), UNLESS_BALANCED);
    }
}

/// The annotation counts only where the field is empty.
fn source_ranges(spec: Field, annotations: Field) {
    let ranges = spec.at("loadBalancerSourceRanges").filled();
    if ranges.is_set() && is_balanced(spec) {
        for range in ranges.items() {
            strict::unless_stored(range.format(PADDED_CIDR), strict::RANGE);
        }
    } else if ranges.is_set() {
        ranges.forbidden(UNLESS_BALANCED);
    } else if is_balanced(spec) {
        strict::unless_stored(annotations.key(SOURCE_RANGES).format(CIDR_LIST), strict::RANGES);
    } else if has(annotations, SOURCE_RANGES) {
        let message = format!("this annotation must not be set {UNLESS_BALANCED}");
        annotations.key(SOURCE_RANGES).fail_key(Code::Forbidden, message);
    }
}

fn has(annotations: Field, key: &str) -> bool {
    annotations.value.get(key).is_some()
}

fn is_balanced(spec: Field) -> bool {
    type_of(spec) == "LoadBalancer"
}

fn is_external(spec: Field) -> bool {
    has_node_ports(spec) || (type_of(spec) == "ClusterIP" && !spec.at("externalIPs").is_zero())
}

pub(super) fn has_node_ports(spec: Field) -> bool {
    matches!(type_of(spec), "LoadBalancer" | "NodePort")
}

pub(super) fn has_health_check(spec: Field) -> bool {
    is_balanced(spec) && spec.at("externalTrafficPolicy").text() == "Local"
}
