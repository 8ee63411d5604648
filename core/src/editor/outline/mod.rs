//! The nesting of a document that may be half typed, and what the cursor is at.
//!
//! A YAML parser gives up at the first fault. This goes by indentation and brackets alone, so a broken line
//! spoils only itself and what is indented under it.

mod block;
mod flow;
mod word;

use std::ops::Range;

use super::Cursor;
pub(super) use word::Word;

/// The position of an entry in its outline.
pub(super) type Id = usize;

/// The document itself.
pub(super) const ROOT: Id = 0;

/// A key of a map or an item of a list.
struct Entry<'t> {
    parent: Id,
    /// An item has none.
    key: Option<&'t str>,
    scalar: Option<&'t str>,
    children: Vec<Id>,
}

/// The word at the cursor, which may be empty.
pub(super) struct Spot {
    pub(super) role: Role,
    pub(super) word: Word,
    pub(super) is_in_flow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The key of this entry.
    Key(Id),
    /// The value of this entry.
    Value(Id),
    /// It stands alone inside this entry. It may become a key or, in an item, stay a value.
    Bare(Id),
}

pub(super) struct Outline<'t> {
    entries: Vec<Entry<'t>>,
    /// The cursor's line.
    pub(super) line: &'t str,
    /// `None` in a comment, in text of several lines, and where nothing can be written.
    pub(super) spot: Option<Spot>,
}

/// One line, with the cursor's byte if it is there.
#[derive(Clone, Copy)]
struct Line<'t> {
    text: &'t str,
    cursor: Option<usize>,
}

impl<'t> Outline<'t> {
    /// That of the document at the cursor, and the texts of the other documents.
    pub(super) fn at(text: &'t str, cursor: Cursor) -> Option<(Self, Vec<&'t str>)> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let (mut own, mut others) = (None, Vec::new());
        for (first_row, span) in documents(text) {
            if cursor.row()? >= first_row {
                others.extend(own.replace((first_row, &text[span])).map(|(_, earlier)| earlier));
            } else {
                others.push(&text[span]);
            }
        }
        let (first_row, document) = own?;
        let row = cursor.row()? - first_row;
        let line = lines(document).nth(row)?.1;
        let root = Entry { parent: ROOT, key: None, scalar: None, children: Vec::new() };
        let mut outline = Self { entries: vec![root], line, spot: None };
        let mut reader = block::Reader::default();
        for (index, (_, text)) in lines(document).enumerate().filter(|(_, (_, text))| !is_marker(text)) {
            reader.read(Line { text, cursor: (index == row).then(|| cursor.offset_in(text)) }, &mut outline);
        }
        Some((outline, others))
    }

    pub(super) fn parent(&self, id: Id) -> Id {
        self.entries[id].parent
    }

    /// `None` for an item, and for the root.
    pub(super) fn key(&self, id: Id) -> Option<&'t str> {
        self.entries[id].key
    }

    /// The entries from the root down to this one.
    pub(super) fn way_to(&self, id: Id) -> Vec<Id> {
        let upwards = std::iter::successors(Some(id), |id| (*id != ROOT).then(|| self.parent(*id)));
        let mut way = Vec::from_iter(upwards);
        way.reverse();
        way
    }

    pub(super) fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        self.entries[id].children.iter().copied()
    }

    /// The scalar under a key of this entry.
    pub(super) fn scalar(&self, id: Id, key: &str) -> Option<&'t str> {
        let child = self.children(id).find(|child| self.key(*child) == Some(key))?;
        self.entries[child].scalar.filter(|text| !text.is_empty())
    }

    fn add(&mut self, parent: Id, key: Option<&'t str>) -> Id {
        let id = self.entries.len();
        self.entries.push(Entry { parent, key, scalar: None, children: Vec::new() });
        self.entries[parent].children.push(id);
        id
    }

    /// Makes a word the spot if the cursor touches it.
    fn offer(&mut self, line: Line, word: &Word, role: Role, is_in_flow: bool) {
        if line.cursor.is_some_and(|cursor| word.is_touched_by(cursor)) {
            self.spot = Some(Spot { role, word: word.clone(), is_in_flow });
        }
    }

    /// Makes an empty word the spot if the cursor is among the blanks from `start` to where the line or the entry ends.
    fn offer_gap(&mut self, line: Line, start: usize, role: Role, is_in_flow: bool) {
        let end = line.skip_blanks(start);
        // What is written just before a `#` would swallow the comment.
        let is_free = |cursor: &usize| (start..=end).contains(cursor) && line.byte(*cursor) != Some(b'#');
        if let Some(cursor) = line.cursor.filter(is_free) {
            self.spot = Some(Spot { role, word: Word::empty(cursor), is_in_flow });
        }
    }
}

impl Line<'_> {
    fn byte(self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn is_blank_at(self, at: usize) -> bool {
        matches!(self.byte(at), None | Some(b' ' | b'\t'))
    }

    /// Whether only a comment is left, or nothing.
    fn ends_at(self, at: usize) -> bool {
        matches!(self.byte(at), None | Some(b'#'))
    }

    fn skip_blanks(self, mut at: usize) -> usize {
        while matches!(self.byte(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        at
    }

    /// Skips anchors and tags, and gives the place just after the last, or `at`.
    fn skip_properties(self, mut at: usize) -> usize {
        while matches!(self.byte(self.skip_blanks(at)), Some(b'&' | b'!')) {
            at = self.skip_blanks(at);
            while !self.is_blank_at(at) && !matches!(self.byte(at), Some(b',' | b']' | b'}')) {
                at += 1;
            }
            // The blank after it is not free to write in.
            at += usize::from(self.byte(at) == Some(b' '));
        }
        at
    }

    /// Whether an action of a Go or Jinja template starts here, which only looks like a flow map.
    fn is_template_at(self, at: usize) -> bool {
        self.byte(at) == Some(b'{') && matches!(self.byte(at + 1), Some(b'{' | b'%'))
    }
}

/// Each line with its first byte. A line feed, a carriage return or both end a line.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]).map(|length| start + length);
        next = end.map(|end| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        Some((start, &text[start..end.unwrap_or(text.len())]))
    })
}

fn is_marker(line: &str) -> bool {
    let rest = line.strip_prefix("---").or_else(|| line.strip_prefix("..."));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

/// The first row and the bytes of each document, which starts at its marker.
fn documents(text: &str) -> Vec<(usize, Range<usize>)> {
    let (mut documents, mut open) = (Vec::new(), (0, 0));
    for (row, (start, _)) in lines(text).enumerate().filter(|(_, (_, line))| is_marker(line)) {
        documents.push((open.0, open.1..start));
        open = (row, start);
    }
    documents.push((open.0, open.1..text.len()));
    documents
}
