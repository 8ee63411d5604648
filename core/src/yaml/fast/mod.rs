//! Reads ordinary block YAML straight into a packed value, many times as fast as the event parser.
//!
//! It reports nothing. On anything unusual or doubtful it gives `None`, and the event parser reads the document.
//! The fuzz target `fast_yaml` checks that the two agree.

mod flow;
mod scalars;

use std::borrow::Cow;

use super::limits::Limits;
use super::scalar::{self, Typing};
use crate::object::{Packed, Packer, Unfinished};

/// The event parser looks at most 1024 characters ahead for a key's colon.
const LONGEST_KEY: usize = 1000;
/// Up to here, comparing every two keys is quicker than sorting them.
const FEW_KEYS: usize = 16;

/// The map or the list that `text` holds, and where it starts.
pub(super) fn read(text: &str, limits: &Limits) -> Option<(Packed, usize)> {
    if !text.ends_with('\n') || !has_only_ordinary_characters(text) {
        return None;
    }
    let at = if text.starts_with("---\n") { 4 } else { 0 };
    let (out, keys) = (Packer::for_text_of(text.len()), Vec::with_capacity(32));
    let mut reader = Reader { text, at, line_start: at, out, keys };
    reader.next_content();
    let (start, column) = (reader.at, reader.column()?);
    if reader.is_at_dash() {
        reader.list(column, limits.depth())?;
    } else {
        let key = (column == 0).then(|| reader.key())??;
        reader.map(key, 0, limits.depth())?;
    }
    reader.column().is_none().then_some((reader.out.finish()?, start))
}

fn has_only_ordinary_characters(text: &str) -> bool {
    // No early exit, so that the common case runs many bytes at a time.
    let is_ascii = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n'));
    let is_special = |c: char| {
        c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
    };
    is_ascii || text.chars().all(|c| c == '\n' || !is_special(c))
}

/// After each node of a block, it stands at the first character of the next line that has content.
struct Reader<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    out: Packer,
    /// Those of the open maps.
    keys: Vec<Cow<'a, str>>,
}

impl<'a> Reader<'a> {
    /// `parent` is the column of the collection that holds the node, and `levels` the nesting that is left.
    fn node(&mut self, parent: usize, levels: usize) -> Option<()> {
        let (column, start) = (self.column()?, (self.at, self.line_start));
        if self.is_at_dash() {
            return self.list(column, levels);
        }
        if let Some(key) = self.key() {
            return self.map(key, column, levels);
        }
        (self.at, self.line_start) = start;
        self.leaf(parent, levels)
    }

    fn map(&mut self, mut key: Cow<'a, str>, column: usize, levels: usize) -> Option<()> {
        let (levels, map, first_key) = (levels.checked_sub(1)?, self.out.start(), self.keys.len());
        loop {
            self.add_key(key);
            match self.end_line() {
                None => self.leaf(column, levels)?,
                Some(()) if self.column() > Some(column) => self.node(column, levels)?,
                Some(()) if self.column() == Some(column) && self.is_at_dash() => {
                    self.list(column, levels)?
                }
                Some(()) => self.add_plain("")?,
            }
            if self.column() < Some(column) {
                return self.end_map(map, first_key);
            }
            key = (self.column() == Some(column)).then(|| self.key())??;
        }
    }

    fn add_key(&mut self, key: Cow<'a, str>) {
        self.out.text(&key);
        self.keys.push(key);
    }

    /// A duplicate key needs a warning.
    fn end_map(&mut self, map: Unfinished, first_key: usize) -> Option<()> {
        let keys = &mut self.keys[first_key..];
        let has_duplicate = if keys.len() <= FEW_KEYS {
            (1..keys.len()).any(|count| keys[..count].contains(&keys[count]))
        } else {
            keys.sort_unstable();
            keys.windows(2).any(|pair| pair[0] == pair[1])
        };
        self.out.end_map(map, keys.len());
        self.keys.truncate(first_key);
        (!has_duplicate).then_some(())
    }

    fn list(&mut self, column: usize, levels: usize) -> Option<()> {
        let (levels, list, mut items) = (levels.checked_sub(1)?, self.out.start(), 0);
        while self.column() == Some(column) && self.is_at_dash() {
            self.at += 1;
            let is_empty = self.end_line().is_some() && self.column() <= Some(column);
            if is_empty { self.add_plain("") } else { self.node(column, levels) }?;
            items += 1;
        }
        self.out.end_list(list, items);
        Some(())
    }

    /// A key on one line, and its colon.
    fn key(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        let key = match self.peek() {
            b'"' | b'\'' => self.quoted(usize::MAX)?,
            _ => plain_key(self.first_plain_line()?)?,
        };
        let is_key = self.peek() == b':' && self.is_blank(self.at + 1) && self.at - start < LONGEST_KEY;
        self.at += 1;
        is_key.then_some(key)
    }

    /// A scalar or a flow collection, and the rest of its last line.
    fn leaf(&mut self, parent: usize, levels: usize) -> Option<()> {
        match self.peek() {
            b'|' | b'>' => return self.block_scalar(parent).map(|text| self.out.text(&text)),
            b'"' | b'\'' => self.quoted(parent).map(|text| self.out.text(&text))?,
            b'[' | b'{' => self.flow(levels)?,
            _ => return self.plain(parent),
        }
        self.end_line()
    }

    fn add_plain(&mut self, text: &str) -> Option<()> {
        match scalar::is_surely_text(text) {
            true => self.out.text(text),
            false => self.out.value(&scalar::value(text, Typing::Plain).ok()?),
        }
        Some(())
    }

    /// Skips spaces. If only a comment is left of the line, goes on to the next content.
    fn end_line(&mut self) -> Option<()> {
        self.skip_spaces();
        let is_comment = self.peek() == b'#' && self.is_blank(self.at - 1);
        (is_comment || self.peek() == b'\n').then(|| {
            self.at = self.line_end() + 1;
            self.next_content();
        })
    }

    /// From the start of a line, skips empty lines and comments.
    fn next_content(&mut self) {
        loop {
            self.line_start = self.at;
            self.skip_spaces();
            if self.at >= self.text.len() || !matches!(self.peek(), b'\n' | b'#') {
                return;
            }
            self.at = self.line_end() + 1;
        }
    }

    /// `None`, which is less than any column, at the end of the text.
    fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then(|| self.at - self.line_start)
    }

    fn is_at_dash(&self) -> bool {
        self.peek() == b'-' && self.is_blank(self.at + 1)
    }

    fn skip_spaces(&mut self) {
        let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
        self.at += rest.iter().take_while(|byte| **byte == b' ').count();
    }

    fn line_end(&self) -> usize {
        let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
        if rest.first() == Some(&b'\n') {
            self.at
        } else {
            self.at + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
        }
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\n')
    }

    fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }
}

/// A merge key is left to the event parser.
fn plain_key(text: &str) -> Option<Cow<'_, str>> {
    if scalar::is_surely_text(text) {
        return Some(text.into());
    }
    scalar::key(text, Typing::Plain).ok().filter(|_| text != "<<").map(Cow::Owned)
}
