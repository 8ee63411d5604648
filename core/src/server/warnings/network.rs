//! Services, endpoints, Ingresses, NetworkPolicies, and the address ranges of Nodes.

use super::addresses;
use crate::object::{Read, is_zero};
use crate::server::Gate;
use crate::server::annotation_keys::INGRESS_CLASS;
use crate::server::field::Field;

/// As `GetWarningsForService`.
pub(super) fn service(service: Field) {
    if let Some(annotation) = service.annotation("service.kubernetes.io/topology-aware-hints") {
        annotation
            .warn_at_key("this annotation is deprecated")
            .help("use `service.kubernetes.io/topology-mode`");
    }
    let spec = service.at("spec");
    match spec.value.key("clusterIPs").items() {
        [] => spec.given("clusterIP").into_iter().for_each(addresses::service_address),
        _ => spec.each("clusterIPs").for_each(addresses::service_address),
    }
    spec.each("externalIPs").chain(spec.given("loadBalancerIP")).for_each(addresses::service_address);
    spec.each("loadBalancerSourceRanges").for_each(addresses::service_range);
    ignored_fields(spec);
    if !is_zero(spec.value.key("externalIPs")) && spec.enabled(Gate::ExternalIpsDeprecated) {
        spec.at("externalIPs")
            .warn_at_key("this field is deprecated, and some clusters ignore it")
            .help("use a Service of the type `LoadBalancer` or `NodePort`, or a Gateway");
    }
    if spec.value.key("trafficDistribution") == "PreferClose" && spec.enabled(Gate::PreferCloseDeprecated) {
        spec.at("trafficDistribution").warn("`PreferClose` is deprecated").help("use `PreferSameZone`");
    }
}

fn ignored_fields(spec: Field) {
    let ignored = |name: &'static str, place: &str| {
        if !is_zero(spec.value.key(name)) {
            spec.at(name).warn_at_key(format!("this field has no effect {place}"));
        }
    };
    let is_alias = spec.value.key("type") == "ExternalName";
    // An update that leaves out the address keeps the old one.
    let address =
        [spec].into_iter().chain(spec.old()).map(|it| it.value.key("clusterIP")).find(|it| !is_zero(it));
    if address.is_some_and(|it| it == "None") && !is_alias && spec.enabled(Gate::HeadlessServiceFieldsWarned)
    {
        ignored("loadBalancerIP", "on a headless Service");
        ignored("externalIPs", "on a headless Service");
        if spec.value.key("sessionAffinity") != "None" {
            ignored("sessionAffinity", "on a headless Service");
        }
    }
    match is_alias {
        true => ignored("externalIPs", "with the type `ExternalName`"),
        false => ignored("externalName", "unless the type is `ExternalName`"),
    }
}

/// As `endpointsWarnings`, which trusts the controller.
pub(super) fn endpoints(endpoints: Field) {
    if endpoints.value.at("metadata.labels").key("endpoints.kubernetes.io/managed-by")
        != "endpoint-controller"
    {
        for subset in endpoints.each("subsets") {
            let all = subset.each("addresses").chain(subset.each("notReadyAddresses"));
            all.for_each(|address| addresses::address(address.at("ip")));
        }
    }
}

/// As `warnOnDeprecatedAddressType` and `warnOnBadIPs`, which trusts the controllers.
pub(super) fn endpoint_slice(slice: Field) {
    let manager = slice.value.at("metadata.labels").key("endpointslice.kubernetes.io/managed-by").text();
    if slice.value.key("addressType") == "FQDN" && slice.old().is_none() {
        slice.at("addressType").warn("`FQDN` is deprecated").help("use `IPv4` or `IPv6`");
    }
    if !matches!(manager, "endpointslice-controller.k8s.io" | "endpointslicemirroring-controller.k8s.io") {
        slice.each("endpoints").flat_map(|endpoint| endpoint.each("addresses")).for_each(addresses::address);
    }
}

pub(super) fn ingress(ingress: Field) {
    if let Some(annotation) = ingress.annotation(INGRESS_CLASS)
        && ingress.old().is_none()
        && ingress.value.at("spec.ingressClassName").is_null()
    {
        annotation.warn_at_key("this annotation is deprecated").help("use the field `spec.ingressClassName`");
    }
}

/// As `networkPolicyWarnings`.
pub(super) fn policy(policy: Field) {
    let sources = policy.each("spec.ingress").flat_map(|rule| rule.each("from"));
    for peer in sources.chain(policy.each("spec.egress").flat_map(|rule| rule.each("to"))) {
        peer.given("ipBlock.cidr").into_iter().chain(peer.each("ipBlock.except")).for_each(addresses::range);
    }
}

/// As `nodeWarnings`. `configSource` is dropped before that sees it.
pub(super) fn node(node: Field) {
    let spec = node.at("spec");
    if !spec.at("externalID").is_zero() {
        spec.at("externalID").warn_at_key("this field is deprecated, and nothing reads it");
    }
    let (first, all) = (spec.at("podCIDR"), spec.at("podCIDRs"));
    match first.is_zero() || first.value == all.item(0).value {
        true => all.items().for_each(addresses::range),
        false => addresses::range(first),
    }
}
