//! Affinity to nodes and to other pods. As `validateAffinity` and `ValidateNodeSelector`.

use super::label_keys;
use super::scope::{Scope, unless_kept};
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::selector;

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check(affinity: Field, scope: &Scope) {
    let to_nodes = affinity.at("nodeAffinity");
    node_selector(to_nodes.at(REQUIRED));
    preferences(to_nodes, "preference").for_each(node_term);
    for to_pods in ["podAffinity", "podAntiAffinity"].map(|name| affinity.at(name)) {
        let terms = to_pods.at(REQUIRED).items().chain(preferences(to_pods, "podAffinityTerm"));
        terms.for_each(|term| pod_term(term, scope));
    }
}

/// A NodeSelector.
pub(in crate::server::rules) fn node_selector(selector: Field) {
    if !selector.is_set() {
        return;
    }
    for term in selector.at("nodeSelectorTerms").required().items() {
        node_term(term);
        // A mere preference may ask for a value that no label can have.
        if term.enabled(Gate::NodeAffinityValuesChecked) {
            let values = term.at("matchExpressions").items().flat_map(|it| it.at("values").items());
            values.for_each(|value| _ = unless_kept(value).format(LABEL_VALUE));
        }
    }
}

/// Checks the weights, and gives the terms.
fn preferences<'a>(affinity: Field<'a>, term: &'static str) -> impl Iterator<Item = Field<'a>> {
    affinity.at(PREFERRED).items().map(move |preference| {
        preference.at("weight").required().within(1..=100);
        preference.at(term)
    })
}

fn node_term(term: Field) {
    for expression in term.at("matchExpressions").items() {
        expression.at("key").required().format(QUALIFIED_NAME);
        let values = expression.at("values");
        let operators = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
        match expression.at("operator").required().one_of(&operators).text() {
            "In" | "NotIn" => _ = values.required(),
            "Gt" | "Lt" => single(values),
            "" => {}
            _ => values.filled().forbidden("when `operator` is `Exists` or `DoesNotExist`"),
        }
    }
    for expression in term.at("matchFields").items() {
        expression.at("key").required().one_of(&["metadata.name"]);
        expression.at("operator").required().one_of(&["In", "NotIn"]);
        single(expression.at("values"));
        expression.at("values").items().for_each(|name| _ = name.format(DNS_SUBDOMAIN));
    }
}

fn single(values: Field) {
    if values.required().len() > 1 {
        values.fail(Code::TooLong, format!("expected one value, found {}", values.len()));
    }
}

fn pod_term(term: Field, scope: &Scope) {
    for name in ["labelSelector", "namespaceSelector"] {
        selector::check(unless_kept(term.at(name)));
    }
    term.at("namespaces").items().for_each(|name| _ = name.format(DNS_LABEL));
    term.at("topologyKey").required().format(QUALIFIED_NAME);
    if term.enabled(Gate::MatchLabelKeysInPodAffinity) {
        label_keys::merged(term, scope);
    }
}
