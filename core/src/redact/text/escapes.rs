//! A text with its escapes read, which remembers where each byte came from.
//!
//! Programs differ in what they escape, so reading the text finds more than spelling a secret out would.

use std::iter::successors;
use std::ops::Range;

/// An error may quote JSON that quotes the last-applied copy.
const MOST_LAYERS: usize = 3;

pub(in crate::redact) struct Unescaped {
    pub(in crate::redact) bytes: Vec<u8>,
    /// The offset in the first text of each byte, and then of the end.
    offsets: Vec<usize>,
}

/// Reads the escape at the start of a text into the bytes, and gives its length.
type Reader = fn(&[u8], &mut Vec<u8>) -> Option<usize>;

impl Unescaped {
    pub(in crate::redact) fn origin(&self, range: Range<usize>) -> Range<usize> {
        let offset = |at: usize| self.offsets.get(at).copied().unwrap_or_default();
        offset(range.start)..offset(range.end)
    }

    /// `None` if there is nothing to read.
    fn new(text: &[u8], outer: Option<&Self>, sign: u8, read: Reader) -> Option<Self> {
        memchr::memchr(sign, text)?;
        let origin = |at: usize| outer.map_or(at, |outer| outer.origin(at..at).start);
        let (mut bytes, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
        while let Some(byte) = text.get(at) {
            let length = (*byte == sign).then(|| read(&text[at..], &mut bytes)).flatten();
            bytes.extend(length.is_none().then_some(byte));
            offsets.resize(bytes.len(), origin(at));
            at += length.unwrap_or(1);
        }
        offsets.push(origin(text.len()));
        (bytes.len() < text.len()).then_some(Self { bytes, offsets })
    }
}

/// The text after one round of JSON's unescaping, after two, and so on.
pub(in crate::redact) fn backslashes(text: &str) -> impl Iterator<Item = Unescaped> {
    layers(text, b'\\', read_backslash)
}

/// The same for the escapes of URLs.
pub(in crate::redact) fn percents(text: &str) -> impl Iterator<Item = Unescaped> {
    layers(text, b'%', |text, bytes| {
        bytes.push(u8::try_from(hexadecimal(text.get(1..3)?)?).ok()?);
        Some(3)
    })
}

fn layers(text: &str, sign: u8, read: Reader) -> impl Iterator<Item = Unescaped> {
    let first = Unescaped::new(text.as_bytes(), None, sign, read);
    successors(first, move |outer| Unescaped::new(&outer.bytes, Some(outer), sign, read)).take(MOST_LAYERS)
}

fn read_backslash(text: &[u8], bytes: &mut Vec<u8>) -> Option<usize> {
    let unit = |at: usize| hexadecimal(text.get(at..at + 6)?.strip_prefix(b"\\u")?);
    let (letter, length) = match *text.get(1)? {
        b'n' => ('\n', 2),
        b'r' => ('\r', 2),
        b't' => ('\t', 2),
        same @ (b'"' | b'\'' | b'/' | b'\\') => (same.into(), 2),
        _ => {
            let letter = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            (letter, 6 * letter.len_utf16())
        }
    };
    bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes());
    Some(length)
}

fn hexadecimal(digits: &[u8]) -> Option<u16> {
    let digits = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}
