//! What decoding does to an object: it drops unknown fields, nulls and zeros, and respells quantities.

use serde_json::Value;

use crate::object::canonical_quantity;
use crate::path::{Path, Trail};
use crate::schema::{Node, Shape};

/// Gives the places of the unknown fields.
pub(crate) fn prune(object: &mut Value, root: &Node) -> Vec<Path> {
    let mut unknown = Vec::new();
    walk(object, root, Trail::Root, &mut unknown);
    unknown
}

fn walk(value: &mut Value, node: &Node, trail: Trail, unknown: &mut Vec<Path>) {
    match (node.shape, &mut *value) {
        (Shape::Any, _) if node.is_builtin => {}
        (Shape::Struct | Shape::Map | Shape::Any, Value::Object(entries)) => entries.retain(|key, inner| {
            let is_in_builtin_map = node.is_builtin && node.shape == Shape::Map;
            match node.field(key) {
                Some(field) if !is_in_builtin_map && is_dropped(inner, field) => false,
                Some(field) => {
                    walk(inner, field, Trail::Key(&trail, key), unknown);
                    true
                }
                None if node.preserves_unknown_fields || node.takes_any_key => true,
                None => {
                    unknown.push(Trail::Key(&trail, key).path());
                    false
                }
            }
        }),
        (Shape::List, Value::Array(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                walk(item, node.item_or_any(), Trail::Index(&trail, index), unknown);
            }
        }
        (Shape::String | Shape::Bytes, Value::Null) if node.is_builtin => *value = "".into(),
        (Shape::Quantity, Value::Null) => *value = "0".into(),
        (Shape::Quantity, given) => canonical_quantity(given).into_iter().for_each(|it| *given = it.into()),
        _ => {}
    }
}

/// The zero of another type is an error, and has to stay for validation to find.
fn is_dropped(value: &Value, field: &Node) -> bool {
    match (field.shape, value) {
        (_, Value::Null) => !field.is_nullable,
        _ if !field.drops_zero => false,
        (Shape::Map, Value::Object(entries)) => entries.is_empty(),
        (Shape::List, Value::Array(items)) => items.is_empty(),
        (Shape::String | Shape::Bytes, Value::String(text)) => text.is_empty(),
        (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Number(_)) => *value == 0,
        (Shape::Boolean, Value::Bool(is_on)) => !is_on,
        _ => false,
    }
}
