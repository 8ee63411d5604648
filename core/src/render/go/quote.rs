//! Go's strings as characters, and in quotes.

/// Each character with its bytes. A byte that is not UTF-8 counts as U+FFFD.
pub(super) fn runes(text: &[u8]) -> impl Iterator<Item = (char, &[u8])> {
    text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true);
        let valid = valid.map(|one| (one.chars().next().unwrap_or_default(), one.as_bytes()));
        valid.chain(chunk.invalid().chunks(1).map(|byte| (char::REPLACEMENT_CHARACTER, byte)))
    })
}

pub(super) fn is_invalid(rune: char, bytes: &[u8]) -> bool {
    rune == char::REPLACEMENT_CHARACTER && bytes.len() == 1
}

pub(super) fn is_printable(rune: char) -> bool {
    if rune.is_ascii() {
        return !rune.is_ascii_control();
    }
    // Past the first character of a string, Rust escapes the same categories as Go.
    String::from_iter(['a', rune]).escape_debug().nth(1) == Some(rune)
}

/// Go's `strconv.Quote`, between two of `mark`.
pub(super) fn quoted(text: &[u8], mark: char, ascii_only: bool) -> String {
    let mut out = String::from(mark);
    for (rune, bytes) in runes(text) {
        match (rune, bytes) {
            (_, [byte]) if is_invalid(rune, bytes) => out += &format!("\\x{byte:02x}"),
            _ if rune == mark || rune == '\\' => out.extend(['\\', rune]),
            _ if is_printable(rune) && (rune.is_ascii() || !ascii_only) => out.push(rune),
            ('\x07'..='\r', [byte]) => {
                out.extend(['\\', "abtnvfr".chars().nth(usize::from(byte - 7)).unwrap_or('?')])
            }
            (_, [byte]) => out += &format!("\\x{byte:02x}"),
            (..='\u{ffff}', _) => out += &format!("\\u{:04x}", u32::from(rune)),
            _ => out += &format!("\\U{:08x}", u32::from(rune)),
        }
    }
    out.push(mark);
    out
}
