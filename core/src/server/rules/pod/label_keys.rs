//! `matchLabelKeys` and `mismatchLabelKeys`, which narrow a selector by the pod's own labels.
//! As `ValidateMatchLabelKeysAndMismatchLabelKeys` and `ValidateMatchLabelKeysInTopologySpread`.

use std::collections::{HashMap, HashSet};

use super::scope::{Scope, unless_kept};
use crate::diagnostic::Code;
use crate::format::QUALIFIED_NAME;
use crate::server::field::Field;

/// Where the server adds the keys to the selector of a new Pod, and then refuses a key that is there twice.
pub(super) fn merged(term: Field, scope: &Scope) {
    let (matching, mismatching) = (keys(term, "matchLabelKeys"), keys(term, "mismatchLabelKeys"));
    if matching.is_zero() {
        return;
    }
    let mut uses = uses_in(term.at("labelSelector"));
    let labels = scope.metadata.at("labels");
    for key in matching.items().filter(|key| scope.is_new_pod() && labels.value.get(key.text()).is_some()) {
        *uses.entry(key.text()).or_default() += 1;
    }
    let excluded: HashSet<_> = mismatching.items().map(Field::text).collect();
    let is_new = unless_kept(term).is_set();
    for key in matching.items() {
        if excluded.contains(key.text()) {
            also_in(key, "mismatchLabelKeys");
        } else if uses.get(key.text()) > Some(&1) && is_new {
            also_in(key, "labelSelector");
        }
    }
}

/// Where the scheduler adds them, so the selector must not have them at all.
pub(super) fn unmerged(term: Field) {
    let uses = uses_in(term.at("labelSelector"));
    for key in keys(term, "matchLabelKeys").items().filter(|key| uses.contains_key(key.text())) {
        also_in(key, "labelSelector");
    }
}

fn keys<'a>(term: Field<'a>, name: &'static str) -> Field<'a> {
    let keys = term.at(name).filled();
    if !term.at("labelSelector").is_set() {
        keys.forbidden("without a `labelSelector`");
    }
    keys.items().for_each(|key| _ = key.format(QUALIFIED_NAME));
    keys
}

/// How often a selector names each key.
fn uses_in(selector: Field<'_>) -> HashMap<&str, usize> {
    let mut uses: HashMap<_, _> = selector.at("matchLabels").entries().map(|(key, _)| (key, 1)).collect();
    for expression in selector.at("matchExpressions").items() {
        *uses.entry(expression.at("key").text()).or_default() += 1;
    }
    uses
}

fn also_in(key: Field, place: &str) {
    key.fail(Code::DuplicateValue, format!("{} is in `{place}` too", key.named()));
}
