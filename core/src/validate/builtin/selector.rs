//! Label selectors.

use crate::validate::field::Field;
use crate::validate::format::{LABEL_VALUE, QUALIFIED_NAME};
use crate::validate::metadata;

pub(super) fn check(selector: Field) {
    metadata::labels(selector.at("matchLabels"));
    for expression in selector.at("matchExpressions").items() {
        expression.at("key").required().format(QUALIFIED_NAME);
        let values = expression.at("values");
        match expression.at("operator").required().one_of(&["In", "NotIn", "Exists", "DoesNotExist"]).text() {
            "In" | "NotIn" => _ = values.required(),
            "" => {}
            _ => values.filled().forbidden("when `operator` is `Exists` or `DoesNotExist`"),
        }
        for value in values.items() {
            value.format(LABEL_VALUE);
        }
    }
}

/// Whether a selector asks for nothing.
pub(super) fn is_empty(selector: Field) -> bool {
    selector.at("matchLabels").is_zero() && selector.at("matchExpressions").is_zero()
}

/// Whether a selector picks an object with these labels. A faulty expression, reported by [`check`], picks all.
pub(super) fn matches(selector: Field, labels: Field) -> bool {
    picks(selector, |key| label(labels, key))
}

pub(super) fn label<'a>(labels: Field<'a>, key: &str) -> Option<&'a str> {
    labels.value.get(key).map(|value| value.as_str().unwrap_or_default())
}

/// As [`matches`], for labels that are looked up by their key.
pub(super) fn picks<'a>(selector: Field, label: impl Fn(&str) -> Option<&'a str>) -> bool {
    let holds = |expression: Field| {
        let value = label(expression.at("key").text());
        let is_listed = || expression.at("values").items().any(|listed| Some(listed.text()) == value);
        match expression.at("operator").text() {
            "In" => is_listed(),
            "NotIn" => !is_listed(),
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => true,
        }
    };
    selector.at("matchLabels").entries().all(|(key, value)| label(key) == Some(value.text()))
        && selector.at("matchExpressions").items().all(holds)
}
