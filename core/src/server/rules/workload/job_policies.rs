//! When a Job counts as failed or as done. As `validatePodFailurePolicy` and `validateSuccessPolicy`.

use std::collections::HashSet;

use super::job::{is_indexed, is_template};
use crate::diagnostic::Code;
use crate::format::QUALIFIED_NAME;
use crate::server::Gate;
use crate::server::field::Field;

const MOST_RULES: usize = 20;
const MOST_EXIT_CODES: usize = 255;
const LONGEST_INDEXES: usize = 64 << 10;

pub(super) fn check(spec: Field, completions: Option<i64>) {
    let failure = spec.at("podFailurePolicy");
    spec.at("podReplacementPolicy").one_of(if failure.is_set() {
        &["Failed"]
    } else {
        &["Failed", "TerminatingOrFailed"]
    });
    for rule in failure.at("rules").max_len(MOST_RULES).items() {
        failure_rule(rule, spec);
    }

    let success = spec.at("successPolicy");
    if !success.is_set() || !(spec.enabled(Gate::JobSuccessPolicy) || is_template(spec)) {
        return;
    }
    if !is_indexed(spec) {
        return success.forbidden("unless `completionMode` is `Indexed`");
    }
    for rule in success.at("rules").required().max_len(MOST_RULES).items() {
        success_rule(rule, completions.unwrap_or(i64::MAX));
    }
}

fn failure_rule(rule: Field, spec: Field) {
    let action = rule.at("action").required().one_of(&["Count", "FailIndex", "FailJob", "Ignore"]);
    if action.text() == "FailIndex" && !spec.at("backoffLimitPerIndex").is_set() {
        action.fail(Code::Forbidden, "`FailIndex` needs `backoffLimitPerIndex`");
    }
    let (codes, conditions) = (rule.at("onExitCodes"), rule.at("onPodConditions").filled());
    if codes.is_set() {
        exit_codes(codes, spec.at("template.spec"));
        conditions.forbidden("together with `onExitCodes`");
    } else if !conditions.is_set() {
        rule.fail(Code::Required, "`onExitCodes` or `onPodConditions` is required here");
    }
    for condition in conditions.max_len(MOST_RULES).items() {
        condition.at("type").required().format(QUALIFIED_NAME);
        let status = condition.at("status");
        let has_default = !is_template(spec) || spec.enabled(Gate::JobTemplateConditionDefault);
        let status = if has_default { status.filled() } else { status.required() };
        status.one_of(&["True", "False", "Unknown"]);
    }
}

fn exit_codes(codes: Field, pod: Field) {
    let operator = codes.at("operator").required().one_of(&["In", "NotIn"]);
    let name = codes.at("containerName");
    let mut containers = pod.at("containers").items().chain(pod.at("initContainers").items());
    if name.is_set() && !containers.any(|container| container.at("name").text() == name.text()) {
        name.expected(Code::UnresolvedName, "the name of one of the template's containers");
    }
    let values = codes.at("values").required().max_len(MOST_EXIT_CODES);
    let mut seen = HashSet::new();
    for value in values.items() {
        if value.integer() == Some(0) && operator.text() == "In" {
            value.fail(Code::InvalidValue, "the exit code 0 is no failure, so `In` cannot list it");
        } else if !seen.insert(value.integer()) {
            value.fail(Code::DuplicateValue, format!("{} is used more than once", value.named()));
        }
    }
    if !values.items().map(Field::integer).is_sorted() {
        values.fail(Code::InvalidValue, "expected the exit codes in rising order");
    }
}

fn success_rule(rule: Field, completions: i64) {
    let (indexes, count) = (rule.at("succeededIndexes"), rule.at("succeededCount"));
    if !indexes.is_set() && !count.is_set() {
        rule.fail(Code::Required, "`succeededIndexes` or `succeededCount` is required here");
    }
    let mut most = completions.max(0);
    if let Some(text) = indexes.max_len(LONGEST_INDEXES).given_text() {
        match count_indexes(text, completions) {
            Some(listed) => most = listed,
            None => indexes
                .expected(Code::InvalidValue, "indexes and ranges such as `0,2-4`")
                .help("list them in rising order, each below `completions`"),
        }
    }
    count.within(0..=most);
}

/// `None` unless the indexes rise, and stay below `end`.
fn count_indexes(text: &str, end: i64) -> Option<i64> {
    let index = |digits: &str| digits.parse::<i64>().ok().filter(|_| !digits.starts_with('-'));
    let (mut count, mut next) = (0, 0);
    for range in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = match range.split_once('-') {
            Some((first, last)) => index(first).zip(index(last)).filter(|(first, last)| first < last)?,
            None => (index(range)?, index(range)?),
        };
        if first < next || last >= end {
            return None;
        }
        (count, next) = (count + (last - first + 1), last + 1);
    }
    Some(count)
}
