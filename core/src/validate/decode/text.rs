//! Text that the server parses while decoding, accepted exactly as Go accepts it.

use serde_json::Value;

use crate::quantity::Quantity;

pub(super) fn is_quantity(value: &Value) -> bool {
    // The server reads the JSON text without undoing escapes, so it does not trim a tab or a line end.
    let is_escaped = |c: char| c.is_ascii_control() || matches!(c, '\u{2028}' | '\u{2029}');
    !value.as_str().is_some_and(|text| text.contains(is_escaped)) && Quantity::from_value(value).is_some()
}

/// The standard alphabet with padding. Line ends are skipped, and spare bits need not be zero.
pub(super) fn is_base64(text: &str) -> bool {
    let (mut length, mut padding) = (0_usize, 0_usize);
    for byte in text.bytes() {
        match byte {
            b'\n' | b'\r' => continue,
            b'=' => padding += 1,
            b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9' | b'+' | b'/' if padding == 0 => {}
            _ => return false,
        }
        length += 1;
    }
    length % 4 == 0 && padding <= 2
}

/// RFC 3339, and what Go takes beyond it: an hour of one digit, a decimal comma, an offset up to `24:60`.
pub(super) fn is_time(text: &str, microseconds: bool) -> bool {
    let check = || {
        let (date, rest) = text.split_once('T')?;
        let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let (clock, decimals) = clock.split_once(['.', ',']).map_or((clock, None), |(a, b)| (a, Some(b)));
        let decimals_fit = match decimals {
            Some(digits) => is_digits(digits) && (!microseconds || digits.len() == 6),
            None => !microseconds,
        };
        Some(decimals_fit && is_date(date)? && is_clock(clock)? && (zone == "Z" || is_offset(zone)?))
    };
    check().unwrap_or(false)
}

fn is_date(text: &str) -> Option<bool> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let (year, month, day) = (number(year, 4)?, number(month, 2)?, number(day, 2)?);
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    Some((1..=12).contains(&month) && (1..=days).contains(&day))
}

fn is_clock(text: &str) -> Option<bool> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;
    Some(number(hour, 2).or(number(hour, 1))? < 24 && number(minute, 2)? < 60 && number(second, 2)? < 60)
}

fn is_offset(text: &str) -> Option<bool> {
    let (hours, minutes) = text.strip_prefix(['+', '-'])?.split_once(':')?;
    Some(number(hours, 2)? <= 24 && number(minutes, 2)? <= 60)
}

fn number(text: &str, width: usize) -> Option<u32> {
    text.parse().ok().filter(|_| text.len() == width && is_digits(text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
