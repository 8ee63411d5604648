//! Makes a manifest agree with the live object wherever an ignore rule matches.

use serde_json::Value;

use crate::drift::Ownership;
use crate::object::Read;
use crate::path::{Path, PathRule, Segment};
use crate::schema::{Node, Schemas};

/// What to send for an ignored field.
#[derive(Clone, Copy)]
pub(super) enum Theirs<'a> {
    /// Its live value.
    Copy,
    /// Nothing if only others manage it, so that they meet no conflict with us. Left out, a field that this
    /// manager alone holds would be removed.
    OmitUnless(&'a str),
}

/// Gives whether any rule matches.
pub(super) fn leave_to_others(
    desired: &mut Value,
    live: &Value,
    rules: &[PathRule],
    schemas: &Schemas,
    theirs: Theirs,
) -> bool {
    let rules: Vec<_> = rules
        .iter()
        .filter_map(|rule| rule.path_for(desired))
        .map(|rule| crate::stored::folded(rule, live))
        .collect();
    if rules.is_empty() {
        return false;
    }
    let text = |field| live[field].text();
    let (root, ownership) = (schemas.root(text("apiVersion"), text("kind")), Ownership::of(live, live));
    let is_left_out = |place: &Path| match theirs {
        Theirs::Copy => false,
        Theirs::OmitUnless(manager) => ownership.is_only_of_others(place, manager),
    };
    let mut matched = false;
    for rule in rules {
        // What the other writer has removed stays away. A whole new list item is still ours to create.
        for place in rule.select(desired) {
            matched = true;
            if counterpart(&place, desired, live, root).is_some_and(|there| there.get(live).is_none()) {
                remove(desired, &place);
            }
        }
        for place in rule.select(live) {
            matched = true;
            let Some(value) = place.get(live).cloned() else { continue };
            match counterpart(&place, live, desired, root) {
                Some(here) if is_left_out(&place) && remove(desired, &here) => {}
                Some(here) => put(desired, &here, value),
                None if !is_left_out(&place) => append(desired, live, &place, value, root),
                None => {}
            }
        }
    }
    matched
}

/// The same place in another version of the object, or `None` if that lacks a list item on the way.
fn counterpart(place: &Path, mut from: &Value, mut to: &Value, mut node: Option<&Node>) -> Option<Path> {
    let mut there = Path::root();
    for step in place.segments() {
        there.push(match step {
            Segment::Key(key) => {
                (from, to, node) = (&from[key], &to[key], node.and_then(|node| node.field(key)));
                step.clone()
            }
            Segment::Index(index) => {
                let found = same_item(&from[index], *index, to.as_array()?, node)?;
                (from, to, node) = (&from[index], &to[found], node.and_then(Node::item));
                Segment::Index(found)
            }
            _ => return None,
        });
    }
    Some(there)
}

fn same_item(item: &Value, index: usize, others: &[Value], list: Option<&Node>) -> Option<usize> {
    let of_schema = list.into_iter().flat_map(|list| &list.list_keys).map(String::as_str);
    let mut keys: Vec<_> = of_schema.filter(|key| !item[key].is_null()).collect();
    if keys.is_empty() && item["name"].is_string() {
        keys.push("name");
    }
    match keys.split_first() {
        None => (index < others.len()).then_some(index),
        // A later key, such as a port's protocol, may be left to its default.
        Some((first, later)) => others.iter().position(|other| {
            other[first] == item[first]
                && later.iter().all(|key| other[key].is_null() || other[key] == item[key])
        }),
    }
}

/// Gives `false` for a list item, which stays so that the places after it do not shift.
fn remove(object: &mut Value, place: &Path) -> bool {
    let mut parent = place.clone();
    let Some(Segment::Key(key)) = parent.pop() else { return false };
    if let Some(Value::Object(fields)) = parent.get_exact_mut(object) {
        fields.shift_remove(&key);
    }
    true
}

/// Makes the maps along the way.
fn put(object: &mut Value, place: &Path, value: Value) {
    if let Some(slot) = slot(object, place) {
        *slot = value;
    }
}

fn slot<'v>(object: &'v mut Value, place: &Path) -> Option<&'v mut Value> {
    place.segments().iter().try_fold(object, |value, step| match step {
        Segment::Key(key) if value.is_null() || value.is_object() => Some(&mut value[key]),
        Segment::Index(index) => value.get_mut(index),
        _ => None,
    })
}

/// Keeps an ignored list item that the manifest lacks.
fn append(desired: &mut Value, live: &Value, place: &Path, item: Value, root: Option<&Node>) {
    let mut list = place.clone();
    let list = matches!(list.pop(), Some(Segment::Index(_)))
        .then(|| counterpart(&list, live, desired, root))
        .flatten();
    match list.and_then(|list| slot(desired, &list)) {
        Some(Value::Array(items)) => items.push(item),
        Some(absent @ Value::Null) => *absent = vec![item].into(),
        _ => {}
    }
}
