//! Gives typed text the type of its field, so that `1.10` stays a version and `3` becomes a count.

use serde_json::Value;

use super::places::Target;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::path::Segment;
use crate::schema::Shape;
use crate::yaml;

pub(super) fn value(text: &str, target: &Target) -> Result<Value, Error> {
    let read = yaml::read(&format!("[{text}\n]"))
        .ok()
        .and_then(|mut documents| documents.pop()?.as_array_mut().filter(|items| items.len() == 1)?.pop());
    let is_label = matches!(target.path.segments(), [.., Segment::Key(map), _] if map == "labels" || map == "annotations");
    let shape = match target.schema.map(|node| node.shape) {
        None | Some(Shape::Any) if is_label || target.old.is_some_and(Value::is_string) => Shape::String,
        shape => shape.unwrap_or(Shape::Any),
    };
    Ok(match (shape, read) {
        (_, Some(quoted @ Value::String(_)))
            if text.starts_with(['"', '\'']) && text.ends_with(['"', '\'']) =>
        {
            quoted
        }
        (Shape::String | Shape::Bytes | Shape::Time, _) => text.into(),
        (_, Some(collection)) if text.starts_with(['{', '[']) => collection,
        (Shape::Struct | Shape::Map | Shape::List, _) if text != "null" => {
            let refusal = Diagnostic::error(Code::EditRefused, "this field takes a map or a list");
            return Err(refusal
                .with_path(target.path.clone())
                .with_help("write `{key: value}` or `[one, two]`")
                .into());
        }
        (
            Shape::Int32 | Shape::Int64 | Shape::Number | Shape::Boolean,
            Some(typed @ (Value::Number(_) | Value::Bool(_))),
        ) => typed,
        // With no such type to go by, only what reads back as it was typed is no string.
        (_, Some(typed)) if !typed.is_string() && typed.to_string().eq(text) => typed,
        _ => text.into(),
    })
}
