//! The macros that bind variables, such as `all` and `map`.

use super::compare::insert;
use super::cost::{self, NEW_LIST};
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
        if matches!(kind, Loop::OptMap | Loop::OptFlatMap) {
            return self.bind(kind, Binding { names, is_of_list: true }, range, body);
        }
        let range = range?;
        self.budget.spend_on(&range)?;
        let (binding, rounds) =
            (Binding { names, is_of_list: matches!(range, Val::List(_)) }, range.pairs()?);
        // The server expands a macro into a fold, and charges for reading and changing its result so far.
        self.budget.charge(if let Loop::ExistsOne { .. } = kind { 2 } else { 1 })?;
        if let Loop::All | Loop::Exists = kind {
            let (is_exists, mut left) = (kind == Loop::Exists, rounds.len());
            let asking = 2 + u64::from(is_exists);
            let outcome = self.decided_by(is_exists, rounds, |this, round| {
                left -= 1;
                this.budget.charge(asking + 1)?;
                this.in_round(binding, &round, body)?.truth()
            })?;
            return self.budget.charge(if left > 0 { asking } else { 0 }).map(|()| outcome);
        }
        let mut results = Vec::new();
        for round in rounds {
            if conditions.first().map_or(Ok(true), |it| self.in_round(binding, &round, it)?.truth())? {
                let result = self.in_round(binding, &round, body)?;
                self.budget.charge(match (kind, &result) {
                    (Loop::ExistsOne { .. } | Loop::Filter, Val::Bool(false)) => 0,
                    (Loop::ExistsOne { .. } | Loop::ToEntries, _) => 2,
                    (Loop::Filter, _) => NEW_LIST + 3,
                    (Loop::ToMap, _) => 3,
                    _ if body.is_constant => 2,
                    _ => NEW_LIST + 2,
                })?;
                results.push((result, round));
            }
        }
        self.gather(kind, binding, results)
    }

    fn bind(&mut self, kind: Loop, binding: Binding<'a>, value: Outcome<'a>, body: &'a Expr) -> Outcome<'a> {
        let value = match value {
            Ok(Val::Optional(Some(inner))) => Ok((*inner).clone()),
            Ok(Val::Optional(None)) => return self.budget.charge(2).and(value),
            Err(_) => return value,
            Ok(_) => return Err(Failure::Mismatch),
        };
        self.budget.charge(1 + u64::from(kind == Loop::OptMap))?;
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
            Loop::Map | Loop::ToList => Ok(Val::list(results.map(|(result, _)| result))),
            Loop::ToMap => Ok(Val::Map(results.map(|(result, (key, _))| (key, result)).collect())),
            Loop::ToEntries => self.merged(results.map(|(result, _)| result)),
            Loop::SortBy => {
                let keyed =
                    results.map(|(key, (_, item))| Ok((key, item?))).collect::<Result<Vec<_>, _>>()?;
                if self.budget.knows_types {
                    self.budget
                        .charge(2 + cost::of_sorting(keyed.len(), keyed.first().map(|(key, _)| key)))?;
                }
                library::sorted(keyed, self.budget)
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
