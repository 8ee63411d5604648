//! Works out the value of an expression.

use super::budget::Budget;
use super::compare::{equal, find, insert};
use super::cost::{self, NEW_LIST, NEW_MAP, Price};
use super::syntax::{Access, Expr, Form, Literal, Member};
use super::value::{Failure, Outcome, Text, Val};
use super::{library, operators};
use crate::object::member;

const UNKNOWN_NAME: Failure = Failure::Gap("it has a name that is not known");
const UNALLOCATED: Failure = Failure::Gap("it reads an address or a port that the server allocates");

pub(super) struct Evaluator<'a, 'b> {
    /// The innermost is the last.
    pub(super) variables: Vec<(&'a str, Outcome<'a>)>,
    pub(super) budget: &'b mut Budget,
    /// Where a field with one of these names is absent, the server may have a value.
    pub(super) unallocated: &'b [&'static str],
}

impl<'a, 'b> Evaluator<'a, 'b> {
    pub(super) fn new(variables: Vec<(&'a str, Outcome<'a>)>, budget: &'b mut Budget) -> Self {
        Self { variables, budget, unallocated: &[] }
    }

    pub(super) fn value(&mut self, expr: &'a Expr) -> Outcome<'a> {
        self.budget.spend(1)?;
        match (&expr.form, expr.parts.as_slice()) {
            (Form::Literal(literal), _) => self.literal(literal),
            (Form::Name(name), _) => self.variable(name),
            (Form::Select(member, access), [of]) => {
                let (of, unset) = (self.start(of, *access)?, || Failure::Unset(member.written.clone()));
                let unallocated = self.unallocated;
                let step = |of: &Val<'a>, budget: &mut Budget| match select(of, member, budget)? {
                    None if unallocated.contains(&member.written.as_str()) => Err(UNALLOCATED),
                    found => Ok(found),
                };
                accessed(&of, *access, self.budget, step, unset)
            }
            (Form::Index(access), [of, key]) => self.index(of, key, *access),
            (Form::Not, [operand]) => {
                let holds = self.truth(operand)?;
                self.budget.charge(1).map(|()| Val::Bool(!holds))
            }
            (Form::Negate, [operand]) => {
                let number = self.value(operand)?;
                self.budget.charge(1).and_then(|()| operators::negated(&number))
            }
            (Form::And, terms) => self.decided_by(false, terms, |this, term| this.truth(term)),
            (Form::Or, terms) => self.decided_by(true, terms, |this, term| this.truth(term)),
            (Form::Choice, [condition, then, otherwise]) => {
                self.truth(condition).and_then(|holds| self.resolved(if holds { then } else { otherwise }))
            }
            (Form::Binary(operator), [left, right]) => self.binary(operator, left, right),
            (Form::Call(name, Some(price)), _) => self.call(name, *price, expr),
            (Form::Search(name, pattern), arguments) => {
                let arguments = self.values(arguments)?;
                let cost = cost::of_call(Price::Matches, expr.is_method, &arguments, self.budget)?;
                self.budget.charge(cost)?;
                library::search(name, pattern, &arguments, self.budget)
            }
            (Form::List, items) => {
                self.charge_unless_constant(expr, NEW_LIST).and_then(|()| self.values(items)).map(Val::list)
            }
            (Form::Map, entries) => {
                self.charge_unless_constant(expr, NEW_MAP).and_then(|()| self.map(entries))
            }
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
                Err(doubt @ Failure::Gap(_)) => {
                    self.budget.may_be_too_high = true;
                    outcome = Err(doubt);
                }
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

    fn variable(&mut self, name: &str) -> Outcome<'a> {
        match self.variables.iter().rfind(|(known, _)| *known == name) {
            Some((_, value)) => self.budget.charge(1).and_then(|()| value.clone()),
            None => Val::type_named(name).ok_or(UNKNOWN_NAME),
        }
    }

    pub(super) fn charge_unless_constant(&mut self, expr: &Expr, cost: u64) -> Result<(), Failure> {
        self.budget.charge(if expr.is_constant { 0 } else { cost })
    }

    /// A branch of `?:` or an index, where the start of an access is free.
    fn resolved(&mut self, expr: &'a Expr) -> Outcome<'a> {
        if expr.is_access() {
            self.budget.waive();
        }
        self.value(expr)
    }

    /// What a field or an element is taken from. It costs what a variable does, except in `has`.
    fn start(&mut self, of: &'a Expr, access: Access) -> Outcome<'a> {
        if access == Access::Test {
            return self.resolved(of);
        }
        if !of.is_access() && !matches!(of.form, Form::Choice) {
            self.budget.charge(1)?;
        }
        self.value(of)
    }

    fn index(&mut self, of: &'a Expr, key: &'a Expr, access: Access) -> Outcome<'a> {
        let (of, key) = (self.start(of, access)?, self.resolved(key)?);
        let absent = || Failure::Error("it reads a key or an index that does not exist");
        accessed(&of, access, self.budget, |of, budget| find(of, &key, budget), absent)
    }

    fn binary(&mut self, operator: &str, left: &'a Expr, right: &'a Expr) -> Outcome<'a> {
        // The server turns a constant list into a set, in which it looks for free. In an empty one it does not look.
        let is_set = right.is_constant && operator == "in" && matches!(right.form, Form::List);
        if is_set && right.parts.is_empty() {
            return Ok(Val::Bool(false));
        }
        let left = self.value(left)?;
        if is_set && matches!(left, Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_) | Val::Text(_))
        {
            for item in &right.parts {
                if equal(&left, &self.value(item)?, self.budget)? {
                    return Ok(Val::Bool(true));
                }
            }
            return Ok(Val::Bool(false));
        }
        let right = self.value(right)?;
        // With `dyn`, there is no telling whether the list became a set.
        if !is_set || self.budget.knows_types {
            self.budget.charge(cost::of_operator(operator, &left, &right, self.budget.knows_types))?;
        }
        operators::binary(operator, &left, &right, self.budget)
    }

    fn call(&mut self, name: &str, price: Price, call: &'a Expr) -> Outcome<'a> {
        match (name, call.parts.as_slice()) {
            ("or" | "orValue", [first, fallback]) => match self.value(first)? {
                Val::Optional(None) => self.value(fallback),
                Val::Optional(Some(value)) if name == "orValue" => Ok((*value).clone()),
                present @ Val::Optional(_) => Ok(present),
                _ => Err(Failure::Mismatch),
            },
            (_, [only]) => self.value(only).and_then(|only| self.apply(name, price, call, &[only])),
            (_, [first, second]) => {
                let arguments = [self.value(first)?, self.value(second)?];
                self.apply(name, price, call, &arguments)
            }
            (_, arguments) => self.values(arguments).and_then(|all| self.apply(name, price, call, &all)),
        }
    }

    fn apply(&mut self, name: &str, price: Price, call: &Expr, arguments: &[Val<'a>]) -> Outcome<'a> {
        let cost = cost::of_call(price, call.is_method, arguments, self.budget)?;
        self.charge_unless_constant(call, cost)?;
        let result = library::call(name, arguments, self.budget)?;
        self.budget.charge(cost::of_result(price, &result)).map(|()| result)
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
    budget: &mut Budget,
    step: impl FnOnce(&Val<'a>, &mut Budget) -> Result<Option<Val<'a>>, Failure>,
    absent: impl FnOnce() -> Failure,
) -> Outcome<'a> {
    let (found, is_optional) = match of {
        Val::Optional(inner) => {
            (inner.as_deref().map(|inner| step(inner, budget)).transpose()?.flatten(), true)
        }
        _ => (step(of, budget)?, access == Access::Optional),
    };
    budget.charge(u64::from(found.is_some() || !is_optional))?;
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
