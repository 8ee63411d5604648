//! Text that schemas and CEL rules both look into, read exactly as the server reads it.

pub(crate) mod duration;
mod email;
mod formats;
mod pattern;
mod rewrite;
mod time;
mod url;

pub(in crate::validate) use formats::format_named;
pub(crate) use pattern::{Pattern, is_go_regex};
pub(crate) use time::{NANOS_PER_SECOND, Time};
pub(in crate::validate) use url::Url;

pub(in crate::validate) fn split_while(text: &str, goes_on: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !goes_on(c)).unwrap_or(text.len()))
}

fn split_digits(text: &str) -> (&str, &str) {
    split_while(text, |c| c.is_ascii_digit())
}

/// Whether there is a digit wherever `shape` has a `0`, and its other characters as they are.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

/// Go's `\s`.
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '\r' | '\x0c')
}
