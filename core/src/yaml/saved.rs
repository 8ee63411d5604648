//! Makes edits in a file as it is saved, with its encoding, byte order marks and line ends.

use super::transcode::{Encoding, detect};
use crate::diagnostic::TextEdit;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// The edits are in order, and their columns count characters. `None` for UTF-16 that is broken.
pub(crate) fn with_edits(file: &[u8], edits: &[&TextEdit]) -> Option<Vec<u8>> {
    let Some(Encoding::Utf16(unit_of)) = detect(file, true) else { return Some(in_utf8(file, edits)) };
    let (pairs, []) = file.as_chunks::<2>() else { return None };
    let text = String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit_of))).ok()?;
    let edited = String::from_utf8(in_utf8(text.as_bytes(), edits)).ok()?;
    // Reading a pair either swaps its bytes or does not, so it also writes one.
    Some(edited.encode_utf16().flat_map(|unit| unit_of(unit.to_le_bytes()).to_le_bytes()).collect())
}

fn in_utf8(file: &[u8], edits: &[&TextEdit]) -> Vec<u8> {
    let mut cursor = Cursor { file, at: 0, line: 1, column: 1 };
    cursor.skip_byte_order_mark();
    let (mut edited, mut copied) = (Vec::with_capacity(file.len()), 0);
    for edit in edits {
        let start = cursor.advance_to(edit.line, edit.column);
        edited.extend(&file[copied..start]);
        match edit.text.contains('\n') {
            true => edited.extend(edit.text.replace('\n', line_end_near(file, start)).bytes()),
            false => edited.extend(edit.text.bytes()),
        }
        copied = cursor.advance_to(edit.end_line, edit.end_column);
    }
    edited.extend(&file[copied..]);
    edited
}

fn line_end_near(file: &[u8], at: usize) -> &'static str {
    let next = memchr::memchr2(b'\r', b'\n', &file[at..]).map(|length| at + length);
    match &file[next.or_else(|| memchr::memchr2(b'\r', b'\n', file)).unwrap_or(file.len())..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

/// Counts lines and columns as the loader does.
struct Cursor<'a> {
    file: &'a [u8],
    at: usize,
    line: usize,
    column: usize,
}

impl Cursor<'_> {
    fn advance_to(&mut self, line: usize, column: usize) -> usize {
        while (self.line, self.column) < (line, column) {
            let rest = &self.file[self.at..];
            // A comment may have bytes of another encoding. Each run of those is read as one character.
            let Some(next) = rest[..rest.len().min(4)].utf8_chunks().next() else { break };
            let letter = next.valid().chars().next();
            self.at += if rest.starts_with(b"\r\n") {
                2
            } else {
                letter.map_or(next.invalid().len(), char::len_utf8)
            };
            self.column += 1;
            if matches!(letter, Some('\r' | '\n')) {
                (self.line, self.column) = (self.line + 1, 1);
                self.skip_byte_order_mark();
            }
        }
        self.at
    }

    fn skip_byte_order_mark(&mut self) {
        self.at += if self.file[self.at..].starts_with(BOM) { BOM.len() } else { 0 };
    }
}
