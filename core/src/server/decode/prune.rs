//! What decoding does to an object: it drops unknown fields, nulls and zeros, and respells quantities, times and bytes.

use base64::Engine;
use serde_json::Value;

use crate::gostd::base64::{self as go_base64, BASE64};
use crate::gostd::scan::split_digits;
use crate::gostd::time::Time;
use crate::object::canonical_quantity;
use crate::path::{Path, Trail};
use crate::schema::{Alternative, Node, Shape};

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
                    // Line breaks alone decode to nothing.
                    is_in_builtin_map || field.shape != Shape::Bytes || !is_dropped(inner, field)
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
        (Shape::Int32 | Shape::Int64, Value::Null) if node.is_builtin => *value = 0.into(),
        (Shape::Struct, Value::Null) if node.is_builtin => *value = Value::Object(Default::default()),
        (Shape::Quantity, given) => quantity(given).into_iter().for_each(|it| *given = it.into()),
        (Shape::Bytes, given) if node.is_builtin => {
            given
                .as_array_mut()
                .into_iter()
                .flatten()
                .filter(|it| it.is_null())
                .for_each(|it| *it = 0.into());
            go_base64::bytes(given).into_iter().for_each(|bytes| *given = BASE64.encode(bytes).into());
        }
        (Shape::Time, Value::String(text)) if node.is_builtin => {
            time(text, node.has_microseconds).into_iter().for_each(|it| *text = it);
        }
        _ => {}
    }
}

/// As `ParseQuantity`, which keeps a spelling that it takes for canonical, such as `+1` or `1.500`.
fn quantity(given: &Value) -> Option<String> {
    let text = given.as_str().map_or_else(|| given.to_string(), |text| text.trim().to_owned());
    let canonical = canonical_quantity(given)?;
    let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(&text));
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let (whole, places) = (whole.trim_start_matches('0'), fraction.len() as i64);
    let digits = format!("{whole}{fraction}");
    let exponent = match suffix.strip_prefix(['e', 'E']).and_then(|it| it.parse::<i32>().ok()) {
        Some(exponent) => i64::from(exponent),
        None => {
            ["m", "u", "n"].iter().position(|it| *it == suffix).map_or(0, |steps| -3 * (steps as i64 + 1))
        }
    };
    let is_kept = match ["Ki", "Mi", "Gi", "Ti"].iter().position(|it| *it == suffix) {
        Some(steps) => {
            places == 0 && whole.len() + 3 * steps <= 11 && whole.parse::<i64>().is_ok_and(|it| it % 8 != 0)
        }
        None => {
            let is_whole_step = (exponent - places) % 3 == 0 && exponent - places >= -9;
            !suffix.ends_with('i')
                && !whole.is_empty()
                && digits.len() <= 18
                && is_whole_step
                && !digits.ends_with("000")
        }
    };
    Some(if is_kept { text } else { canonical })
}

/// In UTC, and cut to seconds or microseconds.
fn time(text: &str, has_microseconds: bool) -> Option<String> {
    let time = Time::parse(text)?;
    let seconds = Time { nanos: 0, offset: 0, ..time }.to_string();
    Some(match has_microseconds {
        true => format!("{}.{:06}Z", seconds.trim_end_matches('Z'), time.nanos / 1000),
        false => seconds,
    })
}

/// The zero of another type is an error, and has to stay for validation to find.
fn is_dropped(value: &Value, field: &Node) -> bool {
    match (field.shape, value) {
        (_, Value::Null) => !field.is_nullable,
        // The `items` of a CRD's schema take a scalar for none.
        _ if field.alternative == Some(Alternative::Schemas) => !value.is_object() && !value.is_array(),
        _ if !field.drops_zero => false,
        (Shape::Map, Value::Object(entries)) => entries.is_empty(),
        (Shape::List, Value::Array(items)) => items.is_empty(),
        (Shape::String | Shape::Bytes, Value::String(text)) => text.is_empty(),
        (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Number(_)) => *value == 0,
        (Shape::Boolean, Value::Bool(is_on)) => !is_on,
        _ => false,
    }
}
