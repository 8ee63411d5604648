//! What makes two list items the same item.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use serde_json::Value;

use super::Object;
use super::error::{MergeError, Outcome, as_map};
use crate::diagnostic::quote;
use crate::schema::{ListType, Node};

/// The values that identify one item.
pub(super) type Key = Vec<Value>;

/// An item's key, and how many earlier items share it. Duplicates pair up in their order.
pub(super) type Occurrence = (Option<Key>, usize);

pub(super) enum Identity {
    /// The list is a set: an item is its own key.
    Whole,
    /// Items are maps, told apart by these fields.
    Fields(Vec<KeyField>),
}

pub(super) struct KeyField {
    pub(super) name: String,
    pub(super) default: Option<Value>,
}

impl Identity {
    /// How a strategic patch merges this list, or `None` if it replaces it.
    pub(super) fn of(list: Option<&Node>) -> Option<Self> {
        let list = list?;
        if !list.is_builtin {
            return Self::declared(list);
        }
        list.has_patch_strategy("merge")
            .then(|| list.patch_merge_key.map_or(Self::Whole, |key| Self::named([key])))
    }

    /// What `x-kubernetes-list-type` says. For ports it is finer than the merge key.
    pub(super) fn declared(list: &Node) -> Option<Self> {
        let key_field = |name: &String| KeyField {
            name: name.clone(),
            default: list
                .item()
                .and_then(|item| item.field(name))
                .and_then(|field| field.default.as_ref().cloned()),
        };
        match list.list_type {
            ListType::Set => Some(Self::Whole),
            ListType::Map if !list.list_keys.as_slice().is_empty() => {
                Some(Self::Fields(list.list_keys.as_slice().iter().map(key_field).collect()))
            }
            _ => None,
        }
    }

    pub(super) fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::Fields(
            names.into_iter().map(|name| KeyField { name: name.to_owned(), default: None }).collect(),
        )
    }

    pub(super) fn key(&self, item: &Value) -> Outcome<Key> {
        let Self::Fields(fields) = self else { return Ok(vec![item.clone()]) };
        let item = as_map("an item of this list", item)?;
        fields.iter().map(|field| field.value_in(item).cloned()).collect()
    }

    pub(super) fn keys(&self, items: &[Value]) -> Outcome<Vec<Key>> {
        items
            .iter()
            .enumerate()
            .map(|(index, item)| self.key(item).map_err(|error| error.at(index)))
            .collect()
    }

    /// Where the merge key does not tell items apart (one port on two protocols), all the list's keys do.
    pub(super) fn sharpened(self, node: Option<&Node>, lists: [&[Value]; 3]) -> Self {
        let usable = |identity: &Self, test: fn(Vec<Key>) -> bool| {
            lists.iter().all(|list| identity.keys(list).is_ok_and(test))
        };
        if usable(&self, all_distinct) {
            return self;
        }
        node.and_then(Self::declared).filter(|finer| usable(finer, |_| true)).unwrap_or(self)
    }

    pub(super) fn occurrences(&self, items: &[Value]) -> Vec<Occurrence> {
        let mut counts = HashMap::new();
        let number = |key: Option<Key>| {
            let count = counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0);
            (key, *count)
        };
        items.iter().map(|item| self.key(item).ok()).map(number).collect()
    }

    /// The key fields that `item` spells out.
    pub(super) fn fields_of(&self, item: &Value) -> Object {
        let Self::Fields(fields) = self else { return Object::new() };
        fields.iter().filter_map(|field| Some((field.name.clone(), item.get(&field.name)?.clone()))).collect()
    }
}

impl KeyField {
    pub(super) fn value_in<'a>(&'a self, item: &'a Object) -> Outcome<&'a Value> {
        item.get(&self.name)
            .filter(|value| !value.is_null())
            .or(self.default.as_ref())
            .ok_or_else(|| MergeError::new(format!("an item lacks its merge key {}", quote(&self.name))))
    }
}

pub(super) fn all_distinct<T: Hash + Eq>(values: impl IntoIterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    values.into_iter().all(|value| seen.insert(value))
}
