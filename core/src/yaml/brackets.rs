//! Unquoted text inside `[ ]` and `{ }`, which kubectl does not cut where YAML 1.2 does.

use std::ops::Range;

use super::tape::TextError;

/// To kubectl, a `?` anywhere and a `:` at the start are syntax.
pub(super) fn check_plain(value: &str, span: &Range<usize>) -> Result<(), TextError> {
    if value.starts_with(':') || value.as_bytes().contains(&b'?') {
        let message = "inside brackets, kubectl needs quotes around text that has a `?` or starts with `:`";
        return Err(TextError::syntax(message, span.clone()));
    }
    Ok(())
}

/// The colon after a scalar that kubectl takes for part of it, since no space follows: `[chown, app:, /data]`.
pub(super) fn trailing_colon(text: &str, end: usize) -> Option<usize> {
    let rest = text.as_bytes().get(end..)?.trim_ascii_start();
    matches!(rest, [b':', b',' | b'[' | b']' | b'{' | b'}', ..]).then(|| text.len() - rest.len())
}
