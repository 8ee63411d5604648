//! The way from an object to the value at hand. Most values never need it as a [`Path`], so it only borrows.

use crate::path::{Path, Segment};

#[derive(Clone, Copy)]
pub(super) enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub(super) fn path(self) -> Path {
        let (outer, step) = match self {
            Self::Root => return Path::root(),
            Self::Key(outer, key) => (outer, Segment::Key(key.to_owned())),
            Self::Index(outer, index) => (outer, Segment::Index(index)),
        };
        let mut path = outer.path();
        path.push(step);
        path
    }

    /// The key of the value, or that of the list which holds it.
    pub(super) fn key(&self) -> &str {
        match self {
            Self::Root => "",
            Self::Key(_, key) => key,
            Self::Index(outer, _) => outer.key(),
        }
    }
}
