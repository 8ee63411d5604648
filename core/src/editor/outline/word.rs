//! A scalar on one line.

use std::ops::Range;

use super::Line;

#[derive(Clone)]
pub(in crate::editor) struct Word {
    /// Its bytes in the line, without the quotes.
    pub(in crate::editor) span: Range<usize>,
    pub(in crate::editor) quote: Option<char>,
    /// Whether its closing quote is there.
    pub(in crate::editor) is_closed: bool,
}

impl Word {
    pub(super) fn empty(at: usize) -> Self {
        Self { span: at..at, quote: None, is_closed: false }
    }

    pub(super) fn read(line: Line, start: usize, is_in_flow: bool) -> Self {
        match line.byte(start) {
            Some(quote @ (b'"' | b'\'')) => Self::quoted(line, start + 1, quote),
            _ => Self::plain(line, start, is_in_flow),
        }
    }

    fn quoted(line: Line, start: usize, quote: u8) -> Self {
        let mut end = start;
        while let Some(byte) = line.byte(end) {
            match (quote, byte, line.byte(end + 1)) {
                (b'"', b'\\', Some(_)) | (b'\'', b'\'', Some(b'\'')) => end += 2,
                _ if byte == quote => break,
                _ => end += 1,
            }
        }
        Self { span: start..end, quote: Some(quote.into()), is_closed: end < line.text.len() }
    }

    fn plain(line: Line, start: usize, is_in_flow: bool) -> Self {
        let is_bracket = |at| is_in_flow && matches!(line.byte(at), Some(b',' | b'[' | b']' | b'{' | b'}'));
        let ends = |at: &usize| match line.byte(*at) {
            Some(b':') => line.is_blank_at(at + 1) || is_bracket(at + 1),
            Some(b'#') => *at > start && line.is_blank_at(at - 1),
            _ => is_bracket(*at),
        };
        let end = (start..line.text.len()).find(ends).unwrap_or(line.text.len());
        let length = line.text[start..end].trim_end_matches([' ', '\t']).len();
        Self { span: start..start + length, quote: None, is_closed: false }
    }

    /// The byte after it, and after its closing quote.
    pub(super) fn end(&self) -> usize {
        self.span.end + usize::from(self.is_closed)
    }

    /// The byte after its colon, if it is a key.
    pub(super) fn after_colon(&self, line: Line) -> Option<usize> {
        let next = line.skip_blanks(self.end());
        (line.byte(next) == Some(b':')).then_some(next + 1)
    }

    pub(super) fn text<'t>(&self, line: Line<'t>) -> &'t str {
        &line.text[self.span.clone()]
    }

    pub(super) fn is_touched_by(&self, cursor: usize) -> bool {
        (self.span.start..=self.span.end).contains(&cursor)
    }
}
