//! Nodes. As `ValidateNode` and `ValidateNodeUpdate`.

use std::collections::HashSet;

use super::resource_name;
use crate::diagnostic::Code;
use crate::format::{CIDR, LABEL_VALUE, QUALIFIED_NAME, parse_cidr};
use crate::server::field::Field;
use crate::server::rules::config;
use crate::server::rules::network::strict;

pub(super) fn check(node: Field) {
    let spec = node.at("spec");
    taints(spec.at("taints"));
    pod_ranges(spec);
    old_annotations(node.at("metadata.annotations"));
    match spec.old() {
        Some(old) => update(spec, old),
        // A new Node, unlike most objects, keeps its status.
        None => {
            for list in ["status.capacity", "status.allocatable"] {
                node.at(list).entries().for_each(|(name, amount)| resource_name::amount(name, amount));
            }
        }
    }
}

fn taints(taints: Field) {
    let mut seen = HashSet::new();
    for taint in taints.items() {
        let key = taint.at("key").required().format(QUALIFIED_NAME);
        let effect = taint.at("effect").required().one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
        taint.at("value").format(LABEL_VALUE);
        if key.is_set() && effect.is_set() && !seen.insert((key.text(), effect.text())) {
            taint.fail(Code::DuplicateValue, "an earlier taint has the same `key` and `effect`");
        }
    }
}

/// The server still parses these forerunners of `taints`.
fn old_annotations(annotations: Field) {
    for (key, opening, what) in [
        ("scheduler.alpha.kubernetes.io/taints", '[', "a JSON list"),
        ("scheduler.alpha.kubernetes.io/preferAvoidPods", '{', "a JSON object"),
    ] {
        let annotation = annotations.key(key);
        if !annotation.is_zero() && !config::is_json(annotation.text(), opening) {
            annotation.expected(Code::InvalidValue, what);
        }
    }
}

fn pod_ranges(spec: Field) {
    let ranges = ranges_in_effect(spec);
    let parsed = ranges
        .iter()
        .filter_map(|range| parse_cidr(strict::unless_stored(range.format(CIDR), strict::RANGE).text()));
    let families: Vec<_> = parsed.map(|(address, _)| address.is_ipv4()).collect();
    if !matches!(families[..], [] | [_] | [true, false] | [false, true]) {
        spec.at("podCIDRs").fail(Code::InvalidValue, "expected at most one IPv4 range and one IPv6 range");
    }
}

/// `podCIDR` takes the place of a list that does not start with it.
fn ranges_in_effect(spec: Field) -> Vec<Field> {
    let (single, list) = (spec.at("podCIDR"), spec.at("podCIDRs"));
    if single.is_zero() || single.text() == list.item(0).text() {
        list.items().collect()
    } else {
        vec![single]
    }
}

fn update<'a>(spec: Field<'a>, old: Field<'a>) {
    spec.at("externalID").immutable();
    if !old.at("providerID").is_zero() {
        spec.at("providerID").immutable();
    }
    // An apply leaves in place whichever of the two fields the manifest does not have.
    let texts = |spec| ranges_in_effect(spec).into_iter().map(Field::text).collect::<Vec<_>>();
    let (ranges, old_ranges) = (texts(spec), texts(old));
    let is_kept = spec.old_is_live() && spec.at("podCIDRs").is_zero() && old_ranges.starts_with(&ranges);
    if !old_ranges.is_empty() && ranges != old_ranges && !is_kept {
        let name = if spec.at("podCIDR").changed() { "podCIDR" } else { "podCIDRs" };
        spec.at(name).immutable();
    }
}
