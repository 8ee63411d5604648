//! The place in the schema from which the estimate takes the size of a value.
//! As `sizeEstimator`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::cel::declared::Declared;
use crate::cel::types::Type;

#[derive(Clone, Copy)]
pub(super) enum Step<'e> {
    Field(&'e str),
    /// The items of a list, or the values of a map.
    Elements,
    Keys,
    Indexes,
}

/// The server's paths are Go slices, so a longer path overwrites the steps of another that has the same start and
/// room to spare. Its verdicts depend on that: in `a.b.all(c, c == a.d)`, `a.b` may get the size of `a.d`.
#[derive(Clone, Default)]
pub(super) struct Path<'e> {
    shared: Rc<RefCell<Vec<Step<'e>>>>,
    len: usize,
}

impl<'e> Path<'e> {
    pub(super) fn then(&self, step: Step<'e>) -> Self {
        let mut shared = self.shared.borrow_mut();
        if let Some(spare) = shared.get_mut(self.len) {
            *spare = step;
            return Self { shared: Rc::clone(&self.shared), len: self.len + 1 };
        }
        let mut grown = shared.clone();
        grown.resize((2 * self.len).max(1), step);
        Self { shared: Rc::new(RefCell::new(grown)), len: self.len + 1 }
    }

    /// The first step counts as `self`, whatever it is.
    pub(super) fn most_elements(&self, subject: Declared, further: Option<Step>) -> Option<u64> {
        let shared = self.shared.borrow();
        let mut steps = shared.get(1..self.len)?.iter().copied().chain(further);
        let mut place = subject;
        while let Some(step) = steps.next() {
            place = match step {
                Step::Field(name) => place.field(name)?,
                Step::Elements => place.element()?,
                // Keys count as empty.
                Step::Keys if matches!(place.value_type()?, Type::Map(_)) => {
                    return steps.next().is_none().then_some(0);
                }
                Step::Keys | Step::Indexes => return None,
            };
        }
        place.most_elements()
    }
}
