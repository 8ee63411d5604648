//! Conditions over values that have no schema.

use serde_json::Value;

use super::evaluate::Evaluator;
use super::syntax::Unreadable;
use super::value::{Failure, Val};
use super::{Budget, MISMATCH, Program, parse};
use crate::diagnostic::quote;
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

    /// The error says why the expression has no answer.
    pub(crate) fn evaluate(&mut self, expression: &str) -> Result<bool, String> {
        self.budget.start_rule();
        let parsed = parse::parse(expression);
        self.was_too_large =
            matches!(parsed, Err(Unreadable::PastServerLimit(_) | Unreadable::PastOwnLimit(_)));
        let program = Program::of(parsed)?;
        let variables = self.variables.iter().map(|(name, it)| (*name, Val::of(it, Node::any()))).collect();
        match (Evaluator { variables, budget: &mut self.budget }).value(&program.tree) {
            Ok(Val::Bool(answer)) => Ok(answer),
            Ok(_) => Err("its result is not a boolean".to_owned()),
            Err(Failure::Unset(name)) => Err(format!("it reads {}, which is not set", quote(&name))),
            Err(Failure::Error(why) | Failure::Gap(why)) => Err(why.to_owned()),
            Err(Failure::Mismatch) => Err(MISMATCH.to_owned()),
        }
    }

    /// Whether the last condition failed on a limit.
    pub(crate) fn has_met_limit(&self) -> bool {
        self.was_too_large || self.budget.is_spent()
    }
}
