//! The way from an object to the value at hand. Most values never need it as a [`Path`], so it only borrows.

use super::{Path, Segment};

#[derive(Clone, Copy)]
pub(crate) enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub(crate) fn path(self) -> Path {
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
    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Root => "",
            Self::Key(_, key) => key,
            Self::Index(outer, _) => outer.key(),
        }
    }
}
