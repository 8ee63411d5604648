//! The way of an input's outcomes into a report.

use super::review::Review;
use super::sequence::{Checked, Sequence};
use super::unchecked::Unchecked;
use super::{Outcome, Validator};
use crate::diagnostic::no_objects;

/// Takes checked entries in input order.
pub struct Run<'a> {
    validator: &'a Validator,
    sequence: Sequence<'a>,
    unchecked: Unchecked,
    review: Review<'a>,
    has_rows: bool,
}

impl<'a> Run<'a> {
    /// Starts an input.
    pub fn new(validator: &'a Validator) -> Self {
        let (sequence, review) = (Sequence::new(validator), Review::new(&validator.rules));
        Self { validator, sequence, unchecked: Unchecked::default(), review, has_rows: false }
    }

    /// Gives the outcomes that are final now.
    pub fn add(&mut self, checked: Checked) -> Vec<Outcome> {
        let outcomes = self.sequence.add(checked);
        self.reviewed(outcomes)
    }

    /// Gives the rest, and an error if the input held nothing to check.
    pub fn finish(mut self) -> Vec<Outcome> {
        let last = std::mem::replace(&mut self.sequence, Sequence::new(self.validator)).finish();
        let mut outcomes = self.reviewed(last);
        let summaries = self.unchecked.finish().into_iter().filter(|note| self.validator.shows(note));
        outcomes.extend(summaries.filter_map(|note| self.review.apply(Outcome::Note(note))));
        outcomes.extend(
            self.review.finish().into_iter().filter(|it| self.validator.shows(it)).map(Outcome::Note),
        );
        outcomes.extend((!self.has_rows && !self.validator.allow_empty).then(|| Outcome::Note(no_objects())));
        outcomes
    }

    fn reviewed(&mut self, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        for outcome in &mut outcomes {
            if let Outcome::Verdict(row) = outcome {
                self.has_rows = true;
                self.unchecked.take_from(row);
            }
        }
        outcomes.into_iter().filter_map(|outcome| self.review.apply(outcome)).collect()
    }
}
