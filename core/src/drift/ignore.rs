//! The places of one object that ignore rules match.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::path::{Path, PathRule, Segment};
use crate::stored::folded;

/// A tree of places, walked alongside the object.
#[derive(Default)]
pub(super) struct Ignored {
    whole: bool,
    children: BTreeMap<Segment, Ignored>,
}

static NOTHING: Ignored = Ignored { whole: false, children: BTreeMap::new() };

impl Ignored {
    /// `object` has its `stringData` folded into `data` already.
    pub(super) fn of(object: &Value, rules: &[PathRule]) -> Self {
        let mut root = Self::default();
        for rule in rules.iter().filter_map(|rule| rule.path_for(object)) {
            for place in folded(rule, object).select(object) {
                let steps = place.segments().iter();
                steps.fold(&mut root, |node, step| node.children.entry(step.clone()).or_default()).whole =
                    true;
            }
        }
        root
    }

    pub(super) fn is_whole(&self) -> bool {
        self.whole
    }

    pub(super) fn is_partial(&self) -> bool {
        !self.children.is_empty()
    }

    pub(super) fn key(&self, key: &str) -> &Self {
        if self.is_partial() { self.child(&Segment::Key(key.to_owned())) } else { &NOTHING }
    }

    pub(super) fn index(&self, index: usize) -> &Self {
        self.child(&Segment::Index(index))
    }

    pub(super) fn covers(&self, path: &Path) -> bool {
        path.segments().iter().fold(self, Self::child).whole
    }

    fn child(&self, step: &Segment) -> &Self {
        if self.whole { self } else { self.children.get(step).unwrap_or(&NOTHING) }
    }
}
