//! PodDisruptionBudgets, and the shares of Pods in which they and rollouts count.
//! As `ValidatePodDisruptionBudgetSpec` and `ValidatePositiveIntOrPercent`.

use crate::diagnostic::Code;
use crate::format::{Format, PATH_SEGMENT};
use crate::server::field::Field;
use crate::server::selector;

const PERCENTAGE: Format = Format {
    name: "a number or a percentage such as `25%`",
    rule: "write a number without quotes",
    accepts: |text| percentage(text).is_some(),
};

pub(super) fn check(budget: Field) {
    if matches!(budget.at("metadata.name").text(), "." | "..") {
        budget.at("metadata.name").format(PATH_SEGMENT);
    }
    let spec = budget.at("spec");
    spec.at_most_one_of(&["minAvailable", "maxUnavailable"]);
    part(spec.at("minAvailable"));
    part(spec.at("maxUnavailable"));
    selector::check(spec.at("selector"));
    spec.at("unhealthyPodEvictionPolicy").one_of(&["AlwaysAllow", "IfHealthyBudget"]);
}

/// A number of Pods, or a percentage of them. Gives whether it is zero, or `None` if it is absent or faulty.
pub(super) fn share(share: Field) -> Option<bool> {
    let share = share.at_least(0).format(PERCENTAGE);
    share.integer().or_else(|| percentage(share.text())).map(|amount| amount == 0)
}

/// As [`share`], but no more than all.
pub(super) fn part(part: Field) -> Option<bool> {
    if percentage(part.text()).is_some_and(|percent| percent > 100) {
        part.expected(Code::OutOfRange, "at most `100%`");
    }
    share(part)
}

fn percentage(text: &str) -> Option<i64> {
    let digits = text.strip_suffix('%')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(i64::MAX))
}
