//! Writes out the short forms that a query without braces may have beside RFC 9535.

use std::iter::Peekable;
use std::str::Chars;

/// `.a` and `a` both mean `$.a`.
pub(super) fn rooted(text: &str) -> String {
    match text.trim() {
        "." => "$".to_owned(),
        bare if bare.is_empty() || bare.starts_with('$') => bare.to_owned(),
        bare if bare.starts_with(['.', '[']) => format!("${bare}"),
        bare => format!("$.{bare}"),
    }
}

/// `.pod-template-hash` and `.app\.kubernetes\.io/name` become names in brackets.
pub(super) fn quote_names(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        match c {
            '\'' | '"' => out += &format!("{c}{}{c}", with_plain_dots(&string_body(&mut rest, c))),
            '.' if rest.peek().is_some_and(|next| next.is_alphabetic() || *next == '_') => {
                // The second dot of `..` has to stay.
                let dot = if out.ends_with('.') { "." } else { "" };
                out += &format!("{dot}['{}']", name(&mut rest));
            }
            _ => out.push(c),
        }
    }
    out
}

/// `\.` is a dot in quotes too, where the RFC has no such escape.
fn with_plain_dots(body: &str) -> String {
    body.split(r"\\").map(|part| part.replace(r"\.", ".")).collect::<Vec<_>>().join(r"\\")
}

/// Whether the text ends inside a string.
pub(super) fn has_open_string(text: &str) -> bool {
    let mut open = None;
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        match (open, c) {
            (None, '\'' | '"') => open = Some(c),
            (Some(_), '\\') => drop(rest.next()),
            _ => open = open.filter(|quote| *quote != c),
        }
    }
    open.is_some()
}

/// Reads up to and past the closing `quote`.
pub(super) fn string_body(rest: &mut Peekable<Chars>, quote: char) -> String {
    let mut body = String::new();
    while let Some(c) = rest.next().filter(|c| *c != quote) {
        body.push(c);
        if c == '\\' {
            body.extend(rest.next());
        }
    }
    body
}

fn name(rest: &mut Peekable<Chars>) -> String {
    let mut name = String::new();
    while let Some(c) = rest.next_if(|c| c.is_alphanumeric() || "_-/\\".contains(*c)) {
        name.push(if c == '\\' { rest.next_if_eq(&'.').unwrap_or(c) } else { c });
    }
    name
}
