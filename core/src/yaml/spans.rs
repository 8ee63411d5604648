//! The side table of positions: a tree with the shape of a document's value.

use std::collections::HashMap;
use std::ops::Range;

use super::build::entries;
use super::tape::{Kind, Tape};
use crate::path::{Path, Segment};

/// Where a value stands. Through an alias, that is where it was written out.
pub(crate) struct Spans {
    pub(crate) key: Option<Range<usize>>,
    pub(crate) value: Range<usize>,
    pub(crate) children: Children,
}

pub(crate) enum Children {
    None,
    Items(Vec<Spans>),
    Fields(HashMap<String, Spans>),
}

impl Spans {
    pub(super) fn of(tape: &Tape, index: usize, key: Option<Range<usize>>) -> Self {
        let index = tape.resolve(index);
        let node = &tape.nodes()[index];
        let children = match node.kind {
            Kind::List { .. } => {
                Children::Items(tape.children(index).map(|item| Self::of(tape, item, None)).collect())
            }
            Kind::Map { .. } => {
                let mut fields = HashMap::new();
                for entry in entries(tape, index).unwrap_or_default() {
                    fields.insert(
                        entry.name,
                        Self::of(tape, entry.value, Some(tape.nodes()[entry.key].span.clone())),
                    );
                }
                Children::Fields(fields)
            }
            _ => Children::None,
        };
        Self { key, value: node.span.clone(), children }
    }

    /// The deepest value along `path`, and whether it is the one that `path` names.
    pub(crate) fn nearest(&self, path: &Path) -> (&Self, bool) {
        let mut here = self;
        for segment in path.segments() {
            let child = match (segment, &here.children) {
                (Segment::Key(key), Children::Fields(fields)) => fields.get(key),
                (Segment::Index(index), Children::Items(items)) => items.get(*index),
                _ => None,
            };
            let Some(child) = child else { return (here, false) };
            here = child;
        }
        (here, true)
    }

    /// A short stretch that stands for the value: its key, or else its own first key.
    pub(crate) fn heading(&self) -> Range<usize> {
        let first_key = || match &self.children {
            Children::Fields(fields) => fields
                .values()
                .filter_map(|field| field.key.clone())
                .find(|key| key.start == self.value.start),
            _ => None,
        };
        self.key.clone().or_else(first_key).unwrap_or_else(|| self.value.clone())
    }
}
