//! Which strings can be written with no quotes. `yaml::write` errs towards quoting; a template should not change
//! `1.4.0` or `:8080`, which every reader takes for text.

use crate::yaml::{is_printable, is_text_when_plain};

pub(super) fn can_be_plain(text: &str, is_in_brackets: bool) -> bool {
    let starts_well = match text.as_bytes() {
        [] | [b'-' | b'?' | b':'] | [b'-' | b'?' | b':', b' ', ..] => false,
        [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [first, ..] => !b",[]{}#&*!|>'\"%@`".contains(first),
    };
    let suits_brackets = !text.starts_with(':') && !text.contains([',', '[', ']', '{', '}', '?']);
    starts_well
        && (suits_brackets || !is_in_brackets)
        && text.trim() == text
        && text.chars().all(is_printable)
        && !(text.ends_with(':') || text.contains(": ") || text.contains(" #"))
        && stays_text(text)
        && !is_typed_by_other_readers(text)
}

/// Whether kubectl reads this plain scalar as a string.
pub(super) fn stays_text(text: &str) -> bool {
    is_text_when_plain(text) && text != "<<"
}

/// Whether a string means itself wherever it stands, in quotes or not.
pub(super) fn is_harmless(text: &str) -> bool {
    text.is_empty() || (can_be_plain(text, true) && !text.contains(['"', '\'', '\\']))
}

/// YAML 1.1 has dates, numbers in base 60 and `=`, and other readers have no bound on numbers.
fn is_typed_by_other_readers(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-']);
    let is_made_of =
        |text: &str, others: &str| text.chars().all(|c| c.is_ascii_digit() || others.contains(c));
    let is_base_60 = |(whole, rest): (&str, &str)| {
        let rest = rest.split_once('.').map_or(rest, |(rest, _)| rest);
        is_made_of(whole, "_")
            && rest.split(':').all(|part| part.len() < 3 && part.parse().is_ok_and(|n: u8| n < 60))
    };
    let is_date = text.as_bytes().get(4) == Some(&b'-')
        && text.matches('-').count() > 1
        && is_made_of(text, "-:.+TtZ ");
    let is_hexadecimal =
        unsigned.strip_prefix("0x").is_some_and(|digits| is_made_of(digits, "abcdefABCDEF_"));
    text == "="
        || (unsigned.starts_with(|c: char| c.is_ascii_digit())
            && (is_date
                || is_hexadecimal
                || unsigned.split_once(':').is_some_and(is_base_60)
                || unsigned.parse::<f64>().is_ok()))
}
