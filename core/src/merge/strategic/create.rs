//! Generates a strategic merge patch.
//!
//! Merging cannot reach every list: a merge key may be missing or repeated. The patch then replaces the
//! nearest list or map around the change that can be replaced exactly. `None` here stands for that need.

use std::collections::HashMap;

use serde_json::Value;

use crate::merge::directive::{self, DELETE_VALUES, Marker, RETAIN_KEYS, SET_ORDER};
use crate::merge::error::{Outcome, as_map};
use crate::merge::identity::{Identity, Key, all_distinct};
use crate::merge::{Object, field_of, item_of, merge_patch};
use crate::schema::Node;

pub(in crate::merge) fn create(original: &Value, modified: &Value, node: Option<&Node>) -> Outcome<Value> {
    let (old, new) = (as_map("the original", original)?, as_map("the modified object", modified)?);
    directive::forbid(original)?;
    directive::forbid(modified)?;
    Ok(Value::Object(map_patch(old, new, node)))
}

fn map_patch(old: &Object, new: &Object, node: Option<&Node>) -> Object {
    let retains_keys = node.is_some_and(|node| node.has_patch_strategy("retainKeys"));
    map_changes(old, new, node, retains_keys).unwrap_or_else(|| Marker::Replace.on(new.clone()))
}

fn map_changes(old: &Object, new: &Object, node: Option<&Node>, retains_keys: bool) -> Option<Object> {
    let present = || new.iter().filter(|(_, value)| !value.is_null());
    let mut patch = Object::new();
    for (key, value) in present().filter(|(key, value)| old.get(*key) != Some(value)) {
        let node = field_of(node, key);
        match (old.get(key), value, Identity::of(node)) {
            (Some(Value::Object(old)), Value::Object(new), _)
                if !node.is_some_and(|n| n.has_patch_strategy("replace")) =>
            {
                let change = map_patch(old, new, node);
                patch.extend((!change.is_empty()).then(|| (key.clone(), Value::Object(change))));
            }
            (Some(Value::Array(old)), Value::Array(new), Some(identity)) => {
                patch.extend(list_changes(old, new, &identity, node)?.into_entries(key));
            }
            _ => drop(patch.insert(key.clone(), value.clone())),
        }
    }
    patch.extend(merge_patch::removals(old, new));
    if retains_keys && !patch.is_empty() {
        patch.insert(RETAIN_KEYS.to_owned(), present().map(|(key, _)| key.as_str()).collect());
    }
    Some(patch)
}

#[derive(Default)]
struct ListChanges {
    order: Vec<Value>,
    items: Vec<Value>,
    deleted_values: Vec<Value>,
}

impl ListChanges {
    fn into_entries(self, field: &str) -> impl Iterator<Item = (String, Value)> {
        [(SET_ORDER, self.order), ("", self.items), (DELETE_VALUES, self.deleted_values)]
            .into_iter()
            .filter(|(_, entries)| !entries.is_empty())
            .map(move |(prefix, entries)| (format!("{prefix}{field}"), Value::Array(entries)))
    }
}

fn list_changes(
    old: &[Value],
    new: &[Value],
    identity: &Identity,
    node: Option<&Node>,
) -> Option<ListChanges> {
    if matches!(identity, Identity::Whole) {
        return set_changes(old, new);
    }
    let new_keys = identity.keys(new).ok()?;
    keyed_changes(old, new, &new_keys, identity, node).or_else(|| {
        // A replacement brings the items that share a key together, so they must be together already.
        let runs = new_keys.chunk_by(|one, next| one == next).filter_map(<[Key]>::first);
        let marker = Value::Object(Marker::Replace.on(Object::new()));
        let items = [marker].into_iter().chain(new.iter().cloned()).collect();
        all_distinct(runs).then(|| ListChanges { items, ..ListChanges::default() })
    })
}

fn keyed_changes(
    old: &[Value],
    new: &[Value],
    new_keys: &[Key],
    identity: &Identity,
    node: Option<&Node>,
) -> Option<ListChanges> {
    let old_keys = identity.keys(old).ok()?;
    if !all_distinct(&old_keys) || !all_distinct(new_keys) {
        return None;
    }
    let retains_keys = node.is_some_and(|node| node.has_patch_strategy("retainKeys"));
    let mut unmatched: HashMap<&Key, &Value> = old_keys.iter().zip(old).collect();
    let mut items = Vec::new();
    for (key, item) in new_keys.iter().zip(new) {
        let Some(before) = unmatched.remove(key) else {
            items.push(item.clone());
            continue;
        };
        let change = map_changes(before.as_object()?, item.as_object()?, item_of(node), retains_keys)?;
        if !change.is_empty() {
            items.push(identity.fields_of(item).into_iter().chain(change).collect());
        }
    }
    let gone = old_keys.iter().filter_map(|key| unmatched.get(key));
    items.extend(gone.map(|item| Value::Object(Marker::Delete.on(identity.fields_of(item)))));
    let order = new.iter().map(|item| Value::Object(identity.fields_of(item))).collect();
    Some(ListChanges { order, items, deleted_values: Vec::new() })
}

fn set_changes(old: &[Value], new: &[Value]) -> Option<ListChanges> {
    let all_are = |test: fn(&Value) -> bool| old.iter().chain(new).all(test);
    if !(all_are(Value::is_string) || all_are(Value::is_number)) || !all_distinct(old) || !all_distinct(new) {
        return None;
    }
    let (mut items, mut deleted_values) = (new.to_vec(), old.to_vec());
    directive::delete_values(&mut items, old);
    directive::delete_values(&mut deleted_values, new);
    Some(ListChanges { order: new.to_vec(), items, deleted_values })
}
