//! ResourceQuotas. As `ValidateResourceQuota` and `ValidateResourceQuotaUpdate`.

use std::collections::BTreeSet;

use super::resource_name::{self, QUOTA_RESOURCE};
use crate::diagnostic::{Code, quote};
use crate::server::Gate;
use crate::server::field::Field;

/// The last is the newest.
const SCOPES: [&str; 7] = [
    "BestEffort",
    "NotBestEffort",
    "Terminating",
    "NotTerminating",
    "CrossNamespacePodAffinity",
    "PriorityClass",
    "VolumeAttributesClass",
];
const OPPOSITES: [[&str; 2]; 2] = [["BestEffort", "NotBestEffort"], ["Terminating", "NotTerminating"]];
const OF_PODS: &[&str] =
    &["pods", "cpu", "memory", "limits.cpu", "limits.memory", "requests.cpu", "requests.memory"];

pub(super) fn check(quota: Field) {
    let (hard, scopes) = (quota.at("spec.hard"), quota.at("spec.scopes"));
    for (name, amount) in hard.entries() {
        amount.key_format(name, QUOTA_RESOURCE);
        resource_name::amount(name, amount);
    }
    check_scopes(scopes.items(), hard);
    let expressions = quota.at("spec.scopeSelector.matchExpressions");
    check_scopes(expressions.items().map(|expression| expression.at("scopeName")), hard);
    expressions.items().for_each(expression);

    let names = |scopes: Field| scopes.items().map(|scope| scope.text().to_owned()).collect::<BTreeSet<_>>();
    if scopes.old().is_some_and(|old| names(old) != names(scopes)) {
        scopes.immutable();
    }
}

fn check_scopes<'a>(scopes: impl Iterator<Item = Field<'a>>, hard: Field) {
    let known = if hard.enabled(Gate::QuotaScopeVolumeAttributesClass) { &SCOPES[..] } else { &SCOPES[..6] };
    let mut seen = BTreeSet::new();
    for scope in scopes.map(|scope| scope.required().one_of(known)).filter(|scope| scope.is_set()) {
        if !seen.insert(scope.text()) {
            continue;
        }
        let mut limited =
            hard.entries().map(|(name, _)| name).filter(|name| resource_name::is_of_quota(name));
        if let Some(name) = limited.find(|name| !resources_of(scope.text()).contains(name)) {
            scope.fail(Code::Forbidden, format!("a quota with this scope cannot limit {}", quote(name)));
        }
        let is_whole =
            |pair: &&[&str; 2]| pair.contains(&scope.text()) && pair.iter().all(|it| seen.contains(it));
        if let Some([one, other]) = OPPOSITES.iter().find(is_whole) {
            scope.fail(Code::Forbidden, format!("`{one}` and `{other}` exclude each other"));
        }
    }
}

/// The standard resources that a quota with this scope can limit.
fn resources_of(scope: &str) -> &'static [&'static str] {
    match scope {
        "BestEffort" => &["pods"],
        "VolumeAttributesClass" => &["persistentvolumeclaims", "requests.storage"],
        _ => OF_PODS,
    }
}

fn expression(expression: Field) {
    let operators: &[&str] = match expression.at("scopeName").text() {
        "BestEffort" | "NotBestEffort" | "Terminating" | "NotTerminating" | "CrossNamespacePodAffinity" => {
            &["Exists"]
        }
        _ => &["In", "NotIn", "Exists", "DoesNotExist"],
    };
    let values = expression.at("values");
    match expression.at("operator").required().one_of(operators).text() {
        "In" | "NotIn" => drop(values.required()),
        "" => {}
        _ => values.filled().forbidden("when `operator` is `Exists` or `DoesNotExist`"),
    }
}
