//! Deprecated labels of Nodes. As `GetNodeLabelDeprecatedMessage` and `GetWarningsForNodeSelectorTerm`.

use crate::format::LABEL_VALUE;
use crate::server::Gate;
use crate::server::field::Field;

/// The keys of a map of labels.
pub(super) fn keys(labels: Field) {
    for (key, value) in labels.entries() {
        if let Some(help) = advice(labels, key) {
            value.warn_at_key(format!("the node label `{key}` is deprecated")).help(help);
        }
    }
}

/// A field whose value is the key of a label.
pub(super) fn key(key: Field) {
    if let Some(help) = advice(key, key.text()) {
        key.warn(format!("the node label {} is deprecated", key.named())).help(help);
    }
}

pub(super) fn selector(selector: Field) {
    keys(selector.at("matchLabels"));
    term(selector);
}

pub(super) fn term(term: Field) {
    term.each("matchExpressions").for_each(|expression| key(expression.at("key")));
}

/// The rules let a preference have any values.
pub(super) fn preference(preference: Field) {
    term(preference);
    if preference.enabled(Gate::NodeAffinityValuesWarned) {
        let values = preference.each("matchExpressions").flat_map(|expression| expression.each("values"));
        for value in values.filter(|value| !(LABEL_VALUE.accepts)(value.text())) {
            value.warn(format!("no label can have {} as its value", value.named())).help(LABEL_VALUE.rule);
        }
    }
}

fn advice(place: Field, key: &str) -> Option<&'static str> {
    Some(match key {
        "beta.kubernetes.io/arch" => "use `kubernetes.io/arch`",
        "beta.kubernetes.io/instance-type" => "use `node.kubernetes.io/instance-type`",
        "beta.kubernetes.io/os" => "use `kubernetes.io/os`",
        "failure-domain.beta.kubernetes.io/region" => "use `topology.kubernetes.io/region`",
        "failure-domain.beta.kubernetes.io/zone" => "use `topology.kubernetes.io/zone`",
        _ if !place.enabled(Gate::MoreNodeLabelsDeprecated) => return None,
        "app.kubernetes.io/created-by" => "select by another label",
        "node-role.kubernetes.io/master" => "use `node-role.kubernetes.io/control-plane`",
        "scheduler.alpha.kubernetes.io/preferAvoidPods" => "use taints and tolerations",
        _ => return None,
    })
}
