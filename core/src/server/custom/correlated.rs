//! A value with its schema and its old value, and how the server pairs old with new further in.

use std::collections::HashMap;

use serde_json::Value;

use crate::object::{Read, member};
use crate::path::Segment;
use crate::schema::{ListType, Node};

/// As the server's `CorrelatedObject`.
#[derive(Clone, Copy)]
pub(super) struct Correlated<'v, 's> {
    pub(super) value: &'v Value,
    /// `None` also where the server cannot tell which old value belongs here, as in a plain list.
    pub(super) old: Option<&'v Value>,
    pub(super) schema: &'s Node,
    /// It never counts as unchanged, since the metadata that the server adds has no schema.
    pub(super) is_whole_object: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'v> {
    Key(&'v str),
    Index(usize),
}

impl From<Step<'_>> for Segment {
    fn from(step: Step) -> Self {
        match step {
            Step::Key(key) => Self::Key(key.to_owned()),
            Step::Index(index) => Self::Index(index),
        }
    }
}

impl<'v, 's> Correlated<'v, 's> {
    pub(super) fn new(value: &'v Value, schema: &'s Node) -> Self {
        Self { value, old: None, schema, is_whole_object: false }
    }

    /// Visits the entries or items that have a schema.
    pub(super) fn each_inside(self, mut visit: impl FnMut(Step<'v>, Self)) {
        match (self.value, &self.schema.items) {
            (Value::Object(entries), _) => {
                for (key, value) in entries {
                    let Some(schema) = self.schema.member(key) else { continue };
                    let old = self.old.and_then(Value::as_object).and_then(|old| member(old, key));
                    visit(Step::Key(key), Self { old, ..Self::new(value, schema) });
                }
            }
            (Value::Array(items), Some(schema)) => {
                let old_items = self.old.filter(|_| self.schema.list_type == ListType::Map);
                let by_key = old_items.map(|old| by_identity(old, self.schema));
                for (index, value) in items.iter().enumerate() {
                    let old = by_key.as_ref().and_then(|old| old.get(&identity(value, self.schema)).copied());
                    visit(Step::Index(index), Self { old, ..Self::new(value, schema) });
                }
            }
            _ => {}
        }
    }

    /// Whether an update takes the last item from a set or a keyed list.
    pub(super) fn is_emptied(self) -> bool {
        let is_empty = |list: &Value| list.as_array().map(Vec::is_empty);
        self.schema.list_type != ListType::Atomic
            && (is_empty(self.value), self.old.and_then(is_empty)) == (Some(true), Some(false))
    }

    /// An update may keep such a value, even if it breaks the schema. A field with no schema counts as changed.
    pub(super) fn is_unchanged(self) -> bool {
        let (length, old_length) = match (self.value, self.old) {
            _ if self.is_whole_object => return false,
            (Value::Object(new), Some(Value::Object(old))) => (new.len(), old.len()),
            (Value::Array(new), Some(Value::Array(old))) if self.schema.list_type == ListType::Map => {
                (new.len(), old.len())
            }
            (new, old) => return Some(new) == old,
        };
        let mut unchanged = 0;
        self.each_inside(|_, inner| unchanged += usize::from(inner.is_unchanged()));
        length == old_length && length == unchanged
    }
}

/// What sets an item of a set or of a keyed list apart.
pub(super) fn identity<'v>(item: &'v Value, list: &Node) -> Vec<Option<&'v Value>> {
    match list.list_type {
        ListType::Map => list.list_keys.iter().map(|key| item.get(key)).collect(),
        ListType::Set | ListType::Atomic => vec![Some(item)],
    }
}

/// Of two items with one identity, the first counts.
fn by_identity<'v>(items: &'v Value, list: &Node) -> HashMap<Vec<Option<&'v Value>>, &'v Value> {
    items.items().iter().rev().map(|item| (identity(item, list), item)).collect()
}

/// What an apply would give if all that the manifest leaves out belonged to other writers.
pub(super) fn merged(new: &Value, live: &Value, schema: &Node) -> Value {
    match (new, live) {
        (Value::Object(new), Value::Object(live)) if !schema.is_atomic_map => {
            let mut all = live.clone();
            for (key, value) in new {
                let both = live.get(key).map(|live| merged(value, live, schema.member_or_any(key)));
                all.insert(key.clone(), both.unwrap_or_else(|| value.clone()));
            }
            all.into()
        }
        (Value::Array(items), Value::Array(live_items)) if schema.list_type != ListType::Atomic => {
            let (own, theirs) = (by_identity(new, schema), by_identity(live, schema));
            let merge = |item: &Value| match theirs.get(&identity(item, schema)) {
                Some(live) => merged(item, live, schema.item_or_any()),
                None => item.clone(),
            };
            let kept = live_items.iter().filter(|item| !own.contains_key(&identity(item, schema)));
            items.iter().map(merge).chain(kept.cloned()).collect()
        }
        _ => new.clone(),
    }
}
