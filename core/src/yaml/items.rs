//! Finds the items of a List in its text, without parsing them.

use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::chunk::{Chunk, Content};
use super::limits::Limits;
use crate::diagnostic::{ColumnUnit, Diagnostic, Position, Source};

/// A List has little besides its items.
const MOST_HEAD_BYTES: usize = 64 << 10;

/// Where the items of a document stand. The document is a list, or a map with a list under `items`.
pub(crate) struct Items {
    /// The map, with no items in it. `None` for a list.
    pub(crate) head: Option<Value>,
    places: Vec<Place>,
    is_json: bool,
    unit: ColumnUnit,
}

struct Place {
    bytes: Range<usize>,
    start: Position,
    limits_share: usize,
}

impl Items {
    /// `None` for a document of another shape, or one that has a finding of its own.
    pub(crate) fn find(chunk: &Chunk, unit: ColumnUnit) -> Option<Self> {
        let text = chunk.bytes();
        let is_json = matches!(text.trim_ascii_start().first()?, b'{' | b'[');
        if chunk.after_end_marker || chunk.has_lone_directive {
            return None;
        }
        let (ranges, all) = if is_json { in_json(text) } else { in_yaml(text) }?;
        let (before, after) = (&text[..all.start], &text[all.end..]);
        let has_head = memchr::memmem::find(before, b"items").is_some();
        let head = match (has_head, is_json) {
            _ if before.len() + after.len() > MOST_HEAD_BYTES => return None,
            // An alias there may be meant for an item's anchor.
            _ if !is_json && after.contains(&b'*') => return None,
            (true, true) => Some(clean_document(chunk, [before, after].concat())?),
            // The first test shows that the line `items:` is a key, and not a part of a string.
            (true, false) => {
                clean_document(chunk, before.to_vec()).filter(|head| head.get("items").is_some())?;
                Some(clean_document(chunk, [before, after].concat())?)
            }
            (false, _) => {
                clean_document(chunk, [before, if is_json { b"" } else { b"[]\n" }, after].concat())
                    .filter(|rest| rest.as_array().is_some_and(Vec::is_empty))
                    .map(|_| None)?
            }
        };
        let (mut start, mut passed, mut with_aliases) = (chunk.start, 0, 0);
        let place = |bytes: Range<usize>| {
            start = start.after(&text[std::mem::replace(&mut passed, bytes.start)..bytes.start], unit);
            with_aliases += usize::from(Limits::may_have_aliases(&text[bytes.clone()]));
            Place { bytes, start, limits_share: with_aliases }
        };
        Some(Self { head, places: ranges.into_iter().map(place).collect(), is_json, unit })
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn range(&self, index: usize) -> Range<usize> {
        self.places[index].bytes.clone()
    }

    /// One item as a document. In YAML it keeps its dash, so that its columns and its source lines stay as they are.
    pub(crate) fn chunk(&self, whole: &Chunk, index: usize, inherited_kind: &Arc<str>) -> Chunk {
        let Place { bytes, start, limits_share } = &self.places[index];
        Chunk {
            content: Content::Bytes(whole.bytes()[bytes.clone()].to_vec()),
            file: whole.file.clone(),
            crd_file: Source::template_of(whole.bytes()).map(Into::into).or_else(|| whole.crd_file.clone()),
            start: *start,
            item_kind: Some(Arc::clone(inherited_kind)),
            limits: whole.limits.with_share_of_aliases(*limits_share),
            ..*whole
        }
    }

    /// Why an item cannot be read without the others. It may be broken, refer to another item's anchor, or go on in a
    /// line that only looks like the next item.
    pub(crate) fn obstacle_in(&self, mut item: Chunk) -> Option<Box<Diagnostic>> {
        let levels_around = usize::from(self.head.is_some()) + usize::from(self.is_json);
        item.limits.max_depth = item.limits.depth().saturating_sub(levels_around);
        item.parse(self.unit).into_iter().find_map(Result::err)
    }
}

fn clean_document(whole: &Chunk, text: Vec<u8>) -> Option<Value> {
    let chunk =
        Chunk { content: Content::Bytes(text), file: None, crd_file: None, item_kind: None, ..*whole };
    let [document] = chunk.parse(ColumnUnit::default()).try_into().ok()?;
    document.ok().filter(|it| it.warnings.is_empty()).map(|it| it.value.into_value())
}

/// The bytes of each item, and those of all the items.
type Found = (Vec<Range<usize>>, Range<usize>);

fn in_yaml(text: &[u8]) -> Option<Found> {
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1));
    let line = |start: usize| {
        let indent = text[start..].iter().take_while(|byte| **byte == b' ').count();
        (start, indent, &text[start + indent..])
    };
    let mut lines = starts.map(line).filter(|(.., rest)| !matches!(rest, [] | [b'\n' | b'#', ..]));
    let has_dash = |rest: &[u8]| matches!(rest, [b'-', b' ' | b'\n', ..]);

    let mut first = lines.find(|(start, _, rest)| *start > 0 || !rest.starts_with(b"---\n"))?;
    if !has_dash(first.2) {
        let mut head = std::iter::once(first).chain(&mut lines).take_while(|line| line.0 <= MOST_HEAD_BYTES);
        head.find(|(_, indent, rest)| *indent == 0 && rest.starts_with(b"items:\n"))?;
        first = lines.next().filter(|(.., rest)| has_dash(rest))?;
    }
    let (first_start, column, _) = first;
    let (mut items, mut start, mut end) = (Vec::new(), first_start, text.len());
    for (next, indent, rest) in lines.filter(|(_, indent, _)| *indent <= column) {
        if indent < column || !has_dash(rest) {
            end = (indent == 0 && rest[0].is_ascii_alphabetic()).then_some(next)?;
            break;
        }
        items.push(std::mem::replace(&mut start, next)..next);
    }
    items.push(start..end);
    Some((items, first_start..end))
}

fn in_json(text: &[u8]) -> Option<Found> {
    let mut scanner = Scanner { text, at: 0 };
    if scanner.eat(b'{') {
        while &text[scanner.value()?] != br#""items""# {
            (scanner.eat(b':') && scanner.value()?.end <= MOST_HEAD_BYTES && scanner.eat(b','))
                .then_some(())?;
        }
        scanner.eat(b':').then_some(())?;
    }
    scanner.eat(b'[').then_some(())?;
    let (mut items, start) = (Vec::new(), scanner.at);
    loop {
        let item = scanner.value().filter(|item| text[item.start] == b'{')?;
        // With its indentation, its first line is shown as the file has it.
        let indent = text[..item.start].iter().rev().take_while(|byte| **byte == b' ').count();
        items.push(item.start - indent..item.end);
        if !scanner.eat(b',') {
            return scanner.eat(b']').then_some((items, start..item.end));
        }
    }
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl Scanner<'_> {
    fn value(&mut self) -> Option<Range<usize>> {
        self.skip_blanks();
        let mut values =
            serde_json::Deserializer::from_slice(&self.text[self.at..]).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let start = self.at;
        self.at += values.byte_offset();
        Some(start..self.at)
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        let is_next = self.text.get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn skip_blanks(&mut self) {
        self.at += self.text[self.at..].iter().take_while(|byte| b" \t\n".contains(byte)).count();
    }
}
