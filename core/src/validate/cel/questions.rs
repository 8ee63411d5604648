//! Conditions over values that have no schema.

use serde_json::Value;

use super::evaluate::Evaluator;
use super::value::{Failure, Val};
use super::{Budget, Program};
use crate::diagnostic::quote;
use crate::validate::custom::Schema;

/// Variables, and one budget for all that is asked about them.
pub(crate) struct Questions {
    variables: Vec<(&'static str, Value)>,
    budget: Budget,
}

impl Questions {
    pub(crate) fn about(variables: Vec<(&'static str, Value)>) -> Self {
        Self { variables, budget: Budget::default() }
    }

    /// The error says why the expression has no answer.
    pub(crate) fn ask(&mut self, expression: &str) -> Result<bool, String> {
        self.budget.start_rule();
        let program = Program::compile(expression)?;
        let variables = self.variables.iter().map(|(name, it)| (*name, Val::of(it, Schema::any()))).collect();
        match (Evaluator { variables, budget: &mut self.budget }).value(&program.tree) {
            Ok(Val::Bool(answer)) => Ok(answer),
            Ok(_) => Err("its result is not a boolean".to_owned()),
            Err(Failure::Unset(name)) => Err(format!("it reads {}, which is not set", quote(&name))),
            Err(Failure::Error(why) | Failure::Gap(why)) => Err(why.to_owned()),
            Err(Failure::Mismatch) => {
                Err("an operator or function does not take the type of a value".to_owned())
            }
        }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }
}
