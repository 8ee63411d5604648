//! Finds the masks and hashes of a redacted copy, which would replace the real values if it were applied.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};
use crate::gostd::base64::bytes;
use crate::path::{Path, Segment};
use crate::redact::has_stand_in;

const MOST_REPORTED: usize = 100;

/// An error for each such value, with its path and no position.
pub(crate) fn masked_values(object: &Value) -> Vec<Diagnostic> {
    let mut paths = within(object, false);
    if object["kind"] == "Secret" {
        paths.extend(
            within(&object["data"], true).into_iter().map(|steps| with(steps, Segment::Key("data".into()))),
        );
    }
    let error = |steps: Vec<Segment>| {
        Diagnostic::error(Code::MaskedValue, "this has a mask or a hash in place of its real value")
            .with_path(steps.into_iter().rev().collect::<Path>())
            .with_help("use the manifest from before it was redacted; if stars are meant, write more or fewer than seven")
    };
    paths.into_iter().take(MOST_REPORTED).map(error).collect()
}

/// Each path is from the inside out, so that an object with none costs no allocation.
fn within(value: &Value, is_base64: bool) -> Vec<Vec<Segment>> {
    let mut found = Vec::new();
    match value {
        Value::String(_) if is_base64 => {
            let text = bytes(value).and_then(|bytes| String::from_utf8(bytes).ok());
            found.extend(text.is_some_and(|text| has_stand_in(&text)).then(Vec::new));
        }
        Value::String(text) => found.extend(has_stand_in(text).then(Vec::new)),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                found.extend(
                    within(item, is_base64).into_iter().map(|steps| with(steps, Segment::Index(index))),
                );
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let inside = if has_stand_in(key) { vec![Vec::new()] } else { within(field, is_base64) };
                found.extend(inside.into_iter().map(|steps| with(steps, Segment::Key(key.clone()))));
            }
        }
        _ => {}
    }
    found
}

fn with(mut steps: Vec<Segment>, outer: Segment) -> Vec<Segment> {
    steps.push(outer);
    steps
}
