//! Turns a stream of UTF-8 or UTF-16 bytes into UTF-8.

use std::borrow::Cow;

/// Never part of UTF-8, so that broken UTF-16 is reported as broken UTF-8 is.
const INVALID_BYTE: u8 = 0xFF;

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

#[derive(Default)]
pub(super) struct Transcoder {
    encoding: Option<Encoding>,
    /// The start of a character whose end has not arrived.
    held: Vec<u8>,
}

impl Transcoder {
    pub(super) fn push<'a>(&mut self, bytes: &'a [u8], last: bool) -> Cow<'a, [u8]> {
        let bytes: Cow<[u8]> = match std::mem::take(&mut self.held) {
            held if held.is_empty() => bytes.into(),
            held => [&held, bytes].concat().into(),
        };
        self.encoding = self.encoding.or_else(|| detect(&bytes, last));
        match self.encoding {
            Some(Encoding::Utf8) => bytes,
            Some(Encoding::Utf16(unit_of)) => self.decode_utf16(&bytes, unit_of, last).into(),
            None => {
                self.held = bytes.into_owned();
                Cow::default()
            }
        }
    }

    fn decode_utf16(&mut self, bytes: &[u8], unit_of: fn([u8; 2]) -> u16, last: bool) -> Vec<u8> {
        let (mut pairs, _) = bytes.as_chunks::<2>();
        if let [complete @ .., tail] = pairs
            && (0xD800..0xDC00).contains(&unit_of(*tail))
        {
            pairs = complete;
        }
        self.held = bytes[pairs.len() * 2..].to_vec();
        let mut utf8 = Vec::with_capacity(pairs.len());
        for decoded in char::decode_utf16(pairs.iter().copied().map(unit_of)) {
            match decoded {
                Ok(c) => utf8.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => utf8.push(INVALID_BYTE),
            }
        }
        if last && !self.held.is_empty() {
            utf8.push(INVALID_BYTE);
        }
        utf8
    }
}

/// A whole file as text, with no byte order mark and line feeds as its line ends, and where it first is no text.
#[cfg(any(feature = "template", feature = "validate"))]
pub(crate) fn decode_text(bytes: &[u8]) -> (String, Option<usize>) {
    let bytes = Transcoder::default().push(bytes, true);
    let text = String::from_utf8_lossy(&bytes);
    let clean = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    // Files joined with `cat` keep their byte order marks.
    let clean = clean.replace("\n\u{FEFF}", "\n");
    let invalid_at = clean.find(char::REPLACEMENT_CHARACTER).filter(|_| matches!(text, Cow::Owned(_)));
    (clean, invalid_at)
}

/// Without a byte order mark, UTF-16 shows in the zero half of its first ASCII character.
pub(super) fn detect(bytes: &[u8], last: bool) -> Option<Encoding> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..0x80, 0, ..] => Some(Encoding::Utf16(u16::from_le_bytes)),
        [0xFE, 0xFF, ..] | [0, 1..0x80, ..] => Some(Encoding::Utf16(u16::from_be_bytes)),
        [] | [_] if !last => None,
        _ => Some(Encoding::Utf8),
    }
}
