//! A place in a text, as an editor counts it.

use crate::diagnostic::ColumnUnit;

/// Where the caret is: just before the character at this line and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    line: usize,
    column: usize,
    unit: ColumnUnit,
}

impl Cursor {
    /// Both count from 1, and a byte order mark takes no column. Answers count their columns in the same `unit`.
    pub fn new(line: usize, column: usize, unit: ColumnUnit) -> Self {
        Self { line, column, unit }
    }

    /// From 0.
    pub(super) fn row(self) -> Option<usize> {
        self.line.checked_sub(1)
    }

    pub(super) fn line(self) -> usize {
        self.line
    }

    /// The byte of its line. A column past the end is the end, as in the Language Server Protocol.
    pub(super) fn offset_in(self, line: &str) -> usize {
        let mut column = 1;
        let is_past = |(_, c): &(usize, char)| {
            column += self.width(*c);
            column > self.column
        };
        line.char_indices().find(is_past).map_or(line.len(), |(offset, _)| offset)
    }

    /// The column of a byte of its line.
    pub(super) fn column_at(self, line: &str, offset: usize) -> usize {
        1 + line.char_indices().take_while(|(at, _)| *at < offset).map(|(_, c)| self.width(c)).sum::<usize>()
    }

    fn width(self, c: char) -> usize {
        if self.unit == ColumnUnit::Utf16 { c.len_utf16() } else { 1 }
    }
}
