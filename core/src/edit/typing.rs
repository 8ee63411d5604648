//! Gives typed text the type of its field, so that `1.10` stays a version and `3` becomes a count.

use serde_json::Value;

use super::targets::Target;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::path::{Path, Segment};
use crate::schema::Shape;
use crate::yaml::Written;

pub(super) fn value(text: &str, target: &Target) -> Result<Value, Error> {
    // Between brackets, nothing in it can be taken for a key or a comment of its own.
    let (list, first) = (format!("[{text}\n]\n"), Path::root().index(0));
    let written =
        Written::at(&list, 0).filter(|it| it.value.as_array().is_some_and(|items| items.len() == 1));
    match written.as_ref().zip(written.as_ref().and_then(|it| it.value.get(0))) {
        Some((written, read)) if text.starts_with(['{', '[']) && shape(target) != Shape::String => {
            collection(written, &first, read, target)
        }
        found => scalar(text, found.map(|(_, read)| read), target),
    }
}

fn collection(written: &Written, at: &Path, read: &Value, target: &Target) -> Result<Value, Error> {
    let spelling = |at: &Path| written.spelling(at).unwrap_or_default();
    match read {
        Value::Array(items) => (0..)
            .zip(items)
            .map(|(index, it)| collection(written, &at.index(index), it, &target.item(index)))
            .collect(),
        Value::Object(map) => {
            let entry = |(key, value): (&String, &Value)| {
                let (spelt, _) = spelling(&at.key(key));
                let name = if spelt.is_empty() || spelt.starts_with(['"', '\'']) { key } else { spelt };
                Ok((name.to_owned(), collection(written, &at.key(key), value, &target.field(name))?))
            };
            map.iter().map(entry).collect()
        }
        Value::Number(_) | Value::Bool(_) => scalar(spelling(at).1, Some(read), target),
        _ => Ok(read.clone()),
    }
}

fn scalar(text: &str, read: Option<&Value>, target: &Target) -> Result<Value, Error> {
    let refuse = |wanted: &str| {
        let refusal = Diagnostic::error(Code::EditRefused, format!("this field takes {wanted}"));
        Err(refusal.with_path(target.path.clone()).into())
    };
    let is_quoted = text.starts_with(['"', '\'']) && text.ends_with(['"', '\'']);
    match (shape(target), read) {
        (_, Some(quoted @ Value::String(_))) if is_quoted => Ok(quoted.clone()),
        (Shape::String, _) => Ok(text.into()),
        _ if text == "null" => Ok(Value::Null),
        // Flux fills it in later.
        _ if text.contains("${") => Ok(text.into()),
        (Shape::Int32 | Shape::Int64, Some(number)) if number.is_i64() => Ok(number.clone()),
        (Shape::Number, Some(typed @ Value::Number(_))) | (Shape::Boolean, Some(typed @ Value::Bool(_))) => {
            Ok(typed.clone())
        }
        (Shape::Int32 | Shape::Int64, _) => refuse("an integer"),
        (Shape::Number, _) => refuse("a number"),
        (Shape::Boolean, _) => refuse("`true` or `false`"),
        (Shape::Struct | Shape::Map, _) => refuse("a map, such as `{key: value}`"),
        (Shape::List, _) => refuse("a list, such as `[one, two]`"),
        (Shape::Any, Some(number)) if number.is_u64() && is_file_mode(target) => Ok(number.clone()),
        // With no type to go by, only what reads back as it was typed is no string.
        (_, Some(typed @ (Value::Number(_) | Value::Bool(_)))) if typed.to_string().eq(text) => {
            Ok(typed.clone())
        }
        _ => Ok(text.into()),
    }
}

fn is_file_mode(target: &Target) -> bool {
    matches!(target.path.segments(), [.., Segment::Key(key)] if key == "defaultMode" || key == "mode")
}

fn shape(target: &Target) -> Shape {
    let is_label = matches!(target.path.segments(), [.., Segment::Key(map), _] if map == "labels" || map == "annotations");
    match target.schema.map_or(Shape::Any, |node| node.shape) {
        Shape::Any if is_label || target.old.is_some_and(Value::is_string) => Shape::String,
        Shape::Bytes | Shape::Time => Shape::String,
        shape => shape,
    }
}
