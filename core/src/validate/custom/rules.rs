//! The CEL rules of a schema: `x-kubernetes-validations`.

use std::sync::OnceLock;

use serde_json::Value;

use super::fault::{Faults, Problem};
use super::place::{Place, Step};
use super::text::split_while;
use crate::validate::cel::{Budget, Input, Program, Verdict};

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
            message: rule["message"].as_str().unwrap_or_default().trim().to_owned(),
            field_path: rule["fieldPath"].as_str().and_then(field_path).unwrap_or_default(),
            old_is_optional: rule["optionalOldSelf"] == true,
        })
    }

    pub(super) fn source(&self) -> &str {
        &self.test.source
    }

    fn check<'s>(&'s self, place: Place<'_, 's>, budget: &mut Budget, faults: &mut Faults<'s>) {
        let program = match self.test.program() {
            Ok(program) => program,
            Err(why) => return faults.add(Problem::RuleUnknown(self, why.clone())),
        };
        let old = place.old.filter(|old| !old.is_null());
        if program.reads_old && old.is_none() && !self.old_is_optional {
            return;
        }
        let input =
            Input { schema: place.schema, new: place.value, old, old_is_optional: self.old_is_optional };
        match program.verdict(input, budget) {
            Verdict::Holds => {}
            Verdict::Fails(why) => faults.add(Problem::RuleFails(self, why)),
            Verdict::Unknown(why) => faults.add(Problem::RuleUnknown(self, why)),
            Verdict::Broken if place.is_emptied() => {
                faults.add(Problem::RuleUnknown(
                    self,
                    "a server-side apply removes the emptied field".to_owned(),
                ));
            }
            Verdict::Broken => {
                let (computed, start) = (self.computed_message(input, budget), faults.len());
                faults.add(Problem::RuleBroken { rule: self, computed, is_transition: program.reads_old });
                self.field_path.iter().rev().for_each(|key| faults.move_inside(start, Step::Key(key)));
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
pub(super) fn check<'s>(place: Place<'_, 's>, excuses: bool, budget: &mut Budget, faults: &mut Faults<'s>) {
    if !place.schema.has_rules || place.value.is_null() {
        return;
    }
    let start = faults.len();
    place.schema.rules.iter().for_each(|rule| rule.check(place, budget, faults));
    place.each_inside(|step, inner| faults.inside(step, |faults| check(inner, excuses, budget, faults)));
    if excuses && faults.len() > start && place.is_unchanged() {
        faults.excuse_since(start);
    }
}

/// Such as `.a['b.c']`.
fn field_path(mut rest: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    while !rest.is_empty() {
        let key;
        (key, rest) = match rest.strip_prefix('.') {
            Some(rest) => split_while(rest, |c| !matches!(c, '.' | '[')),
            None => rest.strip_prefix("['")?.split_once("']")?,
        };
        keys.push(key.replace("\\'", "'").replace("\\\\", "\\"));
    }
    Some(keys)
}
