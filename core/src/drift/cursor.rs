//! Where a comparison is. Paths are only spelled out when something is recorded.

use super::canonical::framed;
use crate::path::{Path, Segment};

#[derive(Clone, Copy)]
pub(super) enum Cursor<'a> {
    Root,
    Key(&'a Cursor<'a>, &'a str),
    Item(&'a Cursor<'a>, &'a Item),
}

/// The position of an item on the side that lacks it.
pub(super) const NOWHERE: usize = usize::MAX;

/// A list item, which may have another position on each side.
pub(super) struct Item {
    pub(super) desired_index: usize,
    pub(super) live_index: usize,
    /// The same in every version of the list.
    pub(super) identity: String,
    /// What a person would write to pick the item.
    pub(super) selector: Segment,
}

impl Cursor<'_> {
    pub(super) fn in_desired(self) -> Path {
        self.path(|item| Segment::Index(item.desired_index))
    }

    pub(super) fn in_live(self) -> Path {
        self.path(|item| Segment::Index(item.live_index))
    }

    pub(super) fn shown(self) -> Path {
        self.path(|item| item.selector.clone())
    }

    /// Names the place in a fingerprint.
    pub(super) fn identity(self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Key(parent, key) => framed(parent.identity() + ".", key),
            Self::Item(parent, item) => framed(parent.identity() + "[", &item.identity),
        }
    }

    fn path(self, segment: fn(&Item) -> Segment) -> Path {
        let (parent, last) = match self {
            Self::Root => return Path::root(),
            Self::Key(parent, key) => (parent, Segment::Key(key.to_owned())),
            Self::Item(parent, item) => (parent, segment(item)),
        };
        let mut path = parent.path(segment);
        path.push(last);
        path
    }
}
