//! Finds the masks and hashes of a redacted copy, which would replace the real values if it were applied.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};
use crate::gostd::base64::bytes;
use crate::path::Trail;
use crate::redact::{MASK, has_stand_in};

const MOST_REPORTED: usize = 100;

/// An error for each such value, with its path and no position.
pub(crate) fn masked_values(object: &Value) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    find(object, Trail::Root, false, &mut errors);
    if object["kind"] == "Secret" {
        find(&object["data"], Trail::Key(&Trail::Root, "data"), true, &mut errors);
    }
    errors.truncate(MOST_REPORTED);
    errors
}

fn error(text: &str, trail: Trail) -> Option<Diagnostic> {
    const ORIGINAL: &str = "use the manifest from before it was redacted";
    let error = |stand_in| {
        Diagnostic::error(Code::MaskedValue, format!("this has {stand_in} in place of its real value"))
            .with_path(trail.path())
    };
    has_stand_in(text).then(|| match text.contains(MASK) {
        true => error("a mask")
            .with_help(format!("{ORIGINAL}; if stars are meant, write more or fewer than seven")),
        false => error("a hash").with_help(ORIGINAL),
    })
}

fn find(value: &Value, trail: Trail, is_base64: bool, found: &mut Vec<Diagnostic>) {
    match value {
        Value::String(_) if is_base64 => {
            let text = bytes(value).and_then(|bytes| String::from_utf8(bytes).ok());
            found.extend(text.and_then(|text| error(&text, trail)));
        }
        Value::String(text) => found.extend(error(text, trail)),
        Value::Array(items) => items
            .iter()
            .zip(0..)
            .for_each(|(item, at)| find(item, Trail::Index(&trail, at), is_base64, found)),
        Value::Object(fields) => {
            for (key, field) in fields {
                let trail = Trail::Key(&trail, key);
                match error(key, trail) {
                    Some(error) => found.push(error),
                    None => find(field, trail, is_base64, found),
                }
            }
        }
        _ => {}
    }
}
