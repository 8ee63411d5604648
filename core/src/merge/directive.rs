//! The directives of a strategic merge patch. Any other key that starts with `$` is data.

use std::collections::HashSet;

use serde_json::Value;

use super::Object;
use super::error::{MergeError, Outcome, as_map};
use crate::diagnostic::{quote, type_name};

pub(super) const PATCH: &str = "$patch";
pub(super) const RETAIN_KEYS: &str = "$retainKeys";
pub(super) const DELETE_VALUES: &str = "$deleteFromPrimitiveList/";
pub(super) const SET_ORDER: &str = "$setElementOrder/";

/// The value of `$patch`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    Replace,
    Delete,
}

impl Marker {
    pub(super) fn of(value: &Value) -> Option<Self> {
        Self::of_map(value.as_object()?)
    }

    pub(super) fn of_map(map: &Object) -> Option<Self> {
        match map.get(PATCH)?.as_str()? {
            "replace" => Some(Self::Replace),
            "delete" => Some(Self::Delete),
            _ => None,
        }
    }

    /// `fields`, with this marker in front.
    pub(super) fn on(self, fields: Object) -> Object {
        let word = if self == Self::Replace { "replace" } else { "delete" };
        [(PATCH.to_owned(), Value::from(word))].into_iter().chain(fields).collect()
    }
}

pub(super) fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN_KEYS || list_prefix(key).is_some()
}

/// Like kubectl, this also recognises a list directive whose `/` is missing.
fn list_prefix(key: &str) -> Option<&'static str> {
    [DELETE_VALUES, SET_ORDER].into_iter().find(|prefix| key.starts_with(prefix.trim_end_matches('/')))
}

/// The entries of `map` that are not directives.
pub(super) fn data(map: &Object) -> impl Iterator<Item = (&String, &Value)> {
    map.iter().filter(|(key, _)| !is_directive(key))
}

/// The field and the entries of each list directive in `map` that has this prefix.
pub(super) fn for_lists<'a>(
    map: &'a Object,
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a [Value])> {
    map.iter().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value.as_array()?.as_slice())))
}

/// The keys that `$retainKeys` lists, which must include every key that `map` sets.
pub(super) fn retained_keys(map: &Object) -> Outcome<Option<Vec<&str>>> {
    let Some(Value::Array(listed)) = map.get(RETAIN_KEYS) else { return Ok(None) };
    let keys: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
    let known: HashSet<&str> = keys.iter().copied().collect();
    match data(map).find(|(key, value)| !value.is_null() && !known.contains(key.as_str())) {
        Some((key, _)) => {
            Err(MergeError::new(format!("{} is set, but `{RETAIN_KEYS}` does not list it", quote(key)))
                .under(key))
        }
        None => Ok(Some(keys)),
    }
}

/// Checks the form of every directive in a document, and gives its top-level map.
pub(super) fn check<'a>(what: &str, document: &'a Value) -> Outcome<&'a Object> {
    let map = as_map(what, document)?;
    visit(document, &check_one)?;
    if Marker::of_map(map) == Some(Marker::Delete) {
        return Err(MergeError::new("`$patch: delete` cannot remove the whole object").under(PATCH));
    }
    Ok(map)
}

/// Refuses a document that holds any directive.
pub(super) fn forbid(document: &Value) -> Outcome<()> {
    visit(document, &|key, _| {
        Err(MergeError::new(format!("{} is a patch directive, not a field", quote(key)))
            .with_help("extract the merge instructions first"))
    })
}

fn visit(value: &Value, on_directive: &dyn Fn(&str, &Value) -> Outcome<()>) -> Outcome<()> {
    match value {
        Value::Object(map) => map.iter().try_for_each(|(key, child)| {
            if is_directive(key) { on_directive(key, child) } else { visit(child, on_directive) }
                .map_err(|error| error.under(key))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| visit(item, on_directive).map_err(|error| error.at(index))),
        _ => Ok(()),
    }
}

fn check_one(key: &str, value: &Value) -> Outcome<()> {
    if key == PATCH {
        let found = match value.as_str() {
            Some("replace" | "delete") => return Ok(()),
            Some(word) => quote(word),
            None => type_name(value).to_owned(),
        };
        return Err(MergeError::new(format!("`{PATCH}` must be `replace` or `delete`, not {found}")));
    }
    let prefix = list_prefix(key);
    if let Some(prefix) = prefix.filter(|prefix| key.strip_prefix(prefix).is_none_or(is_directive)) {
        return Err(MergeError::new(format!("{} must name a list, as in `{prefix}finalizers`", quote(key))));
    }
    let entries = value.as_array().ok_or_else(|| MergeError::wrong_type(&quote(key), "a list", value))?;
    let misfit = entries.iter().enumerate().find(|(_, entry)| entry.is_object() || entry.is_array());
    match misfit {
        Some((index, entry)) if prefix != Some(SET_ORDER) => {
            Err(MergeError::wrong_type(&format!("an entry of {}", quote(key)), "a plain value", entry)
                .at(index))
        }
        _ => Ok(()),
    }
}

/// `value` as data: without directives, without what they delete, and without list markers.
pub(super) fn strip(value: &Value) -> Value {
    match value {
        Value::Object(map) => Value::Object(strip_map(map)),
        Value::Array(items) => items.iter().filter(|item| Marker::of(item).is_none()).map(strip).collect(),
        _ => value.clone(),
    }
}

pub(super) fn strip_map(map: &Object) -> Object {
    data(map)
        .filter(|(_, child)| Marker::of(child) != Some(Marker::Delete))
        .map(|(key, child)| (key.clone(), strip(child)))
        .collect()
}

/// Removes every occurrence of each of `values`.
pub(super) fn delete_values(list: &mut Vec<Value>, values: &[Value]) {
    let doomed: HashSet<&Value> = values.iter().collect();
    list.retain(|item| !doomed.contains(item));
}
