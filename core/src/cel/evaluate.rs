//! Works out the value of an expression.

use super::budget::Budget;
use super::compare::{find, insert};
use super::syntax::{Access, Expr, Form, Literal, Member};
use super::value::{Failure, Outcome, Text, Val};
use super::{library, operators};
use crate::object::member;

const UNKNOWN_NAME: Failure = Failure::Gap("it has a name that is not known");

pub(super) struct Evaluator<'a, 'b> {
    /// The innermost is the last.
    pub(super) variables: Vec<(&'a str, Outcome<'a>)>,
    pub(super) budget: &'b mut Budget,
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn value(&mut self, expr: &'a Expr) -> Outcome<'a> {
        self.budget.spend(1)?;
        match (&expr.form, expr.parts.as_slice()) {
            (Form::Literal(literal), _) => self.literal(literal),
            (Form::Name(name), _) => self.variable(name),
            (Form::Select(member, access), [of]) => {
                let (of, unset) = (self.value(of)?, || Failure::Unset(member.written.clone()));
                accessed(&of, *access, |of| select(of, member, self.budget), unset)
            }
            (Form::Index(access), [of, key]) => self.index(of, key, *access),
            (Form::Not, [operand]) => Ok(Val::Bool(!self.truth(operand)?)),
            (Form::Negate, [operand]) => operators::negated(&self.value(operand)?),
            (Form::And, terms) => self.decided_by(false, terms, |this, term| this.truth(term)),
            (Form::Or, terms) => self.decided_by(true, terms, |this, term| this.truth(term)),
            (Form::Choice, [condition, then, otherwise]) => {
                self.truth(condition).and_then(|holds| self.value(if holds { then } else { otherwise }))
            }
            (Form::Binary(operator), [left, right]) => self.binary(operator, left, right),
            (Form::Call(name), arguments) => self.call(name, arguments),
            (Form::Search(name, pattern), arguments) => {
                library::search(name, pattern, &self.values(arguments)?, self.budget)
            }
            (Form::List, items) => self.values(items).map(Val::list),
            (Form::Map, entries) => self.map(entries),
            (Form::Loop(kind, names), parts) => self.run_loop(*kind, names, parts),
            _ => Err(UNKNOWN_NAME),
        }
    }

    pub(super) fn truth(&mut self, expr: &'a Expr) -> Result<bool, Failure> {
        self.value(expr)?.truth()
    }

    /// One term with the deciding value settles `&&`, `||`, `all` and `exists`, even if others fail.
    pub(super) fn decided_by<T>(
        &mut self,
        deciding: bool,
        terms: impl IntoIterator<Item = T>,
        mut truth: impl FnMut(&mut Self, T) -> Result<bool, Failure>,
    ) -> Outcome<'a> {
        let mut outcome = Ok(Val::Bool(!deciding));
        for term in terms {
            match truth(self, term) {
                Ok(value) if value == deciding => return Ok(Val::Bool(deciding)),
                Err(failure) if self.budget.is_spent() => return Err(failure),
                // On the server, such a term might decide.
                Err(doubt @ Failure::Gap(_)) => outcome = Err(doubt),
                Err(doubt @ Failure::Mismatch) if !matches!(outcome, Err(Failure::Gap(_))) => {
                    outcome = Err(doubt)
                }
                Err(failure) if outcome.is_ok() => outcome = Err(failure),
                Ok(_) | Err(_) => {}
            }
        }
        outcome
    }

    fn literal(&mut self, literal: &'a Literal) -> Outcome<'a> {
        Ok(match literal {
            Literal::Null => Val::Null,
            Literal::Bool(flag) => Val::Bool(*flag),
            Literal::Int(number) => Val::Int(*number),
            Literal::Uint(number) => Val::Uint(*number),
            Literal::Double(number) => Val::Double(*number),
            Literal::Text(text) => Val::Text(Text::Borrowed(text)),
            Literal::Bytes(bytes) => {
                self.budget.spend_bytes(bytes.len()).map(|()| Val::Bytes(bytes[..].into()))?
            }
        })
    }

    fn variable(&self, name: &str) -> Outcome<'a> {
        match self.variables.iter().rfind(|(known, _)| *known == name) {
            Some((_, value)) => value.clone(),
            None => Val::type_named(name).ok_or(UNKNOWN_NAME),
        }
    }

    fn index(&mut self, of: &'a Expr, key: &'a Expr, access: Access) -> Outcome<'a> {
        let (of, key) = (self.value(of)?, self.value(key)?);
        let absent = || Failure::Error("it reads a key or an index that is not there");
        accessed(&of, access, |of| find(of, &key, self.budget), absent)
    }

    fn binary(&mut self, operator: &str, left: &'a Expr, right: &'a Expr) -> Outcome<'a> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        operators::binary(operator, &left, &right, self.budget)
    }

    fn call(&mut self, name: &str, arguments: &'a [Expr]) -> Outcome<'a> {
        match (name, arguments) {
            ("or" | "orValue", [first, fallback]) => match self.value(first)? {
                Val::Optional(None) => self.value(fallback),
                Val::Optional(Some(value)) if name == "orValue" => Ok((*value).clone()),
                present @ Val::Optional(_) => Ok(present),
                _ => Err(Failure::Mismatch),
            },
            (_, [only]) => library::call(name, &[self.value(only)?], self.budget),
            (_, [first, second]) => {
                library::call(name, &[self.value(first)?, self.value(second)?], self.budget)
            }
            _ => library::call(name, &self.values(arguments)?, self.budget),
        }
    }

    fn values(&mut self, exprs: &'a [Expr]) -> Result<Vec<Val<'a>>, Failure> {
        exprs.iter().filter_map(|expr| self.element(expr).transpose()).collect()
    }

    fn element(&mut self, expr: &'a Expr) -> Result<Option<Val<'a>>, Failure> {
        let (Form::IfPresent, [optional]) = (&expr.form, expr.parts.as_slice()) else {
            return self.value(expr).map(Some);
        };
        let Val::Optional(value) = self.value(optional)? else { return Err(Failure::Mismatch) };
        Ok(value.as_deref().cloned())
    }

    fn map(&mut self, parts: &'a [Expr]) -> Outcome<'a> {
        let mut entries = Vec::new();
        for [key, value] in parts.as_chunks().0 {
            let key = self.value(key)?;
            if let Some(value) = self.element(value)? {
                insert(&mut entries, key, value, self.budget)?;
            }
        }
        Ok(Val::Map(entries.into()))
    }
}

/// After one optional step, all further steps are optional.
fn accessed<'a>(
    of: &Val<'a>,
    access: Access,
    step: impl FnOnce(&Val<'a>) -> Result<Option<Val<'a>>, Failure>,
    absent: impl FnOnce() -> Failure,
) -> Outcome<'a> {
    let (found, is_optional) = match of {
        Val::Optional(inner) => (inner.as_deref().map(step).transpose()?.flatten(), true),
        _ => (step(of)?, access == Access::Optional),
    };
    match access {
        Access::Test => Ok(Val::Bool(found.is_some())),
        _ if is_optional => Ok(Val::optional(found)),
        _ => found.ok_or_else(absent),
    }
}

fn select<'a>(of: &Val<'a>, field: &'a Member, budget: &mut Budget) -> Result<Option<Val<'a>>, Failure> {
    match of {
        Val::Object(entries, schema) => {
            let name = if schema.has_properties() { &field.unescaped } else { &field.written };
            // A struct's null counts as not set.
            let value = member(entries, name).filter(|value| !(value.is_null() && schema.has_properties()));
            value.map(|value| Val::of(value, schema.member_or_any(name))).transpose()
        }
        Val::Map(_) => find(of, &Val::Text(Text::Borrowed(&field.written)), budget),
        _ => Ok(None),
    }
}
