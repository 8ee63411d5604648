//! The server's limit on the size of a request.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};

/// `MaxRequestBodyBytes`, which no flag changes.
pub(crate) const MOST_BODY_BYTES: usize = 3 << 20;

/// No byte of a text takes more in JSON.
const LONGEST_ESCAPE: usize = r"\u003c".len();

pub(super) fn check(object: &Value) -> Option<Diagnostic> {
    if most_bytes(object) <= MOST_BODY_BYTES {
        return None;
    }
    // Go's encoder also escapes what has a meaning in HTML.
    let json = object.to_string();
    let bytes = json.len() + json.matches(['<', '>', '&']).count() * (LONGEST_ESCAPE - 1);
    let message =
        format!("as JSON this object has {bytes} bytes, and the server takes at most {MOST_BODY_BYTES}");
    (bytes > MOST_BODY_BYTES).then(|| Diagnostic::error(Code::LimitExceeded, message))
}

/// An upper bound, which is much quicker to get than the JSON.
fn most_bytes(value: &Value) -> usize {
    const LONGEST_NUMBER_OR_PUNCTUATION: usize = 32;
    LONGEST_NUMBER_OR_PUNCTUATION
        + match value {
            Value::String(text) => text.len() * LONGEST_ESCAPE,
            Value::Array(items) => items.iter().map(most_bytes).sum(),
            Value::Object(entries) => {
                entries.iter().map(|(key, it)| key.len() * LONGEST_ESCAPE + most_bytes(it)).sum()
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => 0,
        }
}
