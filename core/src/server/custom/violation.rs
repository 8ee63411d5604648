//! What the checks find. A violation may yet be excused, or belong to a branch that does not count, so it gets
//! its message only at the end.

use std::collections::HashSet;

use super::correlated::Step;
use super::rules::Rule;
use crate::path::Segment;
use crate::schema::Keyword;

pub(super) enum Problem<'s> {
    Unmet(&'s Keyword),
    /// The same, for a keyword that the schema's nodes do not hold.
    #[cfg(feature = "json-schema")]
    UnmetInFull(Box<Keyword>),
    /// A demand that no [`Keyword`] stands for. The message holds no value of the object.
    #[cfg(feature = "json-schema")]
    Other(crate::diagnostic::Code, String),
    Missing,
    /// This field or any of the others would do.
    MissingChoice(Vec<String>),
    UnknownKey,
    /// With the keys of the list, if it has any.
    Duplicate(&'s [String]),
    /// This many branches of `oneOf` fit.
    Ambiguous(usize),
    RuleBroken {
        rule: &'s Rule,
        computed: Option<String>,
        is_transition: bool,
    },
    RuleFails(&'s Rule, String),
    RuleUnknown(&'s Rule, String),
    /// Completes "a schema with".
    Unsupported(&'static str),
}

pub(super) struct Violation<'s> {
    pub(super) problem: Problem<'s>,
    /// From the inside out.
    pub(super) way: Vec<Segment>,
    /// Whether it is only that of the nearest branch of several.
    pub(super) has_alternatives: bool,
}

#[derive(Default)]
pub(super) struct Violations<'s>(pub(super) Vec<Violation<'s>>);

impl Violation<'_> {
    fn keyword(&self) -> Option<&Keyword> {
        match &self.problem {
            Problem::Unmet(keyword) => Some(keyword),
            #[cfg(feature = "json-schema")]
            Problem::UnmetInFull(keyword) => Some(keyword),
            _ => None,
        }
    }

    fn is_error(&self) -> bool {
        !matches!(self.problem, Problem::RuleUnknown(..) | Problem::Unsupported(_))
    }
}

impl<'s> Violations<'s> {
    pub(super) fn of(check: impl FnOnce(&mut Self)) -> Self {
        let mut violations = Self::default();
        check(&mut violations);
        violations
    }

    /// Of branches that all fail, the one that was probably meant.
    pub(super) fn nearest(branches: Vec<Self>) -> Self {
        let missing: Option<Vec<_>> = branches.iter().map(Self::only_missing_field).collect();
        let is_of_other_type =
            |violation: &Violation| matches!(violation.keyword(), Some(Keyword::Type { .. }));
        let has_alternatives = branches.len() > 1 && missing.is_none();
        let distance = |branch: &Self| (branch.0.iter().any(is_of_other_type), branch.len());
        let mut nearest = branches.into_iter().min_by_key(distance).unwrap_or_default();
        nearest.0.iter_mut().for_each(|violation| violation.has_alternatives |= has_alternatives);
        if let Some((violation, names)) = nearest.0.first_mut().zip(missing) {
            violation.problem = Problem::MissingChoice(names);
        }
        nearest
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn add(&mut self, problem: Problem<'s>) {
        self.0.push(Violation { problem, way: Vec::new(), has_alternatives: false });
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// What `check` finds lies one step further in.
    pub(super) fn inside(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        let start = self.len();
        check(self);
        self.move_inside(start, step);
    }

    pub(super) fn move_inside(&mut self, start: usize, step: Step) {
        self.0.iter_mut().skip(start).for_each(|violation| violation.way.push(step.into()));
    }

    pub(super) fn has_error_since(&self, start: usize) -> bool {
        self.0.iter().skip(start).any(Violation::is_error)
    }

    /// The server runs no rule on an object with such a violation, since rules rely on types, sizes and required fields.
    pub(super) fn blocks_rules(&self) -> bool {
        self.0.iter().any(|violation| match violation.keyword() {
            Some(Keyword::Size { is_upper, .. }) => *is_upper,
            Some(Keyword::Type { .. } | Keyword::Allowed(_) | Keyword::Format { .. }) => true,
            _ => matches!(violation.problem, Problem::Missing | Problem::MissingChoice(_)),
        })
    }

    /// Drops what the server lets pass in a value that an update leaves as it is.
    pub(super) fn excuse_since(&mut self, start: usize) {
        let is_excused = |violation: &mut Violation| match violation.problem {
            Problem::RuleBroken { is_transition, .. } => !is_transition,
            Problem::RuleFails(..) => false,
            _ => violation.is_error(),
        };
        self.0.extract_if(start.., is_excused).for_each(drop);
    }

    /// Drops the errors at places where `other` has none.
    pub(super) fn keep_shared(&mut self, other: &Self) {
        let places: HashSet<_> = other.0.iter().filter(|it| it.is_error()).map(|it| &it.way).collect();
        self.0.retain(|violation| !violation.is_error() || places.contains(&violation.way));
    }

    fn only_missing_field(&self) -> Option<String> {
        let [Violation { problem: Problem::Missing, way, .. }] = self.0.as_slice() else { return None };
        if let [Segment::Key(name)] = way.as_slice() { Some(name.clone()) } else { None }
    }
}
