//! The CEL rules of a schema: `x-kubernetes-validations`.

use std::sync::OnceLock;

use serde_json::Value;

use super::correlated::{Correlated, Step};
use super::violation::{Problem, Violations};
use crate::cel::{Budget, Input, Program, Verdict};
use crate::object::Read;
use crate::server::field_path;

/// The server falls back on `message` for a longer result of `messageExpression`.
const LONGEST_MESSAGE: usize = 5 << 10;

pub(super) struct Rule {
    test: Expression,
    computed_message: Option<Expression>,
    pub(super) message: String,
    /// Where a breach is reported, from the place of the rule.
    field_path: Vec<String>,
    old_is_optional: bool,
}

/// Compiled when it is first run.
struct Expression {
    source: String,
    program: OnceLock<Result<Program, String>>,
}

impl Expression {
    fn read(source: &Value) -> Option<Self> {
        let source = source.as_str().filter(|source| !source.trim().is_empty())?;
        Some(Self { source: source.to_owned(), program: OnceLock::new() })
    }

    fn program(&self) -> &Result<Program, String> {
        self.program.get_or_init(|| Program::compile(&self.source))
    }
}

impl Rule {
    pub(super) fn read(rule: &Value) -> Option<Self> {
        Some(Self {
            test: Expression::read(&rule["rule"])?,
            computed_message: Expression::read(&rule["messageExpression"]),
            message: rule["message"].text().trim().to_owned(),
            field_path: field_path::keys(rule["fieldPath"].text(), true).unwrap_or_default(),
            old_is_optional: rule["optionalOldSelf"] == true,
        })
    }

    pub(super) fn source(&self) -> &str {
        &self.test.source
    }

    fn check<'s>(&'s self, node: Correlated<'_, 's>, budget: &mut Budget, violations: &mut Violations<'s>) {
        if budget.is_overdrawn() {
            return;
        }
        let program = match self.test.program() {
            Ok(program) => program,
            Err(why) => return violations.add(Problem::RuleUnknown(self, why.clone())),
        };
        let old = node.old.filter(|old| !old.is_null());
        if program.reads_old && old.is_none() && !self.old_is_optional {
            return;
        }
        let input =
            Input { schema: node.schema, new: node.value, old, old_is_optional: self.old_is_optional };
        match program.verdict(input, budget) {
            Verdict::Holds => {}
            Verdict::Fails(why) => violations.add(Problem::RuleFails(self, why)),
            Verdict::Unknown(why) => violations.add(Problem::RuleUnknown(self, why)),
            Verdict::Broken if node.is_emptied() => {
                violations.add(Problem::RuleUnknown(
                    self,
                    "a server-side apply removes the emptied field".to_owned(),
                ));
            }
            Verdict::Broken => {
                let (computed, start) = (self.computed_message(input, budget), violations.len());
                violations.add(Problem::RuleBroken {
                    rule: self,
                    computed,
                    is_transition: program.reads_old,
                });
                self.field_path.iter().rev().for_each(|key| violations.move_inside(start, Step::Key(key)));
            }
        }
    }

    fn computed_message(&self, input: Input, budget: &mut Budget) -> Option<String> {
        let text = self.computed_message.as_ref()?.program().as_ref().ok()?.text(input, budget)?;
        let text = text.trim();
        ((1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n')).then(|| text.to_owned())
    }
}

/// Runs the rules at a place and inside it. Where `excuses`, an unchanged value may go on breaking a rule.
pub(super) fn check<'s>(
    node: Correlated<'_, 's>,
    excuses: bool,
    budget: &mut Budget,
    violations: &mut Violations<'s>,
) {
    if !node.schema.checks.has_rules || node.value.is_null() {
        return;
    }
    let start = violations.len();
    node.schema.checks.rules(Rule::read).iter().for_each(|rule| rule.check(node, budget, violations));
    node.each_inside(|step, inner| {
        violations.inside(step, |violations| check(inner, excuses, budget, violations))
    });
    if excuses && violations.len() > start && node.is_unchanged() {
        violations.excuse_since(start);
    }
}
