//! What the server puts in the place of an absent field.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::place::Place;
use crate::object::{Read, is_zero};
use crate::path::Segment;
use crate::schema::Shape;
use crate::server::defaults;

/// The defaults that code or admission decides on, by the names of their structs.
static COMPUTED: LazyLock<Value> = LazyLock::new(|| {
    let table = crate::yaml::read(include_str!("../server/defaults/table.yaml")).unwrap_or_default();
    table.first().map(|table| table["computed"].clone()).unwrap_or_default()
});

/// The default or null, and whether it depends on other fields or on the cluster.
pub(super) fn of(place: &Place) -> (Value, bool) {
    let (Some(owner), Some(name)) = (place.owner, place.name()) else { return (Value::Null, false) };
    let Some(type_name) = owner.type_name() else {
        return (place.node.default.clone().filter(|_| !place.node.is_builtin).unwrap_or_default(), false);
    };
    let mut rows = COMPUTED.entries().filter(|(names, _)| names.split(' ').any(|it| it == type_name));
    if let Some(usual) = rows.find_map(|(_, fields)| fields.get(name)) {
        return (usual.clone(), true);
    }
    match filled_in(place).filter(|value| is_worth_saying(value, place)) {
        // It was made of another field, such as the name.
        Some(value) if value.entries().any(|(_, inner)| inner == "") => (Value::Null, true),
        value => (value.unwrap_or_default(), false),
    }
}

/// What the field gets in an object that has nothing but the way to it.
fn filled_in(place: &Place) -> Option<Value> {
    let steps = place.path.segments();
    let object = steps.split_last()?.1.iter().rfold(json!({}), |inner, step| match step {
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
    let is_unfinished = node.shape == Shape::Struct
        && (node.fields().any(|(name, _)| node.requires(name)) || node.field("metadata").is_some());
    !is_of_go && !is_unfinished && !place.is_required()
}
