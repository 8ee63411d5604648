//! The types of the macros that bind variables.

use super::{Checked, Checker, Typed};
use crate::cel::compile::Refusal;
use crate::cel::functions::{CAMEL_CASE_EXISTS_ONE, TWO_VARIABLE_LOOPS};
use crate::cel::syntax::{Expr, Loop};
use crate::cel::types::Type;

impl<'e, 's> Checker<'_, 'e, 's> {
    pub(super) fn typed_loop(
        &mut self,
        expr: &'e Expr,
        kind: Loop,
        names: &'e [String],
    ) -> Checked<Typed<'e, 's>> {
        let Some((range, inner)) = expr.parts.split_first() else {
            return Err(Refusal::invalid("a loop is empty"));
        };
        match names {
            _ if kind == Loop::Bind && !self.environment.can_bind() => {
                return Err(Refusal::of_name(kind.name(), "exists only in device selectors"));
            }
            [first, second] if first == second => {
                return Err(Refusal::of_name(first, "names both variables of a loop"));
            }
            [_, _] => self.require(kind.name(), TWO_VARIABLE_LOOPS)?,
            _ if kind == (Loop::ExistsOne { is_camel_case: true }) => {
                self.require(kind.name(), CAMEL_CASE_EXISTS_ONE)?;
            }
            _ => {}
        }
        let range = self.typed(range)?;
        let (outer, bound) = (self.locals.len(), self.bound_types(kind, names.len(), &range.result)?);
        self.locals.extend(names.iter().map(String::as_str).zip(bound.clone()));
        let mut parts = vec![range];
        for part in inner {
            parts.push(self.typed(part)?);
        }
        self.locals.truncate(outer);
        self.loop_result(expr, kind, &bound[0], parts)
    }

    /// Of the first variable, and of the second if there is one.
    fn bound_types(&mut self, kind: Loop, count: usize, range: &Type<'s>) -> Checked<[Type<'s>; 2]> {
        if kind == Loop::Bind {
            return Ok([range.clone(), Type::Dyn]);
        }
        if let Loop::OptMap | Loop::OptFlatMap = kind {
            let value = self.open();
            self.expect(
                range,
                &Type::optional(value.clone()),
                &format!("the receiver of `{}`", kind.name()),
            )?;
            return Ok([self.inference.known(&value), Type::Dyn]);
        }
        Ok(match self.inference.known(range) {
            Type::List(item) if count == 1 => [(*item).clone(), Type::Dyn],
            Type::List(item) => [Type::Int, (*item).clone()],
            Type::Map(both) => (*both).clone(),
            open @ (Type::Dyn | Type::Open(_)) => {
                self.inference.fits(&Type::Dyn, &open);
                [Type::Dyn, Type::Dyn]
            }
            other => {
                return Err(Refusal::of_name(
                    kind.name(),
                    format!("needs a list or a map, and not type {other}"),
                ));
            }
        })
    }

    fn loop_result(
        &mut self,
        expr: &'e Expr,
        kind: Loop,
        first: &Type<'s>,
        parts: Vec<Typed<'e, 's>>,
    ) -> Checked<Typed<'e, 's>> {
        let [range, conditions @ .., body] = parts.as_slice() else {
            return Err(Refusal::invalid("a loop is empty"));
        };
        let is_predicate = matches!(kind, Loop::All | Loop::Exists | Loop::ExistsOne { .. } | Loop::Filter);
        for condition in conditions.iter().chain(is_predicate.then_some(body)) {
            self.expect(&condition.result, &Type::Bool, &format!("the condition of `{}`", kind.name()))?;
        }
        let (body, mut call) = (body.result.clone(), None);
        let result = match kind {
            Loop::All | Loop::Exists | Loop::ExistsOne { .. } => Type::Bool,
            Loop::Filter => Type::list(first.clone()),
            Loop::Map | Loop::ToList => Type::list(body),
            Loop::ToMap => Type::map(first.clone(), body),
            Loop::Bind => body,
            Loop::OptMap => Type::optional(body),
            Loop::ToEntries => {
                let entries = Type::map(self.open(), self.open());
                self.expect(&body, &entries, "the result of `transformMapEntry`").map(|()| entries)?
            }
            Loop::OptFlatMap => {
                let none = Type::optional(self.open());
                self.expect(&body, &none, "the result of `optFlatMap`")?;
                self.inference.more_general(&none, &body)
            }
            Loop::SortBy => {
                let (result, sorting) =
                    self.call("@sortBy", true, &[range.result.clone(), Type::list(body)])?;
                call = Some(sorting);
                result
            }
        };
        Ok(Typed { expr, result: self.inference.known(&result), parts, call })
    }
}
