//! Sprig's functions for strings and lists of strings.

use memchr::memmem;

use super::Function;
use super::call::{Call, boolean, joined, string};
use crate::render::go::format;
use crate::render::go::quote::{quoted, runes};
use crate::render::go::value::{Outcome, Text, Val, fail, within_limits};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("hello", "", |_| string("Hello!")),
    Function("toString", "a", |call| call.text(call.any(0)).map(Val::Str)),
    Function("trim", "s", |call| string(trimmed(call.bytes(0), char::is_whitespace))),
    Function("trimAll trimall", "ss", |call| {
        let cut: std::collections::BTreeSet<char> = call.str(0).chars().collect();
        string(trimmed(call.bytes(1), |rune| cut.contains(&rune)))
    }),
    Function("trimPrefix", "ss", |call| {
        string(call.bytes(1).strip_prefix(call.bytes(0)).unwrap_or(call.bytes(1)))
    }),
    Function("trimSuffix", "ss", |call| {
        string(call.bytes(1).strip_suffix(call.bytes(0)).unwrap_or(call.bytes(1)))
    }),
    Function("hasPrefix", "ss", |call| boolean(call.bytes(1).starts_with(call.bytes(0)))),
    Function("hasSuffix", "ss", |call| boolean(call.bytes(1).ends_with(call.bytes(0)))),
    Function("contains", "ss", |call| boolean(memmem::find(call.bytes(1), call.bytes(0)).is_some())),
    Function("repeat", "is", |call| string(repeated(call.bytes(1), call.count(0)?)?)),
    Function("plural", "ssi", |call| Ok(call.any(usize::from(call.int(2) != 1)).clone())),
    Function("substr", "iis", substring),
    Function("trunc", "is", |call| {
        let (text, count) =
            (call.bytes(1), usize::try_from(call.int(0).unsigned_abs()).unwrap_or(usize::MAX));
        let kept =
            if call.int(0) < 0 { text.get(text.len().saturating_sub(count)..) } else { text.get(..count) };
        string(kept.unwrap_or(text))
    }),
    Function("abbrev", "is", |call| string(abbreviated(call.bytes(1), 0, call.int(0)))),
    Function("abbrevboth", "iis", |call| string(abbreviated(call.bytes(2), call.int(0), call.int(1)))),
    Function("indent nindent", "is", |call| {
        let start = [b"\n", &repeated(b" ", call.count(0)?)?[..]].concat();
        let first = start.get(usize::from(call.name == "indent")..).unwrap_or_default();
        let lines = call.bytes(1).split(|&byte| byte == b'\n').enumerate();
        joined(lines.flat_map(|(at, line)| [if at == 0 { first } else { &start }, line]), b"")
    }),
    Function("replace", "sss", |call| {
        let edge = call.bytes(0).is_empty().then_some(&b""[..]);
        joined(edge.into_iter().chain(split(call.bytes(2), call.bytes(0))).chain(edge), call.bytes(1))
    }),
    Function("quote squote cat", "a*", words),
    Function("wrap", "is", |call| wrapped(call.bytes(1), call.int(0), b"\n", false)),
    Function("wrapWith", "iss", |call| wrapped(call.bytes(2), call.int(0), call.bytes(1), true)),
    Function("splitList", "ss", |call| call.strings(split(call.bytes(1), call.bytes(0)))),
    Function("split", "ss", |call| numbered(call, call.bytes(1), usize::MAX)),
    Function("splitn", "sis", |call| numbered(call, call.bytes(2), call.count(1).unwrap_or(usize::MAX))),
    Function("join", "sa", |call| joined(texts(call, call.any(1))?, call.bytes(0))),
    Function("toStrings", "a", |call| {
        Ok(Val::list_of("[]string", texts(call, call.any(0))?.into_iter().map(Val::Str)))
    }),
    Function("sortAlpha", "a", |call| {
        let mut texts =
            if call.any(0).is_nil() { vec![call.text(&Val::Nil)?] } else { texts(call, call.any(0))? };
        call.runtime.work(texts.len())?;
        texts.sort();
        Ok(Val::list_of("[]string", texts.into_iter().map(Val::Str)))
    }),
];

fn repeated(text: &[u8], count: usize) -> Outcome<Vec<u8>> {
    within_limits(text.len().saturating_mul(count), 0).map(|()| text.repeat(count))
}

fn trimmed(text: &[u8], is_cut: impl Fn(char) -> bool) -> &[u8] {
    let (mut offset, mut start, mut end) = (0, None, 0);
    for (rune, bytes) in runes(text) {
        if !is_cut(rune) {
            start.get_or_insert(offset);
            end = offset + bytes.len();
        }
        offset += bytes.len();
    }
    text.get(start.unwrap_or(0)..end).unwrap_or_default()
}

fn substring(call: &mut Call) -> Outcome {
    let (text, end) = (call.bytes(2), call.count(1).unwrap_or(usize::MAX));
    let part = match call.count(0) {
        Ok(start) => text.get(start..end.min(text.len())),
        Err(_) => text.get(..end),
    };
    part.map_or_else(|| fail("the bounds are outside the string"), string)
}

/// At most `width` bytes around `offset`, with dots for what is left out.
fn abbreviated(text: &[u8], offset: i64, width: i64) -> Vec<u8> {
    let length = text.len() as i64;
    if width < 4 || (offset > 0 && width < 7) || length <= width {
        return text.to_vec();
    }
    let part = |from: i64, to: i64| text.get(from as usize..to as usize).unwrap_or_default();
    match offset.min(length - (width - 3)) {
        ..=4 => [part(0, width - 3), b"..."].concat(),
        offset if offset + width - 3 < length => [b"...", part(offset, offset + width - 6), b"..."].concat(),
        offset => [b"...", part(offset, length)].concat(),
    }
}

fn words(call: &mut Call) -> Outcome {
    let mut out = Vec::new();
    for (at, value) in call.arguments.iter().filter(|value| !value.is_nil()).enumerate() {
        out.extend((at > 0).then_some(b' '));
        let mark = (call.name == "squote").then_some(b'\'');
        out.extend(mark);
        match call.name {
            "quote" => out.extend(quoted(&call.text(value)?, '"', false).bytes()),
            _ => out.extend(call.written(|out| format::print(out, value))?),
        }
        out.extend(mark);
        within_limits(out.len(), 0)?;
    }
    string(out)
}

fn wrapped(mut text: &[u8], width: i64, line_break: &[u8], cuts_words: bool) -> Outcome {
    let width = usize::try_from(width.max(1)).unwrap_or(usize::MAX);
    let lines = std::iter::from_fn(|| {
        while let Some(rest) = text.strip_prefix(b" ").filter(|_| text.len() > width) {
            text = rest;
        }
        let (end, skip) = match text.get(..=width).map(|head| memchr::memrchr(b' ', head)) {
            None => return None,
            Some(Some(space)) => (space, 1),
            Some(None) if cuts_words => (width, 0),
            Some(None) => (memchr::memchr(b' ', text)?, 1),
        };
        let line = text.get(..end)?;
        text = text.get(end + skip..)?;
        Some(line)
    });
    let line_break = if line_break.is_empty() { b"\n" } else { line_break };
    let mut out = Vec::new();
    for line in lines {
        out.extend(line.iter().chain(line_break));
        within_limits(out.len(), 0)?;
    }
    string([&out, text].concat())
}

/// An empty separator splits into characters.
fn split<'a>(text: &'a [u8], separator: &'a [u8]) -> Box<dyn Iterator<Item = &'a [u8]> + 'a> {
    if separator.is_empty() {
        return Box::new(runes(text).map(|(_, bytes)| bytes));
    }
    Box::new(
        memmem::find_iter(text, separator)
            .chain([text.len()])
            .scan(0, move |start, end| text.get(std::mem::replace(start, end + separator.len())..end)),
    )
}

/// At most `most` parts, under the keys `_0`, `_1` and so on.
fn numbered(call: &Call, text: &[u8], most: usize) -> Outcome {
    let (mut entries, mut offset) = (Vec::new(), 0);
    for (at, part) in split(text, call.bytes(0)).take(most).enumerate() {
        call.runtime.has_room(at * 2 * super::runtime::ENTRY_BYTES)?;
        let part = if at + 1 == most { text.get(offset..).unwrap_or(part) } else { part };
        offset += part.len() + call.bytes(0).len();
        entries.push((format!("_{at}").as_bytes().into(), Val::str(part)));
    }
    Ok(Val::map_of("map[string]string", entries))
}

/// The items that are not null, as strings. What is no list counts as a list of one.
fn texts(call: &mut Call, value: &Val) -> Outcome<Vec<Text>> {
    match value {
        Val::List(list) => {
            call.runtime.work(list.items.len() / 8)?;
            list.items.iter().filter(|item| !item.is_nil()).map(|item| call.text(item)).collect()
        }
        Val::Bytes(bytes) => bytes.iter().map(|byte| call.text(&Val::byte(byte))).collect(),
        Val::Nil => Ok(Vec::new()),
        _ => Ok(vec![call.text(value)?]),
    }
}
