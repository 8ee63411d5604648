//! Lays a manifest over a live object, and takes out what it no longer has.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::set::{Field, Part, parts};
use crate::object::Read;
use crate::schema::{Node, Shape};

pub(super) fn merge(live: &Value, manifest: &Value, node: Option<&Node>) -> Value {
    match (parts(live, node), parts(manifest, node)) {
        (Some(old), None) if manifest.is_null() && !old.is_empty() => live.clone(),
        (Some(old), Some(new)) if live.is_array() && manifest.is_array() => merge_items(&old, &new),
        (Some(_), Some(_)) if live.is_object() && manifest.is_object() => {
            let mut merged = live.as_object().cloned().unwrap_or_default();
            for (key, value) in manifest.entries() {
                merged.insert(key.clone(), merge(&live[key], value, node.and_then(|node| node.field(key))));
            }
            merged.into()
        }
        _ => manifest.clone(),
    }
}

/// The manifest's items come in its order, and the others stay between them.
fn merge_items(old: &[Part], new: &[Part]) -> Value {
    let live: BTreeMap<_, _> = old.iter().map(|item| (&item.step, item.value)).collect();
    let given: BTreeSet<_> = new.iter().map(|item| &item.step).collect();
    let (mut merged, mut placed, mut rest) = (Vec::new(), BTreeSet::new(), old.iter().peekable());
    for item in new {
        while let Some(passed) = rest.next_if(|it| !given.contains(&it.step) || placed.contains(&it.step)) {
            merged.extend((!given.contains(&passed.step)).then(|| passed.value.clone()));
        }
        merged.push(merge(live.get(&item.step).unwrap_or(&&Value::Null), item.value, item.node));
        placed.insert(&item.step);
    }
    merged.extend(rest.filter(|item| !given.contains(&item.step)).map(|item| item.value.clone()));
    merged.into()
}

pub(super) fn without(
    value: &Value,
    node: Option<&Node>,
    place: &mut Field,
    gone: &BTreeSet<&[String]>,
) -> Value {
    let Some(inner) = parts(value, node) else { return value.clone() };
    let kept = inner.into_iter().filter_map(|part| {
        place.push(part.step);
        let rest = (!gone.contains(place.as_slice())).then(|| without(part.value, part.node, place, gone));
        place.pop().zip(rest)
    });
    match value.is_array() {
        true => kept.map(|(_, item)| item).collect(),
        false => kept.map(|(step, field)| (step.get(2..).unwrap_or_default().to_owned(), field)).collect(),
    }
}

/// The first item of a list that has the key of an earlier one.
pub(super) fn repeated_item(value: &Value, node: Option<&Node>) -> Option<Field> {
    let mut seen = BTreeSet::new();
    parts(value, node)?.into_iter().find_map(|part| {
        let is_repeated = !seen.insert(part.step.clone());
        let below = if is_repeated { Field::new() } else { repeated_item(part.value, part.node)? };
        Some([vec![part.step], below].concat())
    })
}

/// The first null that a custom resource's schema forbids. Other writes drop it, but an apply does not.
pub(super) fn forbidden_null(value: &Value, node: &Node) -> Option<Field> {
    if node.is_builtin {
        return None;
    }
    let inside =
        |step: String, inner, node: Option<&Node>| Some([vec![step], forbidden_null(inner, node?)?].concat());
    match value {
        Value::Null if !node.is_nullable && node.default.is_none() && node.shape != Shape::Any => {
            Some(Field::new())
        }
        Value::Object(fields) => {
            fields.iter().find_map(|(key, inner)| inside(format!("f:{key}"), inner, node.field(key)))
        }
        Value::Array(items) => {
            (0..).zip(items).find_map(|(index, inner)| inside(format!("i:{index}"), inner, node.item()))
        }
        _ => None,
    }
}
