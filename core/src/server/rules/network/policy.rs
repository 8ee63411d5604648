//! NetworkPolicies. As `ValidateNetworkPolicySpec`.

use super::address::Range;
use super::strict;
use crate::diagnostic::Code;
use crate::format::{CIDR, PORT_NAME, PORT_NUMBERS, PROTOCOLS};
use crate::server::field::Field;
use crate::server::selector;

pub(super) fn check(policy: Field) {
    let spec = policy.at("spec");
    selector::check(spec.at("podSelector"));
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.at(direction).items() {
            rule.at("ports").items().for_each(port);
            rule.at(peers).items().for_each(peer);
        }
    }
    for direction in spec.at("policyTypes").max_len(2).items() {
        direction.one_of(&["Ingress", "Egress"]);
    }
}

fn port(port: Field) {
    port.at("protocol").one_of(PROTOCOLS);
    let (first, last) = (port.at("port"), port.at("endPort"));
    first.within(PORT_NUMBERS).format(PORT_NAME);
    match first.integer() {
        Some(first) => drop(last.within(PORT_NUMBERS).at_least(first)),
        None => last.forbidden("unless `port` is a number"),
    }
}

fn peer(peer: Field) {
    let (block, selectors) = (peer.at("ipBlock"), [peer.at("podSelector"), peer.at("namespaceSelector")]);
    if block.is_set() {
        ip_block(block);
        selectors.into_iter().for_each(|selector| selector.forbidden("together with `ipBlock`"));
    } else if selectors.into_iter().any(Field::is_set) {
        selectors.into_iter().for_each(selector::check);
    } else {
        peer.fail(Code::Required, "`podSelector`, `namespaceSelector` or `ipBlock` is required here");
    }
}

fn ip_block(block: Field) {
    let Some(whole) = range(block.at("cidr").required()) else { return };
    for exception in block.at("except").items() {
        if range(exception).is_some_and(|part| !part.is_smaller_part_of(whole)) {
            exception.expected(Code::InvalidValue, "a smaller range within `cidr`");
        }
    }
}

fn range(field: Field) -> Option<Range> {
    Range::parse(strict::unless_stored(field.format(CIDR), strict::RANGE).text())
}
