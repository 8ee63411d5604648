//! The formats of a schema that the server enforces. Several take more, or less, than their names suggest.

use std::net::Ipv6Addr;
use std::sync::LazyLock;

use base64::Engine;

use super::{CIDR, Format, parse_ip};
use crate::gostd::base64::BASE64;
use crate::gostd::regexp::Pattern;
use crate::gostd::scan::{has_shape, is_space};
use crate::gostd::time::Time;
use crate::gostd::url::Url;
use crate::gostd::{mail, strfmt};

/// Hyphens in the name of a format count for nothing. The server ignores a format that it does not know.
pub(crate) fn format_named(name: &str) -> Option<Format> {
    let format = |name, accepts| Format { name, rule: "", accepts };
    Some(match name.replace('-', "").as_str() {
        "bsonobjectid" => format("24 hexadecimal digits", |text| is_hex(text, 24)),
        "byte" => format("base64 text", |text| !text.is_empty() && BASE64.decode(text).is_ok()),
        "cidr" => CIDR,
        "creditcard" => format("a credit card number", is_credit_card),
        "date" => format("a date such as `2030-01-31`", |text| Time::of_date(text).is_some()),
        "datetime" => format("a time such as `2030-01-31T12:00:00Z`", strfmt::is_date_time),
        "duration" => format("a duration such as `1h30m`", |text| strfmt::parse_duration(text).is_some()),
        "email" => format("a mail address", mail::is_address),
        "hexcolor" => format("a colour such as `#ff8000`", is_hex_colour),
        "hostname" => format("a host name", is_hostname),
        "ipv4" => format("an IPv4 address", |text| text.contains('.') && parse_ip(text).is_some()),
        "ipv6" => format("an IPv6 address", |text| text.parse::<Ipv6Addr>().is_ok()),
        "isbn" => format("an ISBN", |text| is_isbn10(text) || is_isbn13(text)),
        "isbn10" => format("an ISBN of 10 digits", is_isbn10),
        "isbn13" => format("an ISBN of 13 digits", is_isbn13),

        "mac" => format("a MAC address", is_mac),
        "password" => format("a string", |_| true),
        "rgbcolor" => format("a colour such as `rgb(255, 128, 0)`", is_rgb_colour),
        "ssn" => format("a social security number", |text| has_shape(&text.replace(' ', "-"), "000-00-0000")),
        "uri" => format("an absolute URL or path", |text| Url::parse_request(text, true).is_some()),
        "uuid" => format("a UUID", |text| uuid(text).is_some()),
        "uuid3" => format("a UUID of version 3", |text| matches!(uuid(text), Some(('3', _)))),
        "uuid4" => {
            format("a UUID of version 4", |text| matches!(uuid(text), Some(('4', '8' | '9' | 'a' | 'b'))))
        }
        "uuid5" => {
            format("a UUID of version 5", |text| matches!(uuid(text), Some(('5', '8' | '9' | 'a' | 'b'))))
        }
        _ => return None,
    })
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A name with no dot may have a hyphen only as its second character.
fn is_hostname(text: &str) -> bool {
    static LETTER: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\pL"));
    static SYMBOL: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\pS"));
    let is_in = |class: &Pattern, c: char| class.is_in(c.encode_utf8(&mut [0; 4])) == Some(true);
    let is_letter = |c: char| if c.is_ascii() { c.is_ascii_alphabetic() } else { is_in(&LETTER, c) };
    let is_plain = |c: char| is_letter(c) || c.is_ascii_digit() || (c != '-' && is_in(&SYMBOL, c));
    let is_label = |label: &str| {
        label.starts_with(is_plain)
            && label.ends_with(is_plain)
            && label.chars().all(|c| c == '-' || is_plain(c))
    };
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) {
        return false;
    }
    match text.rsplit_once('.') {
        Some((labels, top)) => {
            labels.split('.').all(is_label) && top.chars().count() > 1 && top.chars().all(is_letter)
        }
        None => text
            .strip_prefix(is_plain)
            .is_some_and(|it| it.strip_prefix('-').unwrap_or(it).chars().all(is_plain)),
    }
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && matches!(text.split(separator).count() * width, 12 | 16 | 40)
    })
}

/// The digits that stand for the version and the variant. Each hyphen may be left out.
fn uuid(text: &str) -> Option<(char, char)> {
    let (mut rest, mut firsts) = (text, ['0'; 5]);
    for (first, length) in firsts.iter_mut().zip([8, 4, 4, 4, 12]) {
        let (group, after) = rest.split_at_checked(length).filter(|(group, _)| is_hex(group, length))?;
        *first = group.chars().next()?.to_ascii_lowercase();
        rest = after.strip_prefix('-').filter(|_| length != 12).unwrap_or(after);
    }
    rest.is_empty().then_some((firsts[2], firsts[3]))
}

fn is_hex_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

fn is_rgb_colour(text: &str) -> bool {
    let is_level = |level: &str| level.parse::<u8>().is_ok_and(|number| number.to_string() == level);
    let levels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).map(|it| it.split(','));
    levels.is_some_and(|mut it| {
        it.clone().count() == 3 && it.all(|level| is_level(level.trim_matches(is_space)))
    })
}

/// The digits, with `X` as ten.
fn isbn_digits(text: &str) -> Vec<u32> {
    let digits = text.chars().filter(|c| *c != '-' && !is_space(*c));
    digits
        .map(|c| if c == 'X' { Some(10) } else { c.to_digit(10) })
        .collect::<Option<_>>()
        .unwrap_or_default()
}

fn is_isbn10(text: &str) -> bool {
    let digits = isbn_digits(text);
    let sum = || digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>();
    digits.len() == 10 && !digits[..9].contains(&10) && sum().is_multiple_of(11)
}

fn is_isbn13(text: &str) -> bool {
    let digits = isbn_digits(text);
    let sum = || digits.iter().zip([1, 3].iter().cycle()).map(|(digit, weight)| digit * weight).sum::<u32>();
    digits.len() == 13 && !digits.contains(&10) && sum().is_multiple_of(10)
}

/// Whatever is no digit is skipped.
fn is_credit_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let has_issuer = matches!(
        (digits.len(), digits.as_slice()),
        (13 | 16, [4, ..])
            | (14, [3, 0, 0..=5, ..] | [3, 6 | 8, ..])
            | (15, [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..])
            | (16, [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6, 5, ..] | [3, 5, ..])
    );
    let weighted = digits.iter().rev().zip([1, 2].iter().cycle()).map(|(digit, weight)| digit * weight);
    has_issuer && weighted.map(|it| it / 10 + it % 10).sum::<u32>().is_multiple_of(10)
}
