//! The three-way patch of client-side apply: work out what the object should become, then diff.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{MergeError, Outcome, as_map};
use super::identity::{Identity, Key, Occurrence};
use super::order::{Rank, arrange, ranks};
use super::{
    Object, PatchType, directive, field_of, item_of, limits, merge_patch, naming, schema_of, strategic,
};
use crate::diagnostic::Error;
use crate::object::{Read, without_nulls};
use crate::schema::{Node, Schemas};

/// A patch and its format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Patch {
    /// The format.
    pub patch_type: PatchType,
    /// The patch itself.
    pub body: Value,
}

impl Patch {
    /// Whether there is nothing to send.
    pub fn is_empty(&self) -> bool {
        self.body.as_object().is_some_and(Object::is_empty)
    }
}

/// Leaves out the body, which may hold secrets.
impl fmt::Debug for Patch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Patch").field("patch_type", &self.patch_type).finish_non_exhaustive()
    }
}

/// Gives the patch that client-side apply sends for `live`: it sets what `desired` sets, removes what only
/// `last_applied` set, and leaves the rest to its other writers.
///
/// The patch is strategic for a built-in kind, and a JSON merge patch for any other. To update the
/// last-applied annotation, put it in `desired`.
///
/// ```
/// use kmanifest::merge::three_way_patch;
/// use kmanifest::schema::Schemas;
/// use serde_json::json;
///
/// let config = |data| json!({"apiVersion": "v1", "kind": "ConfigMap", "data": data});
/// let last_applied = config(json!({"mode": "fast", "debug": "on"}));
/// let desired = config(json!({"mode": "safe"}));
/// let live = config(json!({"mode": "fast", "debug": "on", "theirs": "kept"}));
/// let patch = three_way_patch(Some(&last_applied), &desired, &live, &Schemas::default())?;
/// assert_eq!(patch.body, json!({"data": {"mode": "safe", "debug": null}}));
/// # Ok::<(), kmanifest::Error>(())
/// ```
///
/// # Errors
/// `desired` is another object than `live`, holds a directive, or has an item without its merge key.
/// The error's path is a place in `desired`.
pub fn three_way_patch(
    last_applied: Option<&Value>,
    desired: &Value,
    live: &Value,
    schemas: &Schemas,
) -> Result<Patch, Error> {
    let node = schema_of(live, schemas).filter(|node| node.is_builtin);
    create(last_applied.unwrap_or(&Value::Null), desired, live, node)
        .map_err(|error| error.about("apply", live))
}

fn create(last: &Value, desired: &Value, live: &Value, node: Option<&Node>) -> Outcome<Patch> {
    limits::check_depth(&[last, desired, live])?;
    directive::forbid(desired)?;
    let (desired_map, live_map) = (as_map("the manifest", desired)?, as_map("the live object", live)?);
    let target = Value::Object(merge_map(last, desired_map, live_map, node, false)?);
    check_same_object(&target, live)?;
    naming::check(live, desired)?;
    if node.is_none() {
        return Ok(Patch { patch_type: PatchType::Merge, body: merge_patch::create(live, &target) });
    }
    let mut body = strategic::create(live, &target, node)?;
    // A replacement restates what others wrote, so it must not land on a newer version.
    if replaces_something(&body)
        && let Some(version) = live.pointer("/metadata/resourceVersion")
        && let Some(Value::Object(metadata)) =
            body.as_object_mut().map(|body| body.entry("metadata").or_insert_with(|| Object::new().into()))
    {
        metadata.entry("resourceVersion").or_insert_with(|| version.clone());
    }
    Ok(Patch { patch_type: PatchType::Strategic, body })
}

fn check_same_object(target: &Value, live: &Value) -> Outcome<()> {
    for keys in [&["apiVersion"][..], &["kind"], &["metadata", "name"]] {
        let [new, old] = [target, live].map(|object| keys.iter().fold(object, |value, key| &value[key]));
        if new != old {
            let error = MergeError::new(format!("`{}` differs from that of the live object", keys.join(".")));
            return Err(keys.iter().rev().fold(error, |error, key| error.under(key)));
        }
    }
    Ok(())
}

fn replaces_something(patch: &Value) -> bool {
    match patch {
        _ if directive::Marker::of(patch) == Some(directive::Marker::Replace) => true,
        Value::Object(map) => map.values().any(replaces_something),
        Value::Array(items) => items.iter().any(replaces_something),
        _ => false,
    }
}

fn merge_value(
    last: &Value,
    desired: &Value,
    live: &Value,
    node: Option<&Node>,
    retains_keys: bool,
) -> Outcome<Value> {
    match (desired, live, Identity::of(node)) {
        (Value::Object(desired), Value::Object(live), _)
            if !node.is_some_and(|node| node.has_patch_strategy("replace")) =>
        {
            merge_map(last, desired, live, node, retains_keys).map(Value::Object)
        }
        (Value::Array(desired), Value::Array(live), Some(identity)) => {
            let last = last.items();
            identity.keys(desired)?;
            let identity = identity.sharpened(node, [last, desired, live]);
            merge_list(last, desired, live, &identity, item_of(node), retains_keys).map(Value::Array)
        }
        _ => Ok(without_nulls(desired.clone())),
    }
}

fn merge_map(
    last: &Value,
    desired: &Object,
    live: &Object,
    node: Option<&Node>,
    retains_keys: bool,
) -> Outcome<Object> {
    let present = || desired.iter().filter(|(_, value)| !value.is_null());
    // The keys of such a map exclude each other, so the manifest's choice clears all others.
    let exclusive = retains_keys && present().next().is_some();
    let mut merged: Object = live
        .iter()
        .filter(|(key, _)| !exclusive && !desired.contains_key(*key) && last.get(key).is_none())
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    for (key, value) in present() {
        let node = field_of(node, key);
        let retains_keys = node.is_some_and(|node| node.has_patch_strategy("retainKeys"));
        let value = merge_value(&last[key], value, live.get(key).unwrap_or(&Value::Null), node, retains_keys);
        merged.insert(key.clone(), value.map_err(|error| error.under(key))?);
    }
    Ok(merged)
}

fn merge_list(
    last: &[Value],
    desired: &[Value],
    live: &[Value],
    identity: &Identity,
    item_node: Option<&Node>,
    retains_keys: bool,
) -> Outcome<Vec<Value>> {
    let [last_ids, desired_ids, live_ids] = [last, desired, live].map(|items| identity.occurrences(items));
    let last_items: HashMap<_, _> = last_ids.iter().zip(last).collect();
    let live_items: HashMap<_, _> = live_ids.iter().zip(live).collect();
    let ours: HashSet<&Key> =
        last_ids.iter().chain(&desired_ids).filter_map(|(key, _)| key.as_ref()).collect();
    let is_foreign = |(key, _): &Occurrence| key.as_ref().is_none_or(|key| !ours.contains(key));

    let mut items: Vec<(&Occurrence, Value)> = live_ids
        .iter()
        .zip(live)
        .filter(|(id, _)| is_foreign(id))
        .map(|(id, item)| (id, item.clone()))
        .collect();
    for (index, (id, item)) in desired_ids.iter().zip(desired).enumerate() {
        let [last, live] =
            [&last_items, &live_items].map(|items| items.get(id).copied().unwrap_or(&Value::Null));
        items.push((
            id,
            merge_value(last, item, live, item_node, retains_keys).map_err(|error| error.at(index))?,
        ));
    }

    let wanted = ranks(&desired_ids);
    let kept = live_ids.iter().filter(|id| is_foreign(id) || wanted.contains_key(id));
    let added = desired_ids.iter().filter(|id| !live_items.contains_key(id));
    // As in a strategic patch, new items that fill the room of deleted ones pass for old ones.
    let former = match identity {
        Identity::Fields(_) => ranks(kept.chain(added).take(live.len())),
        Identity::Whole => ranks(kept),
    };
    Ok(arrange(items.into_iter().map(|(id, item)| (Rank::of(&id, &wanted, &former), item))))
}
