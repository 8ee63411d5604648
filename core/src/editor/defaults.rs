//! What the server puts in the place of an absent field.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::place::Place;
use crate::object::{Read, is_zero};
use crate::path::Segment;
use crate::schema::Shape;
use crate::server::defaults;

/// The default or null, and whether it depends on other fields or on the cluster.
pub(super) fn of(place: &Place) -> (Value, bool) {
    let (Some(owner), Some(name)) = (place.owner, place.name()) else { return (Value::Null, false) };
    let Some(type_name) = owner.type_name() else {
        return (place.node.default.clone().filter(|_| !place.node.is_builtin).unwrap_or_default(), false);
    };
    if let Some(usual) = defaults::computed_for(type_name, name) {
        return (usual.clone(), true);
    }
    let alone = filled_in(place, json!({})).filter(|value| is_worth_saying(value, place));
    // A default may be made of a field beside it, or of the object's name.
    let is_copy = |value: &Value| {
        let numbers = owner.fields().filter(|(other, node)| node.shape == Shape::Int32 && *other != name);
        let beside =
            numbers.filter(|(other, _)| owner.requires(other)).map(|(other, _)| (other, 1)).collect();
        filled_in(place, beside).as_ref() != Some(value) || value.entries().any(|(_, inner)| inner == "")
    };
    if alone.as_ref().is_some_and(is_copy) { (Value::Null, true) } else { (alone.unwrap_or_default(), false) }
}

/// What the field gets in an object that has nothing but the way to it, and `owner` at the end of that.
fn filled_in(place: &Place, owner: Value) -> Option<Value> {
    let steps = place.path.segments();
    let object = steps.split_last()?.1.iter().rfold(owner, |inner, step| match step {
        Segment::Key(key) => json!({key: inner}),
        _ => json!([inner]),
    });
    let filled = defaults::applied(Cow::Owned(object), place.root)?;
    let found = steps.iter().try_fold(&*filled, |value, step| match step {
        Segment::Key(key) => value.get(key),
        _ => value.get(0),
    });
    found.cloned()
}

/// Go's zero values are no defaults, and neither is a struct that cannot be left as it comes.
fn is_worth_saying(value: &Value, place: &Place) -> bool {
    let node = place.node;
    let is_of_go = is_zero(value) && (node.default.is_some() || value.is_object() || value == "");
    let needs_more = || node.fields().any(|(name, _)| node.requires(name) || name == "metadata");
    let is_unfinished = node.shape == Shape::Struct && (place.name() == Some("spec") || needs_more());
    !is_of_go && !is_unfinished
}
