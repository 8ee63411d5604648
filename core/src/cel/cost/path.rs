//! The place in the schema from which the estimate takes the size of a value.
//! As `sizeEstimator`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::cel::declared::Declared;
use crate::cel::functions::Library;

/// Where paths lead.
#[derive(Clone, Copy)]
pub(super) struct Root<'s> {
    pub(super) subject: Declared<'s>,
    pub(super) library: Library,
}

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

    /// In a CRD the first step counts as `self`, whatever it is.
    pub(super) fn most_elements(&self, root: Root, further: Option<Step>) -> Option<u64> {
        let shared = self.shared.borrow();
        let (first, rest) = shared.get(..self.len)?.split_first()?;
        if root.subject.name().is_some_and(|name| !matches!(first, Step::Field(first) if *first == name)) {
            return None;
        }
        let (mut place, mut steps) = (root.subject, rest.iter().copied().chain(further));
        while let Some(step) = steps.next() {
            place = match step {
                Step::Field(name) => place.field(name).or_else(|| place.sized_element())?,
                Step::Elements => place.element()?,
                Step::Keys => return place.longest_key().filter(|_| steps.next().is_none()),
                Step::Indexes => return None,
            };
        }
        place.most_elements(root.library)
    }
}
