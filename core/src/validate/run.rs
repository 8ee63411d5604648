//! The way of an input's outcomes into a report.

use super::builds::merge_repeats;
use super::review::Review;
use super::sequence::{Checked, Sequence};
use super::summaries::Summaries;
use super::unchecked::Unchecked;
use super::{Outcome, Validator};
use crate::diagnostic::{Code, no_objects};
use crate::manifest::{Entry, Manifest};

/// Takes the checked entries that are in no build, in input order.
pub struct Run<'a> {
    sequence: Sequence<'a>,
    steps: Steps<'a>,
}

/// What the outcomes of loose files and of builds all pass through.
struct Steps<'a> {
    validator: &'a Validator,
    unchecked: Unchecked,
    summaries: Summaries,
    review: Review<'a>,
    has_content: bool,
}

impl<'a> Run<'a> {
    /// Starts an input.
    pub fn new(validator: &'a Validator) -> Self {
        let (unchecked, summaries) = Default::default();
        let steps = Steps {
            validator,
            unchecked,
            summaries,
            review: Review::new(&validator.rules),
            has_content: false,
        };
        Self { sequence: Sequence::new(validator), steps }
    }

    /// Gives the outcomes that are final now.
    pub fn add(&mut self, checked: Checked) -> Vec<Outcome> {
        checked.written.iter().for_each(|source| self.steps.review.read(source));
        self.steps.pass(self.sequence.add(checked))
    }

    /// Looks for waivers in the sources of the built objects among these.
    pub fn read_comments(&mut self, entries: &[Entry]) {
        let built = entries.iter().filter(|entry| entry.is_built()).filter_map(Entry::manifest);
        built.filter_map(Manifest::written).for_each(|source| self.steps.review.read(source));
    }

    /// Takes the outcomes of all builds. Gives the rest, and an error if the input held nothing to check.
    pub fn finish(self, of_builds: Vec<Outcome>) -> Vec<Outcome> {
        let Self { sequence, mut steps } = self;
        let mut outcomes = steps.pass(sequence.finish());
        let mut of_builds = steps.pass(of_builds);
        merge_repeats(&mut of_builds);
        outcomes.extend(of_builds);
        let Steps { validator, unchecked, summaries, mut review, has_content } = steps;
        let notes =
            summaries.finish().into_iter().chain(unchecked.finish()).filter(|note| validator.shows(note));
        outcomes.extend(notes.filter_map(|note| review.apply(Outcome::Note(note))));
        outcomes.extend(review.finish().into_iter().filter(|note| validator.shows(note)).map(Outcome::Note));
        outcomes.extend((!has_content && !validator.allow_empty).then(|| Outcome::Note(no_objects())));
        outcomes
    }
}

impl Steps<'_> {
    fn pass(&mut self, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        for outcome in &mut outcomes {
            match outcome {
                Outcome::Verdict(row) => {
                    self.has_content = true;
                    self.unchecked.take_from(row);
                }
                // A chart that was not built is no empty input.
                Outcome::Note(note) => {
                    self.has_content |= matches!(note.code, Code::NotBuilt | Code::BuildFailed)
                }
            }
        }
        let rest = outcomes.into_iter().filter_map(|outcome| self.summaries.take_from(outcome));
        rest.filter_map(|outcome| self.review.apply(outcome)).collect()
    }
}
