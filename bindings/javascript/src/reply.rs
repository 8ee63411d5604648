//! Writes replies so that `JSON.parse` loses no digit.

use std::io::{self, Write};

use kmanifest::api::Failure;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{CompactFormatter, Formatter};

/// `Number.MAX_SAFE_INTEGER`.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Answer(T),
    Failure(Failure),
}

/// Writes a large integer as a string that starts with a lone surrogate, which no real string can hold.
struct MarkLargeIntegers;

impl Formatter for MarkLargeIntegers {
    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, value: i64) -> io::Result<()> {
        if value.unsigned_abs() > MAX_SAFE_INTEGER {
            return write!(out, r#""\udc00{value}""#);
        }
        CompactFormatter.write_i64(out, value)
    }

    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        if value > MAX_SAFE_INTEGER {
            return write!(out, r#""\udc00{value}""#);
        }
        CompactFormatter.write_u64(out, value)
    }
}

/// Gives no text for an answer that has no JSON form, which the reader reports as an internal error.
pub(crate) fn write(result: Result<impl Serialize, Failure>) -> String {
    let mut text = Vec::new();
    let reply = result.map_or_else(Reply::Failure, Reply::Answer);
    let written = reply.serialize(&mut Serializer::with_formatter(&mut text, MarkLargeIntegers));
    written.ok().and_then(|()| String::from_utf8(text).ok()).unwrap_or_default()
}
