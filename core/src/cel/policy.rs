//! The expressions of an admission policy, which see objects with no schema, and each other's results.

use std::mem;

use serde_json::Value;

use super::evaluate::Evaluator;
use super::syntax::{Access, Expr, Form};
use super::value::{Failure, Outcome, Val};
use super::{Budget, Program, Verdict};
use crate::schema::Node;

/// These fields count as variables of their own, since they can be known where the rest is not, or the other way round.
pub(crate) const USER: &str = "request.userInfo";
pub(crate) const OPTIONS: &str = "request.options";
pub(crate) const NAMESPACE_NAME: &str = "namespaceObject.metadata.name";

/// The name under which [`Scope::define`] is given one of the policy's `variables`.
pub(crate) fn variable(name: &str) -> String {
    format!("variables.{name}")
}

/// The error says why it cannot be run.
pub(crate) struct Expression(Result<Program, String>);

impl Expression {
    pub(crate) fn compile(source: &str) -> Self {
        let mut program = Program::compile(source);
        program.iter_mut().for_each(|program| name_fields(&mut program.tree, &[]));
        Self(program)
    }
}

/// Turns the fields that count as variables into names, unless a loop has taken the name of their root.
fn name_fields(expr: &mut Expr, shadowed: &[String]) {
    if let (Form::Select(member, access), [of]) = (&expr.form, expr.parts.as_slice())
        && let Some(owner) = of.dotted_name()
        && !shadowed.iter().any(|name| owner.split('.').next() == Some(name))
    {
        let name = format!("{owner}.{}", member.written);
        let is_known = *access == Access::Plain && (owner == "variables" || name == NAMESPACE_NAME);
        if is_known || name == USER || name == OPTIONS {
            (expr.form, expr.parts) = (Form::Name(name), Vec::new());
        }
    }
    let inner =
        if let Form::Loop(_, names) = &expr.form { [shadowed, names].concat() } else { shadowed.to_vec() };
    for (position, part) in expr.parts.iter_mut().enumerate() {
        name_fields(part, if position == 0 { shadowed } else { &inner });
    }
}

/// Variables, and one budget for all expressions over them.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    variables: Vec<(&'a str, Outcome<'a>)>,
    budget: Budget,
    /// The names of the fields that the object lacks only until the server allocates their values.
    pub(crate) unallocated: Vec<&'static str>,
}

impl<'a> Scope<'a> {
    pub(crate) fn set(&mut self, name: &'a str, value: &'a Value) {
        self.variables.push((name, Val::of(value, Node::any())));
    }

    pub(crate) fn set_unknown(&mut self, name: &'a str, why: &'static str) {
        self.variables.push((name, Err(Failure::Gap(why))));
    }

    /// A failure counts only for an expression that reads the variable.
    pub(crate) fn define(&mut self, name: &'a str, expression: &'a Expression) {
        let outcome = self.run(expression);
        // The server works out, and charges for, only the variables that are read.
        self.budget.refund_rule();
        self.variables.push((name, outcome));
    }

    pub(crate) fn verdict(&mut self, expression: &'a Expression) -> Verdict {
        match (&expression.0, self.run(expression)) {
            (Err(why), _) => Verdict::Unknown(why.clone()),
            (_, Ok(Val::Bool(true))) => Verdict::Holds,
            (_, Ok(_)) => Verdict::Broken,
            (_, Err(failure @ Failure::Gap(_))) => Verdict::Unknown(failure.reason()),
            (_, Err(failure)) => Verdict::Fails(failure.reason()),
        }
    }

    /// Why it fails, if it does so on the server too.
    pub(crate) fn failure(&mut self, expression: &'a Expression) -> Option<String> {
        if let Verdict::Fails(why) = self.verdict(expression) { Some(why) } else { None }
    }

    /// `None` unless the result is a text.
    pub(crate) fn text(&mut self, expression: &'a Expression) -> Option<String> {
        if let Ok(Val::Text(text)) = self.run(expression) { Some((*text).to_owned()) } else { None }
    }

    fn run(&mut self, expression: &'a Expression) -> Outcome<'a> {
        let program =
            expression.0.as_ref().map_err(|_| Failure::Gap("one of its variables cannot be run"))?;
        self.budget.start_rule();
        let mut evaluator = Evaluator::new(mem::take(&mut self.variables), &mut self.budget);
        evaluator.unallocated = &self.unallocated;
        let outcome = evaluator.value(&program.tree);
        self.variables = evaluator.variables;
        outcome
    }
}
