//! Endpoints and EndpointSlices. As `ValidateEndpoints` and `ValidateEndpointSlice`.

use std::collections::HashSet;

use super::address::{CANONICAL_IP, in_family, reachable};
use crate::diagnostic::Code;
use crate::format::{
    DNS_LABEL, DNS_SUBDOMAIN, Format, LABEL_VALUE, PORT_NUMBERS, PROTOCOLS, QUALIFIED_NAME, is_dns_label,
};
use crate::server::Gate;
use crate::server::field::Field;

const MOST_ENDPOINTS: usize = 1000;
const MOST_ADDRESSES: usize = 100;
const MOST_PORTS: usize = 20_000;
const MOST_HINTS: usize = 8;

const FULL_DOMAIN: Format = Format {
    name: "a fully qualified domain name",
    rule: "join two or more DNS labels with `.`, as in `db.example.com`",
    accepts: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        name.len() <= 253 && name.contains('.') && name.split('.').all(is_dns_label)
    },
};

pub(super) fn check(endpoints: Field) {
    for subset in endpoints.at("subsets").items() {
        let lists = [subset.at("addresses"), subset.at("notReadyAddresses")];
        if lists.iter().all(|list| list.is_zero()) {
            subset.fail(Code::Required, "`addresses` or `notReadyAddresses` is required here");
        }
        for address in lists.into_iter().flat_map(Field::items) {
            reachable(address.at("ip").required());
            address.at("hostname").filled().format(DNS_LABEL);
            address.at("nodeName").format(DNS_SUBDOMAIN);
        }
        ports(subset.at("ports"));
    }
}

/// What the ports of Endpoints and of Services have in common.
pub(super) fn ports(ports: Field) {
    for port in ports.items() {
        if ports.len() > 1 && port.at("name").is_zero() {
            port.at("name").missing().help("where there are several ports, give each a name");
        }
        port.at("name").filled().format(DNS_LABEL);
        port.at("port").required().within(PORT_NUMBERS);
        port.at("protocol").filled().one_of(PROTOCOLS);
        port.at("appProtocol").format(QUALIFIED_NAME);
    }
}

pub(super) fn slice(slice: Field) {
    let address_type = slice.at("addressType").required().one_of(&["IPv4", "IPv6", "FQDN"]);
    if address_type.is_set() {
        address_type.immutable();
    }
    for endpoint in slice.at("endpoints").max_len(MOST_ENDPOINTS).items() {
        for address in endpoint.at("addresses").required().max_len(MOST_ADDRESSES).items() {
            slice_address(address, address_type.text());
        }
        endpoint.at("hostname").format(DNS_LABEL);
        endpoint.at("nodeName").format(DNS_SUBDOMAIN);
        hints(endpoint.at("hints"));
    }
    let ports = slice.at("ports").max_len(MOST_PORTS);
    unique_names(ports);
    for port in ports.items() {
        port.at("name").filled().format(DNS_LABEL);
        port.at("protocol").one_of(PROTOCOLS);
        port.at("appProtocol").format(QUALIFIED_NAME);
    }
}

fn slice_address(address: Field, address_type: &str) {
    match address_type {
        "FQDN" => drop(address.format(FULL_DOMAIN)),
        "IPv6" if address.enabled(Gate::CanonicalEndpointSliceIpv6) => {
            in_family(reachable(address), "IPv6").format(CANONICAL_IP);
        }
        "IPv4" | "IPv6" => drop(in_family(reachable(address), address_type)),
        _ => {}
    }
}

fn hints(hints: Field) {
    let zones = hints.at("forZones").max_len(MOST_HINTS);
    unique_names(zones);
    for zone in zones.items() {
        zone.at("name").format(LABEL_VALUE);
    }
    if hints.enabled(Gate::PreferSameTrafficDistribution) {
        let nodes = hints.at("forNodes").max_len(MOST_HINTS);
        nodes.unique_by("name");
        for node in nodes.items() {
            node.at("name").required().format(DNS_SUBDOMAIN);
        }
    }
}

/// Here, having no name counts as a name.
fn unique_names(list: Field) {
    let mut seen = HashSet::new();
    for name in list.items().map(|item| item.at("name")).filter(|name| !seen.insert(name.text())) {
        let message = match name.is_zero() {
            true => "only one item can be without a name".to_owned(),
            false => format!("{} is used more than once", name.named()),
        };
        name.fail(Code::DuplicateValue, message);
    }
}
