//! How yaml.v3 spells a string.

use std::sync::LazyLock;

use base64::Engine;
use regex::Regex;

use crate::gostd::base64::BASE64;
use crate::gostd::time::Time;

pub(super) enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

pub(super) fn style(text: &str) -> Style {
    let has_special = text.chars().any(|one| !is_printable(one) && one != '\t' && one != '\n');
    if text.contains('\n') {
        let hides_spaces = text.ends_with(' ') || text.contains(" \n");
        return if has_special || hides_spaces { Style::Double } else { Style::Literal };
    }
    if has_special || text.contains('\t') || !crate::yaml::is_text_when_plain(text) || is_time(text) {
        return Style::Double;
    }
    let is_syntax = text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #");
    if is_syntax { Style::Single } else { Style::Plain }
}

/// A timestamp, or a number in base 60.
fn is_time(text: &str) -> bool {
    static SHAPES: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let clock = r"([01]?\d|2[0-3])(:[0-5]?\d){2}([.,]\d+)?";
        let date = format!(r"(\d{{4}})-(\d\d?)-(\d\d?)([Tt]{clock}(Z|[-+]\d\d:\d\d)| +{clock})?");
        Regex::new(&format!(r"(?-u)^(?:{date}|[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?)$")).ok()
    });
    let may_be =
        text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-')) && text.contains([':', '-']);
    let Some(parts) = may_be.then(|| SHAPES.as_ref()?.captures(text)).flatten() else { return false };
    let [Some(year), Some(month), Some(day)] = [1, 2, 3].map(|at| Some(parts.get(at)?.as_str())) else {
        return true;
    };
    Time::of_date(&format!("{year}-{month:0>2}-{day:0>2}")).is_some()
}

fn is_printable(one: char) -> bool {
    matches!(one, ' '..='~' | '\u{a0}'..='\u{fffd}') && !matches!(one, '\u{feff}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn double_quoted(text: &str) -> String {
    const NAMED: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}";
    let mut out = String::from('"');
    for one in text.chars() {
        match (NAMED.chars().zip("0abtnvfre\"\\NLP".chars()).find(|pair| pair.0 == one), u32::from(one)) {
            (Some((_, name)), _) => out.extend(['\\', name]),
            _ if is_printable(one) => out.push(one),
            (_, code @ ..=0xff) => out += &format!("\\x{code:02X}"),
            (_, code @ ..=0xffff) => out += &format!("\\u{code:04X}"),
            (_, code) => out += &format!("\\U{code:08X}"),
        }
    }
    out + "\""
}

pub(super) fn block_header(text: &str) -> String {
    let chomping = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    format!("|{}{chomping}", if text.starts_with([' ', '\n']) { "4" } else { "" })
}

/// Base64, in lines if it is long.
pub(super) fn binary(bytes: &[u8]) -> String {
    const LINE: usize = 70;
    let text = BASE64.encode(bytes);
    if text.len() < LINE {
        return text;
    }
    text.as_bytes().chunks(LINE).map(|line| String::from_utf8_lossy(line) + "\n").collect()
}
