//! Merges a patch into a map.

use std::collections::{HashMap, HashSet};
use std::mem;

use serde_json::Value;

use super::list;
use crate::diagnostic::quote;
use crate::merge::directive::{self, DELETE_VALUES, Marker, SET_ORDER};
use crate::merge::error::{MergeError, Outcome};
use crate::merge::{Object, field_of, item_of};
use crate::object::without_nulls;
use crate::schema::Node;

pub(super) fn merge(map: &mut Object, patch: &Object, node: Option<&Node>) -> Outcome<()> {
    if let Some(marker) = Marker::of_map(patch) {
        *map = if marker == Marker::Replace { directive::strip_map(patch) } else { Object::new() };
        return Ok(());
    }
    if let Some(retained) = directive::retained_keys(patch)? {
        let retained: HashSet<&str> = retained.into_iter().collect();
        map.retain(|key, _| retained.contains(key.as_str()));
    }
    let orders: HashMap<&str, &[Value]> = directive::for_lists(patch, SET_ORDER).collect();
    for (field, order) in directive::for_lists(patch, SET_ORDER) {
        merge_ordered(map, field, patch.get(field), order, field_of(node, field))?;
    }
    let mut removed = HashSet::new();
    for (key, change) in directive::data(patch).filter(|(key, _)| !orders.contains_key(key.as_str())) {
        if !merge_field(map, key, change, field_of(node, key)).map_err(|error| error.under(key))? {
            removed.insert(key);
        }
    }
    map.retain(|key, _| !removed.contains(key));
    for (field, values) in directive::for_lists(patch, DELETE_VALUES) {
        if let Some(Value::Array(list)) = map.get_mut(field) {
            directive::delete_values(list, values);
        }
    }
    Ok(())
}

/// Answers whether the key stays.
fn merge_field(map: &mut Object, key: &str, change: &Value, node: Option<&Node>) -> Outcome<bool> {
    match (map.get_mut(key), change) {
        (_, Value::Null) => return Ok(false),
        (Some(Value::Object(old)), Value::Object(patch)) => {
            if Marker::of_map(patch).is_none() && node.is_some_and(|node| node.has_patch_strategy("replace"))
            {
                *old = directive::strip_map(patch);
            } else {
                merge(old, patch, node)?;
            }
        }
        (Some(Value::Array(old)), Value::Array(patch)) => {
            *old = list::merge(mem::take(old), patch, node)?.items;
        }
        _ => match new_value(change, node) {
            Some(value) => drop(map.insert(key.to_owned(), without_nulls(value))),
            None => return Ok(false),
        },
    }
    Ok(true)
}

/// What a patch leaves where there is nothing to merge with.
fn new_value(change: &Value, node: Option<&Node>) -> Option<Value> {
    match (change, Marker::of(change)) {
        (_, Some(Marker::Delete)) => None,
        // kubectl and the API server add nothing for a replacement of what is not there.
        (_, Some(Marker::Replace)) if node.is_some_and(|node| node.is_builtin) => None,
        (Value::Object(map), _) => Some(
            directive::data(map)
                .filter_map(|(key, child)| Some((key.clone(), new_value(child, field_of(node, key))?)))
                .collect(),
        ),
        (Value::Array(items), _) => Some(Value::Array(new_items(items, node))),
        _ => Some(change.clone()),
    }
}

fn new_items(items: &[Value], node: Option<&Node>) -> Vec<Value> {
    let data = items.iter().filter(|item| Marker::of(item).is_none());
    data.filter_map(|item| new_value(item, item_of(node))).collect()
}

/// Merges a list for which the patch has a `$setElementOrder`.
fn merge_ordered(
    map: &mut Object,
    field: &str,
    change: Option<&Value>,
    order: &[Value],
    node: Option<&Node>,
) -> Outcome<()> {
    let in_directive = |error: MergeError| error.under(&format!("{SET_ORDER}{field}"));
    let not_a_list = |value: &Value| in_directive(MergeError::wrong_type(&quote(field), "a list", value));
    let old = match map.get_mut(field).map(Value::take) {
        Some(Value::Array(old)) => Some(old),
        Some(other) => return Err(not_a_list(&other)),
        None => None,
    };
    let patch = change.map(|change| change.as_array().ok_or_else(|| not_a_list(change))).transpose()?;
    let order = list::Order::new(order, node).map_err(in_directive)?;
    if let Some(patch) = patch {
        order.check_covers(patch).map_err(|error| error.under(field))?;
    }
    let merged = match (old, patch) {
        (Some(old), Some(patch)) => list::merge(old, patch, node).map_err(|error| error.under(field))?,
        (Some(old), None) => list::Merged { former: old.clone(), items: old },
        (None, Some(patch)) => list::Merged { former: Vec::new(), items: new_items(patch, node) },
        (None, None) => return Ok(()),
    };
    map.insert(field.to_owned(), Value::Array(order.arrange(merged).map_err(in_directive)?));
    Ok(())
}
