//! The macros that bind variables, such as `all` and `map`.

use super::compare::insert;
use super::evaluate::Evaluator;
use super::library;
use super::syntax::{Expr, Loop};
use super::value::{Failure, Outcome, Val};

/// The key or index of one round, and the value or item.
type Round<'a> = (Val<'a>, Outcome<'a>);

/// A macro and its range.
#[derive(Clone, Copy)]
struct Binding<'a> {
    names: &'a [String],
    /// A lone variable takes the items of a list, but the keys of a map.
    is_of_list: bool,
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn run_loop(&mut self, kind: Loop, names: &'a [String], parts: &'a [Expr]) -> Outcome<'a> {
        let [range, conditions @ .., body] = parts else { return Err(Failure::Mismatch) };
        let range = self.value(range);
        if matches!(kind, Loop::Bind | Loop::OptMap | Loop::OptFlatMap) {
            return self.bind(kind, Binding { names, is_of_list: true }, range, body);
        }
        let range = range?;
        self.budget.spend_on(&range)?;
        let (binding, rounds) =
            (Binding { names, is_of_list: matches!(range, Val::List(_)) }, range.pairs()?);
        if let Loop::All | Loop::Exists = kind {
            let truth = |this: &mut Self, round| this.in_round(binding, &round, body)?.truth();
            return self.decided_by(kind == Loop::Exists, rounds, truth);
        }
        let mut results = Vec::new();
        for round in rounds {
            if conditions.first().map_or(Ok(true), |it| self.in_round(binding, &round, it)?.truth())? {
                results.push((self.in_round(binding, &round, body)?, round));
            }
        }
        self.gather(kind, binding, results)
    }

    fn bind(&mut self, kind: Loop, binding: Binding<'a>, value: Outcome<'a>, body: &'a Expr) -> Outcome<'a> {
        let value = match value {
            _ if kind == Loop::Bind => value,
            Ok(Val::Optional(Some(inner))) => Ok((*inner).clone()),
            Ok(Val::Optional(None)) | Err(_) => return value,
            Ok(_) => return Err(Failure::Mismatch),
        };
        let result = self.in_round(binding, &(Val::Null, value), body)?;
        Ok(if kind == Loop::OptMap { Val::optional(Some(result)) } else { result })
    }

    fn in_round(&mut self, binding: Binding<'a>, round: &Round<'a>, expr: &'a Expr) -> Outcome<'a> {
        let outer = self.variables.len();
        match binding.names {
            [key, value] => self.variables.extend([(&**key, Ok(round.0.clone())), (value, round.1.clone())]),
            names => self.variables.extend(names.iter().map(|name| (&**name, binding.element(round)))),
        }
        let outcome = self.value(expr);
        self.variables.truncate(outer);
        outcome
    }

    fn gather(
        &mut self,
        kind: Loop,
        binding: Binding<'a>,
        results: Vec<(Val<'a>, Round<'a>)>,
    ) -> Outcome<'a> {
        let results = results.into_iter();
        match kind {
            Loop::ToList => Ok(Val::list(results.map(|(result, _)| result))),
            Loop::ToMap => Ok(Val::Map(results.map(|(result, (key, _))| (key, result)).collect())),
            Loop::ToEntries => self.merged(results.map(|(result, _)| result)),
            Loop::SortBy => {
                let keyed: Result<_, _> = results.map(|(key, (_, item))| Ok((key, item?))).collect();
                library::sorted(keyed?, self.budget)
            }
            _ => {
                let mut kept = Vec::new();
                for (result, round) in results {
                    if result.truth()? {
                        kept.push(binding.element(&round)?);
                    }
                }
                Ok(if kind == Loop::Filter { Val::list(kept) } else { Val::Bool(kept.len() == 1) })
            }
        }
    }

    fn merged(&mut self, maps: impl Iterator<Item = Val<'a>>) -> Outcome<'a> {
        let mut entries = Vec::new();
        for map in maps {
            for (key, value) in map.pairs()? {
                if !insert(&mut entries, key, value?, self.budget)? {
                    return Err(Failure::Error("it puts one key into a map twice"));
                }
            }
        }
        Ok(Val::Map(entries.into()))
    }
}

impl<'a> Binding<'a> {
    fn element(self, (key, value): &Round<'a>) -> Outcome<'a> {
        if self.is_of_list { value.clone() } else { Ok(key.clone()) }
    }
}
