//! Remembers how each field was reached, so that a path is built only for a finding.

use std::borrow::Cow;
use std::cell::RefCell;

use crate::path::{Path, Segment};

/// The number of steps that were taken up to a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot(usize);

impl Spot {
    pub(super) const ROOT: Self = Self(0);
}

pub(super) enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// Each step, with the spot that it started from.
#[derive(Default)]
pub(super) struct Trail<'a>(RefCell<Vec<(Spot, Step<'a>)>>);

impl<'a> Trail<'a> {
    pub(super) fn extend(&self, from: Spot, step: Step<'a>) -> Spot {
        let mut steps = self.0.borrow_mut();
        steps.push((from, step));
        Spot(steps.len())
    }

    pub(super) fn path(&self, to: Spot) -> Path {
        let steps = self.0.borrow();
        let step_to = |spot: Spot| steps.get(spot.0.checked_sub(1)?);
        let backwards: Vec<_> = std::iter::successors(step_to(to), |(from, _)| step_to(*from)).collect();
        let segment = |(_, step): &(Spot, Step)| match step {
            Step::Key(key) => Segment::Key(key.to_string()),
            Step::Index(index) => Segment::Index(*index),
        };
        backwards.into_iter().rev().map(segment).collect()
    }
}
