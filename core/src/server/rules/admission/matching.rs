//! Which requests a webhook or a policy applies to.
//! As `validateMatchResources`, `validateRuleWithOperations` and `validateMatchConditions`.

use std::collections::HashSet;

use super::expression;
use crate::cel::{Environment, Type};
use crate::diagnostic::Code;
use crate::format::{PATH_SEGMENT, QUALIFIED_NAME};
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::selector;

pub(super) const MATCH_POLICIES: &[&str] = &["Equivalent", "Exact"];
pub(super) const SELECTORS: [&str; 2] = ["namespaceSelector", "objectSelector"];

/// A policy's `matchConstraints`, or a binding's `matchResources`.
pub(super) fn resources(matching: Field) {
    matching.at("matchPolicy").one_of(MATCH_POLICIES);
    SELECTORS.map(|name| matching.at(name)).into_iter().for_each(selector::check);
    for named in matching.at("resourceRules").items().chain(matching.at("excludeResourceRules").items()) {
        rule(named);
        let names = named.at("resourceNames");
        for name in names.items() {
            name.format(PATH_SEGMENT);
        }
        unique(names.items());
        for name in names.items().filter(|name| name.is_zero()).skip(1) {
            name.fail(Code::DuplicateValue, "the empty name is used more than once");
        }
    }
}

pub(super) fn rule(rule: Field) {
    for name in ["operations", "apiGroups", "apiVersions"] {
        let list = rule.at(name).required();
        if list.len() > 1 && list.items().any(|item| item.text() == "*") {
            list.fail(Code::Forbidden, "`*` must be the only item of this list");
        }
    }
    for operation in rule.at("operations").items() {
        operation.one_of(&["*", "CREATE", "UPDATE", "DELETE", "CONNECT"]);
    }
    for item in rule.at("apiVersions").items().chain(rule.at("resources").items()) {
        item.required();
    }
    overlaps(rule.at("resources").required());
    rule.at("scope").one_of(&["*", "Cluster", "Namespaced"]);
}

pub(super) fn conditions(conditions: Field, has_params: bool) {
    conditions.max_len(64);
    conditions.unique_by("name");
    for condition in conditions.items() {
        let mut environment = Environment::of_admission(condition.cel_library(), has_params);
        condition.at("name").required().format(QUALIFIED_NAME);
        expression::compile(condition.at("expression"), &mut environment, &[Type::Bool]);
    }
}

/// The server finds only some overlaps, and which ones depends on the order.
fn overlaps(resources: Field) {
    let texts = || resources.items().map(Field::text).filter(|text| !text.is_empty());
    if resources.len() > 1 && texts().any(|text| text == "*/*") {
        resources.fail(Code::Forbidden, "`*/*` must be the only item of this list");
        return;
    }
    if texts().any(|text| text == "*") && texts().filter(|text| !text.contains('/')).last() != Some("*") {
        resources.fail(Code::Forbidden, "beside `*`, this list can only have subresources");
    }
    let mut earlier = HashSet::new();
    for item in resources.items() {
        let Some((resource, subresource)) = item.text().split_once('/') else { continue };
        if earlier.contains(&(resource, "*")) || earlier.contains(&("*", subresource)) {
            item.fail(Code::DuplicateValue, format!("an earlier `*` already covers {}", item.named()));
        }
        earlier.insert((resource, subresource));
    }
}
