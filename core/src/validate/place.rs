//! A value that knows where it is, at no cost until somebody asks.

use serde_json::Value;

use crate::path::{Path, Segment};

/// A value, with a chain of references to the places around it. The chain lives on the stack.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) value: &'a Value,
    parent: Option<(&'a Place<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Place<'a> {
    pub(super) fn root(object: &'a Value) -> Self {
        Self { value: object, parent: None }
    }

    /// One field, which is null when it is absent.
    pub(super) fn field(&'a self, key: &'a str) -> Self {
        self.child(Step::Key(key), &self.value[key])
    }

    /// The entries of a map; none for any other value.
    pub(super) fn entries(&'a self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), self.child(Step::Key(key), value)))
    }

    /// The items of a list; none for any other value.
    pub(super) fn items(&'a self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().into_iter().flatten();
        items.enumerate().map(|(index, value)| self.child(Step::Index(index), value))
    }

    pub(super) fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    pub(super) fn path(&self) -> Path {
        let links = std::iter::successors(self.parent, |(parent, _)| parent.parent);
        let steps: Vec<Step> = links.map(|(_, step)| step).collect();
        let segment = |step| match step {
            Step::Key(key) => Segment::Key(key.to_owned()),
            Step::Index(index) => Segment::Index(index),
        };
        steps.into_iter().rev().map(segment).collect()
    }

    fn child(&'a self, step: Step<'a>, value: &'a Value) -> Self {
        Self { value, parent: Some((self, step)) }
    }
}
