//! Writes YAML that kubectl, PyYAML, js-yaml and serde_yaml all read back unchanged.

use std::fmt::Write;

use serde_json::{Map, Number, Value};

/// Readers look at most 1024 characters ahead for a key's colon; a longer key needs the `? ` form.
pub(crate) const LONGEST_SIMPLE_KEY: usize = 1000;

/// Words that some reader takes for another type, in some letter case.
const TYPED_WORDS: &[&str] =
    &["y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", "-.inf", "+.inf", ".nan"];

/// Writes one document. Keys keep their order, and text of several lines becomes a block scalar.
pub fn write(value: &Value) -> String {
    let mut out = String::new();
    match value {
        Value::String(text) => {
            write_double_quoted(&mut out, text);
            out.push('\n');
        }
        _ => write_node(&mut out, value, 0),
    }
    out
}

/// Writes a stream of documents, with `---` lines between them.
pub fn write_all<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(write).collect::<Vec<_>>().join("---\n")
}

/// Writes a value whose first line is already indented, and whose further lines go at `indent`.
pub(crate) fn write_node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => return write_map(out, map, indent),
        Value::Array(items) if !items.is_empty() => return write_list(out, items, indent),
        Value::String(text) if suits_block(text) => return write_block(out, text, indent),
        Value::String(text) => write_inline(out, text),
        Value::Number(number) => write_number(out, number),
        Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Value::Null => out.push_str("null"),
        Value::Object(_) => out.push_str("{}"),
        Value::Array(_) => out.push_str("[]"),
    }
    out.push('\n');
}

fn write_map(out: &mut String, map: &Map<String, Value>, indent: usize) {
    for (position, (key, value)) in map.iter().enumerate() {
        if position > 0 {
            pad(out, indent);
        }
        let key_start = out.len();
        write_inline(out, key);
        if out.len() - key_start > LONGEST_SIMPLE_KEY {
            out.insert_str(key_start, "? ");
            new_line(out, indent);
        }
        out.push(':');
        let inner = if value.is_array() { indent } else { indent + 2 };
        match value {
            Value::Object(map) if !map.is_empty() => new_line(out, inner),
            Value::Array(items) if !items.is_empty() => new_line(out, inner),
            _ => out.push(' '),
        }
        write_node(out, value, inner);
    }
}

fn write_list(out: &mut String, items: &[Value], indent: usize) {
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            pad(out, indent);
        }
        out.push_str("- ");
        write_node(out, item, indent + 2);
    }
}

/// PyYAML takes a number for a float only with a dot and, if it has an exponent, a sign on that.
fn write_number(out: &mut String, number: &Number) {
    let text = number.to_string();
    let Some((digits, exponent)) = text.split_once('e') else { return out.push_str(&text) };
    let dot = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['+', '-']) { "" } else { "+" };
    out.extend([digits, dot, "e", sign, exponent]);
}

pub(super) fn suits_block(text: &str) -> bool {
    text.contains('\n')
        && !text.trim().is_empty()
        && text.chars().all(|c| is_printable(c) || matches!(c, '\n' | '\t'))
}

fn write_block(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.starts_with([' ', '\t', '\n']) {
        out.push('2');
    }
    let body = text.strip_suffix('\n');
    match body {
        None => out.push('-'),
        Some(body) if body.ends_with('\n') => out.push('+'),
        Some(_) => {}
    }
    for line in body.unwrap_or(text).split('\n') {
        new_line(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
    }
    out.push('\n');
}

pub(crate) fn write_inline(out: &mut String, text: &str) {
    if needs_quotes(text) { write_double_quoted(out, text) } else { out.push_str(text) }
}

pub(super) fn needs_quotes(text: &str) -> bool {
    !can_be_plain(text) || could_be_retyped(text)
}

fn can_be_plain(text: &str) -> bool {
    let starts_well = match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [first, ..] => !b"?:,[]{}#&*!|>'\"%@`<=~".contains(first),
    };
    starts_well
        && text.trim() == text
        && text.chars().all(is_printable)
        && !(text.ends_with(':') || text.contains(": ") || text.contains(" #"))
}

/// Errs towards quoting: any text made only of what numbers and timestamps are made of.
fn could_be_retyped(text: &str) -> bool {
    let numeric = text.starts_with(|c: char| c.is_ascii_digit() || "+-._".contains(c))
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"xXoO_+-.:tTZ ".contains(&byte));
    numeric || TYPED_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// YAML 1.1 readers break lines at U+0085, U+2028 and U+2029 too.
pub(crate) fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

pub(super) fn write_double_quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if is_printable(c) => out.push(c),
            _ => drop(write!(out, "\\u{:04X}", u32::from(c))),
        }
    }
    out.push('"');
}

fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    pad(out, indent);
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}
