//! Merges a patch into a list.

use std::collections::HashSet;

use serde_json::Value;

use super::map;
use crate::merge::directive::{self, Marker};
use crate::merge::error::{MergeError, Outcome};
use crate::merge::identity::{Identity, Key};
use crate::merge::item_of;
use crate::merge::order::{Rank, arrange, ranks};
use crate::merge::selector::{Finder, Selector};
use crate::schema::Node;

pub(super) struct Merged {
    pub(super) items: Vec<Value>,
    /// The order that `$setElementOrder` takes as the former one. Of a keyed item, only the key is here.
    pub(super) former: Vec<Value>,
}

pub(super) fn merge(old: Vec<Value>, patch: &[Value], node: Option<&Node>) -> Outcome<Merged> {
    let identity = Identity::of(node);
    if let Some(identity @ Identity::Fields(_)) = &identity {
        return merge_by_key(old, patch, identity, item_of(node));
    }
    let has_deletes = marked(patch, Marker::Delete).next().is_some();
    let items = if marked(patch, Marker::Replace).next().is_some() || (identity.is_none() && !has_deletes) {
        plain_items(patch)
    } else if identity.is_some() {
        merge_sets(without_deleted(&old, patch)?, plain_items(patch))?
    } else {
        append_missing(without_deleted(&old, patch)?, plain_items(patch))
    };
    Ok(Merged { items, former: old })
}

/// The items of a patch that are data.
fn plain_items(patch: &[Value]) -> Vec<Value> {
    unmarked(patch).map(|(_, item)| directive::strip(item)).collect()
}

fn marked(patch: &[Value], marker: Marker) -> impl Iterator<Item = (usize, &Value)> {
    patch.iter().enumerate().filter(move |(_, item)| Marker::of(item) == Some(marker))
}

fn unmarked(patch: &[Value]) -> impl Iterator<Item = (usize, &Value)> {
    patch.iter().enumerate().filter(|(_, item)| Marker::of(item).is_none())
}

fn keys_of<'a>(items: impl Iterator<Item = (usize, &'a Value)>, identity: &Identity) -> Outcome<Vec<Key>> {
    items.map(|(index, item)| identity.key(item).map_err(|error| error.at(index))).collect()
}

fn original_key(item: &Value, identity: &Identity) -> Outcome<Key> {
    identity.key(item).map_err(|error| error.with_help("the item is in the object, not in the patch"))
}

fn merge_by_key(
    old: Vec<Value>,
    patch: &[Value],
    identity: &Identity,
    item_node: Option<&Node>,
) -> Outcome<Merged> {
    let deleted: HashSet<Key> = keys_of(marked(patch, Marker::Delete), identity)?.into_iter().collect();
    let patch_keys = keys_of(unmarked(patch), identity)?;
    let old_length = old.len();
    let mut items = old;
    items.retain(|item| !identity.key(item).is_ok_and(|key| deleted.contains(&key)));
    let stubs = |items: &[Value]| -> Vec<Value> {
        items.iter().take(old_length).map(|item| Value::Object(identity.fields_of(item))).collect()
    };

    if marked(patch, Marker::Replace).next().is_some() {
        // Items with one key end up side by side, as in kubectl.
        let first = ranks(&patch_keys);
        let ranked = patch_keys.iter().map(|key| Rank::of(&key, &first, &first)).zip(plain_items(patch));
        return Ok(Merged { items: arrange(ranked), former: stubs(&items) });
    }

    let mut keys = items.iter().map(|item| original_key(item, identity)).collect::<Outcome<Vec<_>>>()?;
    let former = ranks(keys.iter().cloned());
    let mut positions = former.clone();
    for ((index, change), key) in unmarked(patch).zip(&patch_keys) {
        match (positions.get(key).and_then(|&position| items.get_mut(position)), change) {
            (Some(Value::Object(item)), Value::Object(change)) => {
                map::merge(item, change, item_node).map_err(|error| error.at(index))?;
            }
            _ => {
                positions.insert(key.clone(), items.len());
                keys.push(key.clone());
                items.push(directive::strip(change));
            }
        }
    }
    // kubectl edits the list in place, so new items that fill the room of deleted ones pass for old ones.
    let former_items = stubs(&items);
    let wanted = ranks(patch_keys);
    let items = arrange(keys.iter().map(|key| Rank::of(key, &wanted, &former)).zip(items));
    Ok(Merged { items, former: former_items })
}

fn merge_sets(old: Vec<Value>, added: Vec<Value>) -> Outcome<Vec<Value>> {
    let all = || old.iter().chain(&added);
    let types: HashSet<_> = all().map(std::mem::discriminant).collect();
    if types.len() > 1 {
        return Err(MergeError::new("the items of this list and of the patch are not all of one type"));
    }
    let (wanted, former) = (ranks(&added), ranks(&old));
    let mut seen = HashSet::new();
    let distinct = all().filter(|item| seen.insert(*item));
    Ok(arrange(distinct.map(|item| (Rank::of(&item, &wanted, &former), item.clone()))))
}

/// With no merge key, `$patch: delete` removes the items that have all its fields.
fn without_deleted(old: &[Value], patch: &[Value]) -> Outcome<Vec<Value>> {
    let selectors = marked(patch, Marker::Delete)
        .map(|(index, item)| Selector::of(item, None).map_err(|error| error.at(index)))
        .collect::<Outcome<Vec<_>>>()?;
    let mut finder = Finder::new(old);
    let deleted: HashSet<usize> = selectors.iter().flat_map(|selector| finder.find(selector)).collect();
    Ok(old
        .iter()
        .enumerate()
        .filter(|(index, _)| !deleted.contains(index))
        .map(|(_, item)| item.clone())
        .collect())
}

fn append_missing(mut items: Vec<Value>, mut added: Vec<Value>) -> Vec<Value> {
    directive::delete_values(&mut added, &items);
    items.append(&mut added);
    items
}

/// A `$setElementOrder` directive.
pub(super) struct Order {
    identity: Identity,
    keys: Vec<Key>,
}

impl Order {
    pub(super) fn new(entries: &[Value], node: Option<&Node>) -> Outcome<Self> {
        let identity = Identity::of(node).unwrap_or_else(|| match entries.first() {
            Some(Value::Object(entry)) => Identity::named(entry.keys().map(String::as_str)),
            _ => Identity::Whole,
        });
        Ok(Self { keys: identity.keys(entries)?, identity })
    }

    /// The items of the patch must all be in the order, and in that order.
    pub(super) fn check_covers(&self, patch: &[Value]) -> Outcome<()> {
        if self.keys.is_empty() {
            return Ok(());
        }
        let mut rest = self.keys.iter();
        for (index, item) in patch.iter().enumerate() {
            let fits = match Marker::of(item) {
                Some(Marker::Delete) => true,
                Some(Marker::Replace) => rest.len() > 0,
                None => {
                    let key = self.identity.key(item).map_err(|error| error.at(index))?;
                    rest.any(|wanted| *wanted == key)
                }
            };
            if !fits {
                let message = "`$setElementOrder` lacks this item, or has it in another order";
                return Err(MergeError::new(message).at(index));
            }
        }
        Ok(())
    }

    pub(super) fn arrange(self, merged: Merged) -> Outcome<Vec<Value>> {
        let wanted = ranks(self.keys);
        let former = ranks(merged.former.iter().filter_map(|item| self.identity.key(item).ok()));
        let rank =
            |item: Value| Ok((Rank::of(&original_key(&item, &self.identity)?, &wanted, &former), item));
        Ok(arrange(merged.items.into_iter().map(rank).collect::<Outcome<Vec<_>>>()?))
    }
}
