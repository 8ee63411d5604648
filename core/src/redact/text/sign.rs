//! What stands between a name and its value.

use std::ops::Range;

use super::is_in_name;
use super::value::{BLANKS, NEAR, QUOTES};
use crate::redact::names::is_password;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Colon,
    Equals,
    /// `--name value`, also as two items of a list, and `call("name", "value")`.
    Argument,
    /// `<name>value</name>`
    Element,
    Space,
}

impl Sign {
    /// The sign after a name, and where the value starts.
    pub(super) fn after(text: &str, name: Range<usize>) -> Option<(Self, usize)> {
        let (before, name, after) = (&text[..name.start], &text[name.clone()], &text[name.end..]);
        let unquoted = after.strip_prefix(QUOTES).unwrap_or(after);
        let rest = unquoted.strip_prefix(']').unwrap_or(unquoted).trim_start_matches(BLANKS);
        let (sign, value) = match rest.as_bytes() {
            [b'=', b'=' | b'~', ..] | [b':', b':' | b'/', ..] => return None,
            [b':', b'=', ..] | [b'=', b'>', ..] => (Self::Equals, &rest[2..]),
            [b'=', ..] => (Self::Equals, &rest[1..]),
            _ if name.len() > 1 && name.starts_with('-') => (Self::Argument, next_argument(unquoted)?),
            [b',', ..] if before.strip_suffix(QUOTES).is_some_and(|it| it.ends_with('(')) => {
                (Self::Argument, next_argument(rest).filter(|it| it.starts_with(QUOTES))?)
            }
            // As in `host:8080`, and in the middle of an ARN.
            [b':', next, ..] if is_in_name(*next) && unquoted.len() == after.len() => {
                let is_apart = !before.ends_with([':', '/']) && (!next.is_ascii_digit() || is_password(name));
                (Self::Colon, is_apart.then_some(&rest[1..])?)
            }
            [b':', ..] => (Self::Colon, &rest[1..]),
            _ if before.ends_with('<') => {
                let end = after[..after.floor_char_boundary(NEAR)].find('>')?;
                (Self::Element, (!after[..end].ends_with('/')).then_some(&after[end + 1..])?)
            }
            // As in `<entry key="name">value</entry>`.
            [b'>', ..] if before.ends_with("=\"") => (Self::Element, &rest[1..]),
            _ => (Self::Space, after.strip_prefix(BLANKS)?),
        };
        // In a command line, `--password= next` gives no value.
        let is_empty = sign == Self::Equals && after.starts_with("= ") && value.trim_start().starts_with('-');
        (!is_empty).then_some((sign, text.len() - value.trim_start_matches(BLANKS).len()))
    }
}

fn next_argument(after_flag: &str) -> Option<&str> {
    let rest = after_flag.trim_start_matches([' ', '\t', '\r']);
    let argument = match rest.as_bytes().first()? {
        b',' | b'\\' => rest[1..].trim_start(),
        b'\n' => rest.trim_start().strip_prefix("- ")?,
        b'|' | b'&' | b';' | b'>' | b'<' => return None,
        _ => (rest.len() < after_flag.len()).then_some(rest)?,
    };
    (!argument.trim_start_matches(QUOTES).starts_with('-')).then_some(argument)
}
