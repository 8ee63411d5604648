//! The resources of a whole pod, against those of its containers.
//! As `validatePodResources` and `validatePodResourceConsistency`.

use std::collections::BTreeMap;

use super::resources::{self, amount_in, in_thousandths, is_compute, is_huge_pages, thousandths};
use super::scope::{Scope, is_sidecar};
use crate::diagnostic::{Code, quote};
use crate::format::{Format, is_qualified_name};
use crate::server::field::Field;

const OF_PODS: Format = Format {
    name: "a resource of whole pods",
    rule: "use `cpu`, `memory`, or `hugepages-` and a size",
    accepts: |name| is_compute(name) || (is_huge_pages(name) && is_qualified_name(name)),
};

/// In thousandths, by resource.
type Amounts<'a> = BTreeMap<&'a str, i128>;

pub(super) fn check(resources: Field, scope: &Scope) {
    if scope.is_windows() {
        return resources.forbidden("on a Windows pod");
    }
    resources.at("claims").forbidden("for a whole pod");
    resources::check(resources, OF_PODS);

    let (requests, limits) = (resources.at("requests"), resources.at("limits"));
    // In a Pod, a container's request defaults to its limit, and the whole's to what the containers request.
    let needs = peak(scope.spec, if scope.is_pod { &["limits", "requests"] } else { &["requests"] });
    if !(scope.is_pod && needs.keys().any(|name| is_compute(name))) {
        resources::huge_pages_are_not_alone(resources, &[limits, requests]);
    }
    for (name, need) in needs {
        let is_defaulted = scope.is_pod && is_compute(name) && amount_in(requests, name).is_none();
        if is_below(if is_defaulted { limits } else { requests }, name, need) {
            let bound = if is_defaulted { "limit" } else { "request" };
            let message = format!("the containers request more {} than the pod's {bound}", quote(name));
            requests.key(name).fail(Code::OutOfRange, message);
        }
    }
    limits_cover_containers(limits, scope);
}

fn limits_cover_containers(limits: Field, scope: &Scope) {
    for (name, total) in peak(scope.spec, &["limits"]) {
        if is_huge_pages(name) && is_below(limits, name, total) {
            limits.key(name).expected(Code::OutOfRange, "at least the sum of the containers' limits");
        }
    }
    let bounds: Amounts = limits.entries().filter_map(|(name, it)| Some((name, thousandths(it)?))).collect();
    let of_containers =
        scope.spec.at("containers").items().flat_map(|it| it.at("resources.limits").entries());
    for (name, limit) in of_containers.filter(|(name, _)| !is_huge_pages(name)) {
        if bounds.get(name).is_some_and(|bound| thousandths(limit) > Some(*bound)) {
            limit.expected(Code::OutOfRange, "no more than the limit of the whole pod");
        }
    }
}

fn is_below(list: Field, name: &str, amount: i128) -> bool {
    amount_in(list, name).and_then(in_thousandths).is_some_and(|bound| bound < amount)
}

/// The most that the containers take at one time. Of the `lists`, the last that names a resource counts.
pub(crate) fn peak<'a>(spec: Field<'a>, lists: &[&'static str]) -> Amounts<'a> {
    let amounts = |container: Field<'a>| -> Amounts<'a> {
        let entries = lists.iter().flat_map(|list| container.at("resources").at(list).entries());
        entries.map(|(name, amount)| (name, thousandths(amount).unwrap_or(0))).collect()
    };
    let (mut running, mut peak) = (Amounts::new(), Amounts::new());
    let init = spec.at("initContainers").items().map(|container| (container, is_sidecar(container)));
    for (container, stays) in init.chain(spec.at("containers").items().map(|it| (it, true))) {
        for (name, amount) in amounts(container) {
            let total = running.get(name).map_or(amount, |running| running.saturating_add(amount));
            peak.entry(name).and_modify(|peak| *peak = total.max(*peak)).or_insert(total);
            if stays {
                running.insert(name, total);
            }
        }
    }
    peak
}
