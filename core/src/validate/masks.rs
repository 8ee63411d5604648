//! Finds the masks and hashes of a redacted copy, which would replace the real values if it were applied.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};
use crate::gostd::base64::bytes;
use crate::path::{Path, Trail};
use crate::redact::has_stand_in;

const MOST_REPORTED: usize = 100;

/// An error for each such value, with its path and no position.
pub(crate) fn masked_values(object: &Value) -> Vec<Diagnostic> {
    let mut paths = Vec::new();
    find(object, Trail::Root, false, &mut paths);
    if object["kind"] == "Secret" {
        find(&object["data"], Trail::Key(&Trail::Root, "data"), true, &mut paths);
    }
    let error = |path| {
        Diagnostic::error(Code::MaskedValue, "this has a mask or a hash in place of its real value")
            .with_path(path)
            .with_help("use the manifest from before it was redacted; if stars are meant, write more or fewer than seven")
    };
    paths.into_iter().take(MOST_REPORTED).map(error).collect()
}

fn find(value: &Value, trail: Trail, is_base64: bool, found: &mut Vec<Path>) {
    match value {
        Value::String(_) if is_base64 => {
            let text = bytes(value).and_then(|bytes| String::from_utf8(bytes).ok());
            found.extend(text.is_some_and(|text| has_stand_in(&text)).then(|| trail.path()));
        }
        Value::String(text) => found.extend(has_stand_in(text).then(|| trail.path())),
        Value::Array(items) => items
            .iter()
            .zip(0..)
            .for_each(|(item, at)| find(item, Trail::Index(&trail, at), is_base64, found)),
        Value::Object(fields) => {
            for (key, field) in fields {
                let trail = Trail::Key(&trail, key);
                if has_stand_in(key) {
                    found.push(trail.path())
                } else {
                    find(field, trail, is_base64, found)
                }
            }
        }
        _ => {}
    }
}
