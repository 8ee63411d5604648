//! The CEL rules in `x-kubernetes-validations`.
//! As `ValidateCustomResourceDefinitionOpenAPISchema`.

use std::cell::Cell;

use super::keywords;
use super::schema::Place;
use crate::cel::{Declared, Environment, Type};
use crate::diagnostic::Code;
use crate::server::field::Field;
use crate::server::rules::admission::expression::{self, MESSAGE, too_costly};

const REASONS: &[&str] =
    &["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

/// As `StaticEstimatedCostLimit` and `StaticEstimatedCRDCostLimit`.
const MOST_COST_OF_EXPRESSION: u64 = 10_000_000;
const MOST_COST_OF_SCHEMA: u64 = 100_000_000;

const BOUNDS_HELP: &str = "set or lower `maxItems`, `maxProperties` and `maxLength` on what is read and on the lists and maps around it";

/// The estimated costs of the expressions in one schema.
pub(super) struct Costs {
    /// An update that leaves a schema as it is may keep a costly expression.
    is_unchanged: bool,
    total: Cell<u64>,
    has_refused_one: Cell<bool>,
}

impl Costs {
    pub(super) fn new(is_unchanged: bool) -> Self {
        Self { is_unchanged, total: Cell::new(0), has_refused_one: Cell::new(false) }
    }

    fn add(&self, expression: Field, cost: u64) {
        self.total.set(self.total.get().saturating_add(cost));
        if cost > MOST_COST_OF_EXPRESSION && !self.is_unchanged {
            self.has_refused_one.set(true);
            too_costly(expression, "this expression", cost, MOST_COST_OF_EXPRESSION, BOUNDS_HELP);
        }
    }

    pub(super) fn check_total(&self, root: Field) {
        if self.total.get() > MOST_COST_OF_SCHEMA && !self.has_refused_one.get() {
            too_costly(root, "the rules of this schema", self.total.get(), MOST_COST_OF_SCHEMA, BOUNDS_HELP);
        }
    }
}

pub(super) fn check(validation: Field, schema: Field, place: Place) {
    let (rule, message) = (validation.at("rule"), validation.at("message"));
    if message.is_zero() && rule.text().trim().contains(['\n', '\r']) {
        message.missing().help("a rule of several lines needs a message");
    }
    message.filled().format(MESSAGE);
    validation.at("reason").one_of(REASONS);

    let path = validation.at("fieldPath");
    if path.text().contains(['\n', '\r']) || keywords::resolve(path.text(), schema.value, true).is_none() {
        path.expected(Code::InvalidValue, "the path of a field in this schema, such as `.size` or `['a.b']`");
    }

    let subject = place.seen_from_outside.unwrap_or(Declared::new(schema.value, place.is_root));
    let optional_old = validation.at("optionalOldSelf");
    let Some(mut environment) = Environment::of_rule(rule.cel_library(), subject, optional_old.is_true())
        .filter(|_| !place.is_hidden)
    else {
        rule.fail(Code::InvalidExpression, "a rule needs a value whose schema has a type");
        return;
    };
    let computed = validation.at("messageExpression");
    if !computed.is_zero()
        && let Some(compiled) = expression::compile(computed, &mut environment, &[Type::Text])
    {
        place.costs.add(computed, compiled.cost);
    }
    let Some(compiled) = expression::compile(rule, &mut environment, &[Type::Bool]) else { return };
    let count = place.most_values.unwrap_or_else(|| subject.most_in_request());
    place.costs.add(rule, compiled.cost.saturating_mul(count));
    if !compiled.reads_old {
        optional_old.forbidden("unless the rule uses `oldSelf`");
    } else if place.is_unpaired {
        rule.fail(Code::InvalidExpression, "`oldSelf` cannot be used within a list whose items have no keys")
            .help("set `x-kubernetes-list-type: map` on the list, or move the rule to the list itself");
    }
}
