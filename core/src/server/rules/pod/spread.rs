//! Topology spread constraints. As `validateTopologySpreadConstraints`.

use std::collections::HashSet;

use super::label_keys;
use super::scope::{Scope, unless_kept};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::selector;

pub(super) fn check(constraints: Field, scope: &Scope) {
    let mut seen = HashSet::new();
    for constraint in constraints.items() {
        constraint.at("maxSkew").required().at_least(1);
        let key = constraint.at("topologyKey").required();
        let action =
            constraint.at("whenUnsatisfiable").required().one_of(&["DoNotSchedule", "ScheduleAnyway"]);
        if key.is_set() && action.is_set() && !seen.insert((key.text(), action.text())) {
            let message = "an earlier constraint has the same `topologyKey` and `whenUnsatisfiable`";
            key.fail(Code::DuplicateValue, message);
        }
        let domains = constraint.at("minDomains").at_least(1);
        if action.text() == "ScheduleAnyway" {
            domains.forbidden("unless `whenUnsatisfiable` is `DoNotSchedule`");
        }
        for policy in ["nodeAffinityPolicy", "nodeTaintsPolicy"] {
            constraint.at(policy).one_of(&["Honor", "Ignore"]);
        }
        selector::check(unless_kept(constraint.at("labelSelector")));
        match constraint.enabled(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            true => label_keys::merged(constraint, scope),
            false => label_keys::unmerged(constraint),
        }
    }
}
