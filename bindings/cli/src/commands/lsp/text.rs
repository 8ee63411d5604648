//! The text of an open file, and the two ways to name a place in it: the protocol's and that of findings.

use std::ops;

use gen_lsp_types::{Position, Range, TextEdit};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// What the client's columns count.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub(super) const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A line and a column in characters, both from 1, as the core counts them.
pub(super) type Place = (usize, usize);

#[derive(Clone)]
pub(super) struct Text {
    text: String,
    /// The bytes of each line, without its end. There is at least one.
    lines: Vec<ops::Range<usize>>,
    encoding: Encoding,
}

impl Text {
    pub(super) fn new(text: String, encoding: Encoding) -> Self {
        let (mut lines, mut start, bytes) = (Vec::new(), 0, text.as_bytes());
        for (at, byte) in bytes.iter().enumerate() {
            if matches!(byte, b'\n' | b'\r') && at >= start {
                lines.push(start..at);
                start = at + if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 };
            }
        }
        lines.push(start..text.len());
        Self { text, lines, encoding }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn lines(&self) -> Vec<&str> {
        self.lines.iter().map(|line| self.text[line.clone()].trim_start_matches(BYTE_ORDER_MARK)).collect()
    }

    /// The edits are in the order of the text, and do not overlap.
    pub(super) fn edited(&self, edits: &[TextEdit]) -> Self {
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for edit in edits {
            let start = self.offset(edit.range.start).max(done);
            text.extend([&self.text[done..start], &edit.new_text]);
            done = self.offset(edit.range.end).max(start);
        }
        Self::new(text + &self.text[done..], self.encoding)
    }

    /// One edit that makes `other` of this text, and spares the lines that both start and end with.
    pub(super) fn edit_into(&self, other: &Self) -> TextEdit {
        let (old, new) = (self.lines(), other.lines());
        let (head, tail) = shared_ends(&old, &new);
        // It takes in a shared line on each side, so that it starts and ends within both texts.
        let changed = |text: &Self| {
            text.lines[head.saturating_sub(1)].start..text.lines[text.lines.len() - tail.max(1)].end
        };
        let range = Range::new(self.position(changed(self).start), self.position(changed(self).end));
        TextEdit { range, new_text: other.text[changed(other)].to_owned() }
    }

    pub(super) fn place(&self, position: Position) -> Place {
        let offset = self.offset(position);
        let line = self.line_at(offset);
        let before = &self.text[self.lines[line].start..offset];
        (line + 1, before.chars().count() + 1 - usize::from(line == 0 && before.starts_with(BYTE_ORDER_MARK)))
    }

    pub(super) fn range(&self, start: Place, end: Place) -> Range {
        let position = |(line, column): Place| {
            let has_mark = line <= 1 && self.text.starts_with(BYTE_ORDER_MARK);
            let count = column.saturating_sub(1).saturating_add(usize::from(has_mark));
            self.position(self.advance(line.saturating_sub(1), count, Encoding::Utf32))
        };
        Range::new(position(start), position(end))
    }

    /// An edit of the core, with the line ends that this text has.
    pub(super) fn edit(&self, edit: &kmanifest::diagnostic::TextEdit) -> TextEdit {
        let line_end = self.lines.get(1).map_or("\n", |second| &self.text[self.lines[0].end..second.start]);
        TextEdit {
            range: self.range((edit.line, edit.column), (edit.end_line, edit.end_column)),
            new_text: edit.text.replace('\n', line_end),
        }
    }

    fn offset(&self, position: Position) -> usize {
        self.advance(position.line as usize, position.character as usize, self.encoding)
    }

    /// A place past the end of its line or of the text is that end.
    fn advance(&self, line: usize, units: usize, encoding: Encoding) -> usize {
        let Some(line) = self.lines.get(line) else { return self.text.len() };
        let mut passed = 0;
        let is_past = |(_, c): &(usize, char)| {
            passed += encoding.width(*c);
            passed > units
        };
        self.text[line.clone()].char_indices().find(is_past).map_or(line.end, |(at, _)| line.start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.line_at(offset);
        let column = self.text[self.lines[line].start..offset].chars().map(|c| self.encoding.width(c)).sum();
        let [line, column] = [line, column].map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        Position::new(line, column)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset) - 1
    }
}

/// How many lines two texts share at their start, and how many more at their end.
pub(super) fn shared_ends(old: &[&str], new: &[&str]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    (head, ends.take_while(|(one, other)| one == other).count())
}
