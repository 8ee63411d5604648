//! Conditions over values that have no schema.

use serde_json::Value;

use super::evaluate::Evaluator;
use super::syntax::Unreadable;
use super::value::Val;
use super::{Budget, Program, parse};
use crate::schema::Node;

/// Variables, and one budget for all conditions over them.
pub(crate) struct ConditionEvaluator {
    variables: Vec<(&'static str, Value)>,
    budget: Budget,
    was_too_large: bool,
}

impl ConditionEvaluator {
    pub(crate) fn new(variables: Vec<(&'static str, Value)>) -> Self {
        Self { variables, budget: Budget::default(), was_too_large: false }
    }

    /// The budget stays as far as it is spent.
    pub(crate) fn set_variables(&mut self, variables: Vec<(&'static str, Value)>) {
        self.variables = variables;
    }

    /// The error says why the expression cannot be parsed.
    pub(crate) fn check_syntax(expression: &str) -> Result<(), String> {
        Program::of(parse::parse(expression))?;
        Ok(())
    }

    /// The error says why the expression has no answer.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Result<bool, String> {
        self.budget.start_rule();
        let parsed = parse::parse(expression);
        self.was_too_large =
            matches!(parsed, Err(Unreadable::PastServerLimit(_) | Unreadable::PastOwnLimit(_)));
        let program = Program::of(parsed)?;
        let variables = self.variables.iter().map(|(name, it)| (*name, Val::of(it, Node::any()))).collect();
        match Evaluator::new(variables, &mut self.budget).value(&program.tree) {
            Ok(Val::Bool(answer)) => Ok(answer),
            Ok(_) => Err("its result is not a boolean".to_owned()),
            Err(failure) => Err(failure.reason()),
        }
    }

    /// Whether the last condition failed on a limit.
    pub(crate) fn has_met_limit(&self) -> bool {
        self.was_too_large || self.budget.is_spent()
    }
}
