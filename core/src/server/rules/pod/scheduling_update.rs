//! How an update can change where a Pod runs: it can tolerate more and, while it is gated, ask for more.
//! As `validateOnlyAddedTolerations`, `validateNodeSelectorMutation` and `validateNodeAffinityMutation`.

use std::collections::HashSet;

use super::affinity::REQUIRED;
use super::update::{Ignored, fixed, is_left_alone};
use crate::diagnostic::Code;
use crate::object::Read;
use crate::server::field::Field;

/// Admission has each Pod tolerate these taints for a while, unless it does so already.
const ALWAYS_TOLERATED: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];

pub(super) fn tolerations(tolerations: Field) {
    let Some(old) = tolerations.old().filter(|_| !is_left_alone(tolerations)) else { return };
    if !admitted(old).is_subset(&admitted(tolerations)) {
        tolerations
            .fail(Code::Immutable, "a toleration cannot be removed, or changed but for its seconds")
            .help("this includes the two that admission adds, which a broader toleration displaces");
    }
}

/// The key, operator, value and effect of each toleration that a Pod ends up with.
fn admitted(tolerations: Field<'_>) -> HashSet<[&str; 4]> {
    let fields = ["key", "operator", "value", "effect"];
    let mut all: HashSet<_> = tolerations.items().map(|it| fields.map(|name| it.at(name).text())).collect();
    for taint in ALWAYS_TOLERATED {
        if !all
            .iter()
            .any(|[key, .., effect]| ["", taint].contains(key) && matches!(*effect, "" | "NoExecute"))
        {
            all.insert([taint, "Exists", "", "NoExecute"]);
        }
    }
    all
}

pub(super) fn gates(gates: Field) {
    let old: HashSet<_> = old_items(gates).map(|gate| gate.at("name").text()).collect();
    for name in gates.items().map(|gate| gate.at("name")).filter(|name| !old.contains(name.text())) {
        name.fail(Code::Immutable, "a scheduling gate cannot be added to a Pod that exists");
    }
}

pub(super) fn node_selector(selector: Field) {
    let Some(old) = selector.old().filter(|_| !is_left_alone(selector)) else { return };
    for (key, value) in old.entries() {
        if selector.value.get(key).map(|it| it.text()) != Some(value.text()) {
            only_additions(selector.key(key));
        }
    }
}

pub(super) fn affinity(affinity: Field, ignored: Ignored) {
    fixed(affinity.at("podAffinity"), ignored);
    fixed(affinity.at("podAntiAffinity"), ignored);
    let terms = affinity.at("nodeAffinity").at(REQUIRED).at("nodeSelectorTerms");
    let Some(old) = terms.old().filter(|old| !old.is_zero() && !is_left_alone(terms)) else { return };
    if terms.len() != old.len() {
        terms
            .fail(Code::Immutable, "a term cannot be added or removed")
            .help("add to the terms that there are");
        return;
    }
    terms.items().filter(|term| !is_narrowed(*term)).for_each(only_additions);
}

/// An empty term matches no node, so nothing can be added to it.
fn is_narrowed<'a>(term: Field<'a>) -> bool {
    let content = |it: Field<'a>| {
        (
            it.at("key").text(),
            it.at("operator").text(),
            it.at("values").items().map(Field::text).collect::<Vec<_>>(),
        )
    };
    let lists = ["matchExpressions", "matchFields"].map(|name| term.at(name));
    if lists.iter().all(|list| old_items(*list).next().is_none()) {
        return lists.iter().all(|list| list.is_zero());
    }
    lists.iter().all(|list| {
        let old: Vec<_> = old_items(*list).map(content).collect();
        list.items().take(old.len()).map(content).eq(old)
    })
}

fn only_additions(field: Field) {
    field.fail(Code::Immutable, "a gated Pod can add demands on nodes, but not change or remove them");
}

fn old_items(list: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    list.old().into_iter().flat_map(Field::items)
}
