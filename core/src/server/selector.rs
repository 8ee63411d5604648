//! The rules of label selectors.

use super::field::Field;
use super::metadata;
use crate::format::{LABEL_VALUE, QUALIFIED_NAME};

/// As `ValidateLabelSelector`.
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
