//! Takes one change back out of an object that others may have changed since.

use std::collections::{HashMap, HashSet};
use std::mem;

use serde_json::Value;

use super::identity::{Identity, Occurrence};
use super::order::ranks;
use super::{Object, field_of, item_of, schema_of};
use crate::object::Read;
use crate::schema::{Node, Schemas};

/// Where the object after the change comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum After {
    /// It is the server's answer.
    Answered,
    /// It was worked out from the patch, and so lacks the defaults that the server put into new maps.
    Presumed,
}

/// Where `before` and `after` differ, gives `live` the value of `before`. Keyed lists are compared item by item.
pub(crate) fn revert(live: &mut Value, [before, after]: [&Value; 2], source: After, schemas: &Schemas) {
    let node = schema_of(before, schemas);
    revert_map(live, [before, after], source, node);
}

fn revert_map(live: &mut Value, [before, after]: [&Value; 2], source: After, node: Option<&Node>) {
    let Some(live) = live.as_object_mut() else { return };
    let added = after.as_object().into_iter().flat_map(Object::keys).filter(|key| before.get(key).is_none());
    for key in before.as_object().into_iter().flat_map(Object::keys).chain(added) {
        let (old, new) = (before.get(key), after.get(key));
        if old == new {
            continue;
        }
        let (sides, node) = ([&before[key], &after[key]], field_of(node, key));
        let both_are = |test: fn(&Value) -> bool| old.is_none_or(test) && new.is_none_or(test);
        let is_reverted_in_part = match live.get_mut(key) {
            Some(current) if Some(&*current) == new => false,
            Some(map @ Value::Object(_)) if both_are(Value::is_object) => {
                revert_map(map, sides, source, node);
                old.is_some() || (source == After::Answered && !map.as_object().is_some_and(Object::is_empty))
            }
            Some(Value::Array(items)) if both_are(Value::is_array) => {
                let sides = sides.map(|side| side.items());
                revert_list(items, sides, source, node) && (old.is_some() || !items.is_empty())
            }
            _ => false,
        };
        match old {
            _ if is_reverted_in_part => {}
            Some(old) => drop(live.insert(key.clone(), old.clone())),
            None => drop(live.shift_remove(key)),
        }
    }
}

/// Gives `false`, and does nothing, if the items of others cannot be told from those of the change.
fn revert_list(
    live: &mut Vec<Value>,
    [before, after]: [&[Value]; 2],
    source: After,
    node: Option<&Node>,
) -> bool {
    let lists = [before, after, live.as_slice()];
    let keyed = Identity::of(node).map(|identity| identity.sharpened(node, lists));
    let is_keyed = keyed.is_some();
    let identity = keyed.unwrap_or(Identity::Whole);
    let [before_ids, after_ids, live_ids] = lists.map(|items| identity.occurrences(items));
    let present: HashSet<_> = live_ids.iter().collect();
    // With no key, an item that another writer has changed looks like a new one.
    let was_only_added_to = !after.is_empty() && after_ids.iter().all(|id| present.contains(id));
    if !is_keyed && !was_only_added_to {
        return false;
    }
    let old: HashMap<_, _> = before_ids.iter().zip(before).collect();
    let new: HashMap<_, _> = after_ids.iter().zip(after).collect();

    let mut items = Vec::new();
    for (id, mut item) in live_ids.iter().zip(mem::take(live)) {
        match (old.get(id), new.get(id)) {
            (None, Some(_)) => continue,
            (Some(&old), Some(&new)) => revert_map(&mut item, [old, new], source, item_of(node)),
            _ => {}
        }
        items.push((id, item));
    }
    let kept_before = before_ids.iter().filter(|id| new.contains_key(id));
    if kept_before.ne(after_ids.iter().filter(|id| old.contains_key(id))) {
        restore_order(&mut items, &before_ids);
    }

    // An item that the change removed comes back behind the nearest one that was ahead of it.
    let (mut returning, mut ahead) = (HashMap::<_, Vec<Value>>::new(), None);
    for (id, item) in before_ids.iter().zip(before) {
        if present.contains(id) {
            ahead = Some(id);
        } else if !new.contains_key(id) {
            returning.entry(ahead).or_default().push(item.clone());
        }
    }
    live.extend(returning.remove(&None).unwrap_or_default());
    for (id, item) in items {
        live.push(item);
        live.extend(returning.remove(&Some(id)).unwrap_or_default());
    }
    true
}

/// Sorts the items that `order` names among their own places. The others stay where they are.
fn restore_order(items: &mut [(&Occurrence, Value)], order: &[Occurrence]) {
    let ranks = ranks(order);
    let mut places: Vec<_> = items.iter_mut().filter(|(id, _)| ranks.contains_key(id)).collect();
    let mut sorted: Vec<_> = places.iter_mut().map(|(id, item)| (*id, item.take())).collect();
    sorted.sort_by_cached_key(|(id, _)| ranks.get(id).copied().unwrap_or(0));
    places.into_iter().zip(sorted).for_each(|(place, item)| *place = item);
}
