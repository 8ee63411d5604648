//! What the server finds wrong with literals once their types are known.
//! As cel-go's `ASTValidator`s, and as `decOptimize`, which works out constants.

use super::{Checked, Typed};
use crate::cel::budget::Budget;
use crate::cel::compile::Refusal;
use crate::cel::evaluate::Evaluator;
use crate::cel::library::{Piece, pieces};
use crate::cel::syntax::{Expr, Form};
use crate::cel::types::Type;
use crate::cel::value::Failure;
use crate::gostd::regexp::is_go_regex;

pub(super) fn check(whole: &Typed) -> Checked<()> {
    walk(whole, false, false)
}

/// Within a call of `format`, a literal may mix types.
fn walk(typed: &Typed, may_mix: bool, in_constant: bool) -> Checked<()> {
    let (expr, parts) = (typed.expr, typed.parts.as_slice());
    let is_format = expr.form.function() == Some("format");
    match &expr.form {
        Form::List if !may_mix => uniform(parts.iter(), "items of a list")?,
        Form::Map if !may_mix => {
            uniform(parts.iter().step_by(2), "keys of a map")?;
            uniform(parts.iter().skip(1).step_by(2), "values of a map")?;
        }
        Form::Search(_, pattern) if !is_go_regex(&pattern.source) => return Err(no_pattern()),
        _ if is_format => template(parts)?,
        _ => {}
    }
    // The server takes the first argument for the pattern, also where that is the text to be searched.
    if expr.form.function() == Some("matches")
        && !expr.is_method
        && expr.parts.first().and_then(Expr::text).is_some_and(|text| !is_go_regex(text))
    {
        return Err(no_pattern());
    }
    if expr.is_constant && !in_constant && !parts.is_empty() {
        constant(expr)?;
    }
    parts.iter().try_for_each(|part| walk(part, may_mix || is_format, expr.is_constant))
}

fn no_pattern() -> Refusal {
    Refusal::invalid("a pattern in this expression is not a valid regular expression")
}

fn uniform<'t, 'e: 't, 's: 't>(
    mut elements: impl Iterator<Item = &'t Typed<'e, 's>>,
    what: &str,
) -> Checked<()> {
    let Some(first) = elements.next().map(|first| &first.result) else { return Ok(()) };
    match elements.find(|other| other.result != *first) {
        Some(other) => Err(Refusal::invalid(format!(
            "the {what} must have one type, but have {first} and {}",
            other.result
        ))),
        None => Ok(()),
    }
}

fn constant(expr: &Expr) -> Checked<()> {
    let mut budget = Budget::default();
    budget.start_rule();
    let why = match Evaluator::new(Vec::new(), &mut budget).value(expr) {
        Err(failure @ (Failure::Error(_) | Failure::Mismatch)) => failure.reason(),
        _ => return Ok(()),
    };
    Err(Refusal::invalid(format!("a constant in this expression fails because {why}")))
}

fn template(parts: &[Typed]) -> Checked<()> {
    let [template, list] = parts else { return Ok(()) };
    let (Some(template), Form::List) = (template.expr.text(), &list.expr.form) else { return Ok(()) };
    let refuse = |why: &str| Err(Refusal::invalid(format!("a call of `format` {why}")));
    let mut values = list.parts.iter();
    for piece in pieces(template) {
        let verb = match piece {
            Some(Piece::Text(_)) => continue,
            Some(Piece::Clause { verb, .. }) => verb,
            None => return refuse("has a `%` that starts no clause"),
        };
        match values.next() {
            Some(value) if takes(verb, value) => {}
            Some(value) => return refuse(&format!("has a clause that does not take type {}", value.result)),
            None => return refuse("has more clauses than values"),
        }
    }
    if values.next().is_some() { refuse("has more values than clauses") } else { Ok(()) }
}

fn takes(verb: char, value: &Typed) -> bool {
    match (verb, &value.result) {
        _ if matches!(value.expr.form, Form::IfPresent) => value.parts.iter().all(|it| takes(verb, it)),
        ('s', Type::Optional(_) | Type::Opaque(_) | Type::Struct(_) | Type::Variables) => false,
        ('s', _) if matches!(value.expr.form, Form::List | Form::Map) => {
            value.parts.iter().all(|it| takes('s', it))
        }
        ('s', _)
        | (_, Type::Dyn)
        | ('d' | 'b' | 'o' | 'x' | 'X', Type::Int | Type::Uint)
        | ('f' | 'e', Type::Double | Type::Text)
        | ('b', Type::Bool)
        | ('x' | 'X', Type::Text | Type::Bytes) => true,
        _ => false,
    }
}
