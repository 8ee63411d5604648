//! Remembers how each field was reached, so that a path is built only for a finding.

use std::cell::RefCell;

use crate::path::{Path, Segment};

/// The number of steps that were taken up to a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot(usize);

impl Spot {
    pub(super) const ROOT: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    /// A key that does not live as long as the object, by its position among such keys.
    CopiedKey(usize),
    Index(usize),
}

pub(super) struct Trail<'a> {
    /// Each step, with the spot that it started from.
    steps: RefCell<Vec<(Spot, Step<'a>)>>,
    copied_keys: RefCell<Vec<String>>,
}

impl Default for Trail<'_> {
    fn default() -> Self {
        const ORDINARY_STEPS: usize = 512;
        Self { steps: Vec::with_capacity(ORDINARY_STEPS).into(), copied_keys: RefCell::default() }
    }
}

impl<'a> Trail<'a> {
    #[inline]
    pub(super) fn extend(&self, from: Spot, step: Step<'a>) -> Spot {
        let mut steps = self.steps.borrow_mut();
        steps.push((from, step));
        Spot(steps.len())
    }

    pub(super) fn copy_key(&self, key: &str) -> Step<'a> {
        let mut keys = self.copied_keys.borrow_mut();
        keys.push(key.to_owned());
        Step::CopiedKey(keys.len() - 1)
    }

    pub(super) fn path(&self, to: Spot) -> Path {
        let steps = self.steps.borrow();
        let step_to = |spot: Spot| steps.get(spot.0.checked_sub(1)?);
        let backwards: Vec<_> = std::iter::successors(step_to(to), |(from, _)| step_to(*from)).collect();
        let segment = |(_, step): &(Spot, Step)| match *step {
            Step::Key(key) => Segment::Key(key.to_owned()),
            Step::CopiedKey(position) => Segment::Key(self.copied_keys.borrow()[position].clone()),
            Step::Index(index) => Segment::Index(index),
        };
        backwards.into_iter().rev().map(segment).collect()
    }
}
