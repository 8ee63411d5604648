//! The Common Expression Language, as the API server has it.
//!
//! `compile.rs` tells whether the server takes an expression: parse -> check types -> estimate cost. A [`Program`] runs
//! one, and is only parsed, since the server has checked whatever it holds.

mod budget;
mod check;
mod compare;
mod compile;
#[cfg(feature = "render")]
pub(crate) mod condition;
mod cost;
mod declared;
mod evaluate;
mod functions;
mod library;
mod loops;
mod operators;
mod parse;
pub(crate) mod policy;
mod syntax;
mod token;
mod types;
mod value;
mod variables;

use serde_json::Value;

use crate::diagnostic::quote;
use crate::schema::Node;
use evaluate::Evaluator;
use syntax::{Expr, Unreadable};
use value::{Failure, Outcome, Val};

pub(crate) use budget::Budget;
pub(crate) use compile::{Compiled, Environment, Refusal};
pub(crate) use declared::Declared;
pub(crate) use functions::Library;
pub(crate) use syntax::is_keyword;
pub(crate) use types::Type;

/// An expression that is ready to run.
pub(crate) struct Program {
    tree: Expr,
    pub(crate) reads_old: bool,
    uses_dyn: bool,
}

/// The values of `self` and `oldSelf`.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) schema: &'a Node,
    pub(crate) new: &'a Value,
    pub(crate) old: Option<&'a Value>,
    pub(crate) old_is_optional: bool,
}

pub(crate) enum Verdict {
    Holds,
    Broken,
    /// The evaluation fails for this reason, and on the server too.
    Fails(String),
    /// For this reason, we cannot tell.
    Unknown(String),
}

impl Program {
    /// The error says why the expression cannot be run.
    pub(crate) fn compile(expression: &str) -> Result<Self, String> {
        Self::of(parse::parse(expression))
    }

    fn of(parsed: Result<Expr, Unreadable>) -> Result<Self, String> {
        let tree = parsed.map_err(|problem| match problem {
            Unreadable::Faulty(why) => format!("it cannot be parsed: {why}"),
            Unreadable::PastServerLimit(why) | Unreadable::PastOwnLimit(why) => why.to_owned(),
        })?;
        if let Some(name) = tree.find(&|form| form.function_that_cannot_run()) {
            return Err(format!("the function {} is not known", quote(name)));
        }
        let uses_dyn = tree.find(&|form| form.function().filter(|name| *name == "dyn"));
        Ok(Self { reads_old: tree.reads("oldSelf"), uses_dyn: uses_dyn.is_some(), tree })
    }

    pub(crate) fn verdict(&self, input: Input, budget: &mut Budget) -> Verdict {
        match self.run(input, budget).and_then(|value| value.truth()) {
            Ok(true) => Verdict::Holds,
            Ok(false) => Verdict::Broken,
            // Where all types are fixed, the server has found the rule sound, so the fault would be ours.
            Err(failure @ Failure::Mismatch) if self.knows_types(input) => Verdict::Unknown(failure.reason()),
            Err(failure @ Failure::Gap(_)) => Verdict::Unknown(failure.reason()),
            Err(failure) => Verdict::Fails(failure.reason()),
        }
    }

    /// `None` unless the result is a text.
    pub(crate) fn text(&self, input: Input, budget: &mut Budget) -> Option<String> {
        if let Ok(Val::Text(text)) = self.run(input, budget) { Some((*text).to_owned()) } else { None }
    }

    fn run<'a>(&'a self, input: Input<'a>, budget: &mut Budget) -> Outcome<'a> {
        let mut variables = Vec::with_capacity(4);
        if self.reads_old {
            let old = input.old.map(|old| Val::of(old, input.schema));
            let old = if input.old_is_optional { Some(old.transpose().map(Val::optional)) } else { old };
            variables.extend(old.map(|old| ("oldSelf", old)));
        }
        variables.push(("self", Val::of(input.new, input.schema)));
        budget.start_rule();
        budget.knows_types = self.knows_types(input);
        Evaluator::new(variables, budget).value(&self.tree)
    }

    fn knows_types(&self, input: Input) -> bool {
        !self.uses_dyn && !input.schema.checks.has_open_types
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Code;

    fn syntax_error(expression: &str) -> Option<Code> {
        let refusal = super::compile::Refusal::from(super::parse::parse(expression).err()?);
        Some(refusal.finding(true)).filter(|found| found.is_error()).map(|found| found.code)
    }

    /// As kube-apiserver 1.34.3 answers.
    #[test]
    fn the_servers_limits_are_exact() {
        let nested = |levels| format!("{}true{}", "(".repeat(levels), ")".repeat(levels));
        let long = |characters: usize| format!("'{}' != ''", "é".repeat(characters - 8));
        for (taken, refused) in [(nested(249), nested(250)), (long(100_000), long(100_001))] {
            assert_eq!((syntax_error(&taken), syntax_error(&refused)), (None, Some(Code::LimitExceeded)));
        }
    }

    #[test]
    fn what_the_server_may_parse_has_no_syntax_error() {
        let deep = format!("{}1{}", "(".repeat(200), ")".repeat(200));
        for expression in
            ["a.if.?b[?0]", "Object.spec{?a: [,], b: {},}", ".a(r'\\')", "nothing(1) // (", &deep]
        {
            assert_eq!(syntax_error(expression), None, "{expression}");
        }
    }

    #[test]
    fn what_it_cannot_parse_has_one() {
        let faulty = r"|a = 1|a b|(a|f(a,)|a ? b|'a|'\d'|if|a.in|has(a)|a.all(1, b)|9223372036854775808|a & b|a.`b`|-!a";
        for expression in faulty.split('|') {
            assert!(syntax_error(expression).is_some(), "{expression}");
        }
    }
}
