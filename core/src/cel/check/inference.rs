//! Which types fit each other, and what that tells of those that are still open.
//! As `isAssignable` in cel-go's checker.

use std::cell::Cell;

use crate::cel::types::Type;

/// A short expression can have a type of exponential size.
const MOST_STEPS: usize = 2_000_000;
const MOST_LEVELS: usize = 200;

#[derive(Default)]
pub(super) struct Inference<'s> {
    /// What each open type has been found to be.
    found: Vec<Option<Type<'s>>>,
    /// What to restore if the running comparison fails.
    replaced: Vec<(usize, Option<Type<'s>>)>,
    steps: Cell<usize>,
}

impl<'s> Inference<'s> {
    /// The number of a new open type.
    pub(super) fn open(&mut self) -> usize {
        self.found.push(None);
        self.found.len() - 1
    }

    /// Then no answer can be trusted.
    pub(super) fn has_given_up(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }

    /// Learns nothing unless all pairs fit.
    pub(super) fn all_fit<'t>(
        &mut self,
        pairs: impl IntoIterator<Item = (&'t Type<'s>, &'t Type<'s>)>,
    ) -> bool
    where
        's: 't,
    {
        self.replaced.clear();
        let all_fit = pairs.into_iter().all(|(one, other)| self.unify(one, other, 0));
        while !all_fit && let Some((open, earlier)) = self.replaced.pop() {
            self.record(open, earlier);
        }
        all_fit
    }

    pub(super) fn fits(&mut self, one: &Type<'s>, other: &Type<'s>) -> bool {
        self.all_fit([(one, other)])
    }

    /// With all that is known so far.
    pub(super) fn known(&self, given: &Type<'s>) -> Type<'s> {
        self.substituted(given, false, 0)
    }

    /// What is still open in the end is `dyn`.
    pub(super) fn settled(&self, given: &Type<'s>) -> Type<'s> {
        self.substituted(given, true, 0)
    }

    /// The one that says less.
    pub(super) fn more_general(&self, one: &Type<'s>, other: &Type<'s>) -> Type<'s> {
        if self.says_no_more(one, other, 0) { one.clone() } else { other.clone() }
    }

    fn goes_on(&self, level: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(if level > MOST_LEVELS { MOST_STEPS } else { 1 }));
        !self.has_given_up()
    }

    fn found(&self, given: &Type<'s>) -> Option<&Type<'s>> {
        if let Type::Open(open) = given { self.found.get(*open)?.as_ref() } else { None }
    }

    fn record(&mut self, open: usize, found: Option<Type<'s>>) -> Option<Type<'s>> {
        self.found.get_mut(open).and_then(|place| std::mem::replace(place, found))
    }

    fn substituted(&self, given: &Type<'s>, closes: bool, level: usize) -> Type<'s> {
        match self.found(given) {
            _ if !self.goes_on(level) => Type::Dyn,
            Some(found) => self.substituted(found, closes, level + 1),
            None if closes && matches!(given, Type::Open(_)) => Type::Dyn,
            None => given.with_parameters(|inner| self.substituted(inner, closes, level + 1)),
        }
    }

    fn unify(&mut self, one: &Type<'s>, other: &Type<'s>, level: usize) -> bool {
        if !self.goes_on(level) {
            return true;
        }
        if let Type::Open(open) = other {
            let was_found = self.found(other).is_some();
            let is_bound = self.bind(*open, one, level);
            if is_bound || was_found {
                return is_bound;
            }
        }
        match (one, other) {
            (Type::Open(open), _) => self.bind(*open, other, level),
            (Type::Dyn, _) | (_, Type::Dyn) | (Type::Meta(_), Type::Meta(_)) => true,
            (Type::Null, nullable) | (nullable, Type::Null) => matches!(
                nullable,
                Type::Null
                    | Type::Duration
                    | Type::Time
                    | Type::Optional(_)
                    | Type::Opaque(_)
                    | Type::Struct(_)
                    | Type::Variables
            ),
            _ => {
                let mut pairs = one.parameters().iter().zip(other.parameters());
                one.is_like(other) && pairs.all(|(one, other)| self.unify(one, other, level + 1))
            }
        }
    }

    fn bind(&mut self, open: usize, given: &Type<'s>, level: usize) -> bool {
        let earlier = self.found(&Type::Open(open)).cloned();
        let meant = match &earlier {
            _ if *given == Type::Open(open) => return true,
            Some(earlier) if !self.unify(given, earlier, level + 1) => return false,
            Some(earlier) => self.more_general(given, earlier),
            None => given.clone(),
        };
        if self.occurs(open, &meant, level) {
            return earlier.is_some();
        }
        let replaced = self.record(open, Some(meant));
        self.replaced.push((open, replaced));
        true
    }

    fn occurs(&self, open: usize, within: &Type<'s>, level: usize) -> bool {
        let mut inside = self.found(within).into_iter().chain(within.parameters());
        !self.goes_on(level)
            || *within == Type::Open(open)
            || inside.any(|it| self.occurs(open, it, level + 1))
    }

    fn says_no_more(&self, one: &Type<'s>, other: &Type<'s>, level: usize) -> bool {
        let mut pairs = one.parameters().iter().zip(other.parameters());
        match (one, other) {
            (Type::Dyn | Type::Open(_), _) | (Type::Meta(_), Type::Meta(_)) => true,
            _ => {
                self.goes_on(level)
                    && one.is_like(other)
                    && pairs.all(|(one, other)| self.says_no_more(one, other, level + 1))
            }
        }
    }
}
