//! Reads ordinary block YAML straight into a value, several times as fast as the event parser.
//!
//! It reports nothing. On anything unusual or doubtful it gives `None`, and the event parser reads the document.
//! The fuzz target `fast_yaml` checks that the two agree.

mod flow;
mod scalars;

use serde_json::{Map, Value};

use super::limits::Limits;
use super::scalar::{self, Typing};

/// The event parser looks at most 1024 characters ahead for a key's colon.
const LONGEST_KEY: usize = 1000;

/// The map that `text` holds, and where it starts.
pub(super) fn read(text: &str, limits: &Limits) -> Option<(Value, usize)> {
    if !text.ends_with('\n') || !has_only_ordinary_characters(text) {
        return None;
    }
    let at = if text.starts_with("---\n") { 4 } else { 0 };
    let mut reader = Reader { text, at, line_start: at, entries: Vec::with_capacity(32) };
    reader.next_content();
    let start = reader.at;
    let key = (reader.column() == Some(0)).then(|| reader.key())??;
    let value = reader.map(key, 0, limits.depth())?;
    reader.column().is_none().then_some((value, start))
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
    /// Those of the open maps, so that each map is allocated once.
    entries: Vec<(String, Value)>,
}

impl Reader<'_> {
    /// `parent` is the column of the collection that holds the node, and `levels` the nesting that is left.
    fn node(&mut self, parent: usize, levels: usize) -> Option<Value> {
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

    fn map(&mut self, mut key: String, column: usize, levels: usize) -> Option<Value> {
        let (levels, first) = (levels.checked_sub(1)?, self.entries.len());
        loop {
            let value = match self.end_line() {
                None => self.leaf(column, levels)?,
                Some(()) if self.column() > Some(column) => self.node(column, levels)?,
                Some(()) if self.column() == Some(column) && self.is_at_dash() => {
                    self.list(column, levels)?
                }
                Some(()) => Value::Null,
            };
            self.entries.push((key, value));
            if self.column() < Some(column) {
                return self.collect_entries(first);
            }
            key = (self.column() == Some(column)).then(|| self.key())??;
        }
    }

    /// A duplicate key needs a warning.
    fn collect_entries(&mut self, first: usize) -> Option<Value> {
        let mut map = Map::with_capacity(self.entries.len() - first);
        self.entries
            .drain(first..)
            .all(|(key, value)| map.insert(key, value).is_none())
            .then_some(Value::Object(map))
    }

    fn list(&mut self, column: usize, levels: usize) -> Option<Value> {
        let (levels, mut items) = (levels.checked_sub(1)?, Vec::with_capacity(1));
        while self.column() == Some(column) && self.is_at_dash() {
            self.at += 1;
            let is_empty = self.end_line().is_some() && self.column() <= Some(column);
            items.push(if is_empty { Value::Null } else { self.node(column, levels)? });
        }
        Some(Value::Array(items))
    }

    /// A key on one line, and its colon.
    fn key(&mut self) -> Option<String> {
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
    fn leaf(&mut self, parent: usize, levels: usize) -> Option<Value> {
        let value = match self.peek() {
            b'|' | b'>' => return self.block_scalar(parent).map(Value::String),
            b'"' | b'\'' => Value::String(self.quoted(parent)?),
            b'[' | b'{' => self.flow(levels)?,
            _ => self.plain(parent)?,
        };
        self.end_line().map(|()| value)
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
        while self.peek() == b' ' {
            self.at += 1;
        }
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
fn plain_key(text: &str) -> Option<String> {
    scalar::key(text, Typing::Plain).ok().filter(|_| text != "<<")
}
