//! Sprig's encodings and hashes.

use base64::Engine;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::Function;
use super::call::{Call, string};
use crate::gostd::base64::BASE64;
use crate::gostd::hex::hex;
use crate::render::go::json::{self, Style};
use crate::render::go::value::{Outcome, Stop, Val, fail};

const BASE32_DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const BASE64_DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// How much more than its text a parsed document may take.
pub(super) const PARSED_GROWTH: usize = 64;

pub(super) const FUNCTIONS: &[Function] = &[
    Function("b64enc", "s", |call| string(BASE64.encode(call.bytes(0)))),
    Function("b32enc", "s", |call| string(base32(call.bytes(0)))),
    Function("b64dec", "s", |call| decoded(decode(call.bytes(0), BASE64_DIGITS), "base64")),
    Function("b32dec", "s", |call| decoded(decode(call.bytes(0), BASE32_DIGITS), "base32")),
    Function("sha1sum", "s", |call| string(hex(&Sha1::digest(call.bytes(0))))),
    Function("sha256sum", "s", |call| string(hex(&Sha256::digest(call.bytes(0))))),
    Function("sha512sum", "s", |call| string(hex(&Sha512::digest(call.bytes(0))))),
    Function("adler32sum", "s", |call| {
        let add = |(low, high): (u32, u32), byte: &u8| {
            let low = (low + u32::from(*byte)) % 65_521;
            (low, (high + low) % 65_521)
        };
        let (low, high) = call.bytes(0).iter().fold((1, 0), add);
        string((high << 16 | low).to_string())
    }),
    Function("toJson mustToJson", "a", |call| to_json(call, Style::Compact)),
    Function("toPrettyJson mustToPrettyJson", "a", |call| to_json(call, Style::Pretty)),
    Function("toRawJson mustToRawJson", "a", |call| to_json(call, Style::Raw)),
    Function("fromJson mustFromJson", "s", |call| {
        call.runtime.has_room(call.bytes(0).len().saturating_mul(PARSED_GROWTH))?;
        match serde_json::from_str(&call.str(0)) {
            Ok(value) => {
                Ok(Val::with_numbers(&value, &|number| Val::Float(number.as_f64().unwrap_or_default())))
            }
            // Go reads deeper than this, so nil would be a wrong answer.
            Err(error) if error.to_string().starts_with("recursion limit") => {
                Err(Stop::Limit("the JSON is nested deeper than the limit of 127 levels".to_owned()))
            }
            Err(error) if call.is_must() => {
                fail(format!("the text is not JSON, at its line {}", error.line()))
            }
            Err(_) => Ok(Val::Nil),
        }
    }),
];

fn to_json(call: &mut Call, style: Style) -> Outcome {
    let value = call.any(0);
    match call.written(|out| json::write(out, value, style)) {
        Err(Stop::Error(_)) if !call.is_must() && style != Style::Raw => string(""),
        outcome => string(outcome?),
    }
}

fn base32(bytes: &[u8]) -> Vec<u8> {
    let group = |group: &[u8]| {
        let bits =
            group.iter().fold(0_u64, |bits, &byte| bits << 8 | u64::from(byte)) << (8 * (5 - group.len()));
        let digit = |at: usize| BASE32_DIGITS.get((bits >> (35 - 5 * at) & 31) as usize).copied();
        std::array::from_fn::<u8, 8, _>(|at| digit(at).filter(|_| at * 5 < group.len() * 8).unwrap_or(b'='))
    };
    bytes.chunks(5).flat_map(group).collect()
}

/// Sprig's result for bad input is Go's complaint, which then is output like any other text.
fn decoded((bytes, bad_offset): (Vec<u8>, Option<usize>), base: &str) -> Outcome {
    bad_offset.map_or(string(bytes), |at| string(format!("illegal {base} data at input byte {at}")))
}

/// As much as Go decodes before a fault.
pub(in crate::render) fn decode_base64(text: &str) -> Vec<u8> {
    decode(text.as_bytes(), BASE64_DIGITS).0
}

/// The bytes of the sound groups, and the offset of the first fault.
fn decode(text: &[u8], digits: &[u8]) -> (Vec<u8>, Option<usize>) {
    let (width, group_size) = if digits.len() == 64 { (6, 4) } else { (5, 8) };
    let (mut out, mut bits, mut count, mut padding, mut is_done) = (Vec::new(), 0_u64, 0, 0, false);
    for (at, &byte) in text.iter().enumerate().filter(|(_, byte)| !b"\r\n".contains(byte)) {
        match memchr::memchr(byte, digits) {
            _ if is_done => return (out, Some(at)),
            None if byte == b'=' && count >= 2 => padding += 1,
            _ if padding > 0 => return (out, Some(at - 1)),
            Some(value) => (bits, count) = (bits << width | value as u64, count + 1),
            None => return (out, Some(at)),
        }
        if count + padding == group_size {
            out.extend((1..=count * width / 8).map(|place| (bits >> (count * width - 8 * place)) as u8));
            (bits, count, is_done, padding) = (0, 0, padding > 0, 0);
        }
    }
    (out, (count > 0).then(|| text.len() - if padding > 0 { 0 } else { count }))
}
