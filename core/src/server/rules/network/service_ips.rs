//! The cluster IPs of a Service, and their families.
//! As `ValidateServiceClusterIPsRelatedFields`, `initIPFamilyFields` and `validateUpgradeDowngradeClusterIPs`.

use serde_json::Value;

use super::address::{family, in_family};
use super::service::{has_node_ports, type_of, unused};
use super::strict;
use crate::diagnostic::Code;
use crate::format::{Format, IP_ADDRESS, parse_ip};
use crate::server::checks::unique;
use crate::server::field::Field;

const HEADLESS: &str = "None";
const FAMILIES: &[&str] = &["IPv4", "IPv6"];

const FIRST_IP: Format = Format {
    name: "an IP address or `None`",
    rule: "",
    accepts: |text| text == HEADLESS || parse_ip(text).is_some(),
};

pub(super) fn check(spec: Field) {
    if type_of(spec) == "ExternalName" {
        return without_ips(spec);
    }
    let families = spec.at("ipFamilies");
    unique(families.items().map(|family| family.one_of(FAMILIES)));
    addresses(spec);
    policy(spec);
    if has_node_ports(spec) && is_headless(spec) {
        let message = "a Service with node ports or a load balancer cannot be headless";
        first_ip(spec).fail(Code::Forbidden, message).help("remove `clusterIP: None`, or `type`");
    }
    if let Some(old) = spec.old().filter(|old| type_of(*old) != "ExternalName") {
        update(spec, old);
    }
}

/// An update that names no address keeps the old one.
pub(super) fn is_headless(spec: Field) -> bool {
    match first_ip(spec).text() {
        "" => spec.old().is_some_and(|old| first_ip(old).text() == HEADLESS),
        address => address == HEADLESS,
    }
}

/// The server copies `clusterIP` into an empty `clusterIPs`.
fn first_ip(spec: Field) -> Field {
    if spec.at("clusterIPs").is_zero() {
        spec.at("clusterIP").filled()
    } else {
        spec.at("clusterIPs").item(0)
    }
}

fn without_ips(spec: Field) {
    let when = "when `type` is `ExternalName`";
    let old = spec.old().filter(|old| type_of(*old) != "ExternalName");
    for field in ["clusterIP", "clusterIPs", "ipFamilies"].map(|name| spec.at(name).filled()) {
        // An earlier manifest does not tell what the server has filled in.
        if old.is_none() || field.old().is_some_and(Field::is_set) {
            unused(field, Value::Null, when);
        }
    }
    let default = old.map(|old| if is_single_stack(old) { "SingleStack" } else { "RequireDualStack" });
    unused(spec.at("ipFamilyPolicy"), default.into(), when);
}

fn addresses(spec: Field) {
    let (single, list) = (spec.at("clusterIP"), spec.at("clusterIPs").max_len(2));
    let [first, second] = [first_ip(spec).format(FIRST_IP), list.item(1).format(IP_ADDRESS)]
        .map(|address| strict::unless_stored(address, strict::IP));
    let keeps_address = spec.old().is_some_and(|old| type_of(old) != "ExternalName");
    if !list.is_zero() && single.is_zero() && !keeps_address {
        list.fail_key(Code::Forbidden, "this field must not be set without `clusterIP`")
            .help("set `clusterIP` to the first item");
    } else if !single.is_zero() && first.is_set() && first.text() != single.text() {
        first.expected(Code::InvalidValue, "the same address as in `clusterIP`");
    }
    if second.is_set() && first.text() == HEADLESS {
        second.fail(Code::Forbidden, "no address can follow `None`");
    } else if second.is_set() && family(first.text()) == family(second.text()) {
        second.fail(Code::InvalidValue, "of two addresses, one must be IPv4 and the other IPv6");
    }
    for (address, wanted) in [first, second].into_iter().zip(spec.at("ipFamilies").items()) {
        if FAMILIES.contains(&wanted.text()) {
            in_family(address, wanted.text());
        }
    }
}

fn policy(spec: Field) {
    let policy = spec.at("ipFamilyPolicy");
    policy.one_of(&["SingleStack", "PreferDualStack", "RequireDualStack"]);
    let lists = [spec.at("clusterIPs"), spec.at("ipFamilies")];
    let mut lengths = lists.into_iter().map(|list| (list.old().map_or(0, Field::len), list.len()));
    if !is_single_stack(spec) {
        if lengths.any(|lengths| lengths == (2, 1)) {
            policy.expected(Code::InvalidValue, "`SingleStack` to give up the second IP family");
        }
    // An update to one family may leave the lists as they were.
    } else if lengths.any(|(old, new)| new == 2 && old != 2) && spec.old().is_none_or(is_single_stack) {
        policy.expected(Code::InvalidValue, "`PreferDualStack` or `RequireDualStack` for two IP families");
    }
}

/// An update keeps the old policy, and a new headless Service with no selector gets both families.
fn is_single_stack(spec: Field) -> bool {
    let before = spec.old().filter(|old| type_of(*old) != "ExternalName").unwrap_or(spec);
    match spec.at("ipFamilyPolicy").given_text().or(before.at("ipFamilyPolicy").given_text()) {
        Some(policy) => policy == "SingleStack",
        None => !(first_ip(before).text() == HEADLESS && before.at("selector").is_zero()),
    }
}

fn update(spec: Field, old: Field) {
    let (first, old_first) = (first_ip(spec), first_ip(old).text());
    // Where an earlier manifest names no address, the server has picked one, which may be this one.
    let is_known = !old_first.is_empty() || first.text() == HEADLESS;
    if first.is_set() && is_known && first.text() != old_first {
        first.refuse_change();
    }
    if is_headless(spec) {
        return;
    }
    for field in [spec.at("ipFamilies").item(0), spec.at("clusterIPs").item(1)] {
        if field.is_set() && field.old().is_some_and(|old| !old.is_zero()) {
            field.immutable();
        }
    }
}
