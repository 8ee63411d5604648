//! Sprig's functions for letters and words.

use super::Function;
use super::call::{Call, string};
use crate::render::go::value::Outcome;

pub(super) const FUNCTIONS: &[Function] = &[
    Function("upper", "s", |call| recased(call, |_, one| upper(one))),
    Function("lower", "s", |call| recased(call, |_, one| lower(one))),
    Function("title", "s", |call| {
        let parts = |one: char| {
            if one.is_ascii() { !one.is_alphanumeric() && one != '_' } else { one.is_whitespace() }
        };
        recased(call, |before, one| if parts(before) { upper(one) } else { one })
    }),
    Function("untitle", "s", |call| {
        recased(call, |before, one| if before.is_whitespace() { lower(one) } else { one })
    }),
    Function("swapcase", "s", |call| {
        recased(call, |_, one| if one.is_uppercase() { lower(one) } else { upper(one) })
    }),
    // These two take each byte for a character, as Sprig does.
    Function("nospace", "s", |call| match latin1(call).any(char::is_whitespace) {
        true => string(latin1(call).filter(|one| !one.is_whitespace()).collect::<String>()),
        false => string(call.bytes(0)),
    }),
    Function("initials", "s", |call| {
        let text: String = latin1(call).collect();
        string(text.split_whitespace().filter_map(|word| word.chars().next()).collect::<String>())
    }),
    Function("camelcase", "s", |call| string(pascal_case(&call.str(0)))),
    Function("snakecase", "s", |call| connected(call, '_')),
    Function("kebabcase", "s", |call| connected(call, '-')),
];

fn latin1<'a>(call: &Call<'a>) -> impl Iterator<Item = char> + use<'a> {
    call.bytes(0).iter().map(|&byte| char::from(byte))
}

/// Go maps one character to one, so `ß` stays.
fn upper(one: char) -> char {
    let mut upper = one.to_uppercase();
    upper.next().filter(|_| upper.next().is_none()).unwrap_or(one)
}

fn lower(one: char) -> char {
    one.to_lowercase().next().unwrap_or(one)
}

/// Maps each character, given the one before it.
fn recased(call: &Call, change: impl Fn(char, char) -> char) -> Outcome {
    let text = call.str(0);
    string(
        [' ']
            .into_iter()
            .chain(text.chars())
            .zip(text.chars())
            .map(|(before, one)| change(before, one))
            .collect::<String>(),
    )
}

fn is_connector(one: char) -> bool {
    one == '-' || one == '_' || one.is_whitespace()
}

fn pascal_case(text: &str) -> String {
    let words = text.trim_start_matches(is_connector);
    let mut out = text.strip_suffix(words).unwrap_or_default().to_owned();
    let (mut starts_word, mut in_capitals) = (true, false);
    for (at, one) in words.char_indices() {
        if is_connector(one) {
            out.push(one);
            starts_word = true;
        } else if std::mem::take(&mut starts_word) {
            if at > 0 {
                out.pop();
            }
            in_capitals = one.is_uppercase();
            out.push(upper(one));
        } else {
            in_capitals &= one.is_uppercase();
            out.push(if in_capitals { lower(one) } else { one });
        }
    }
    out
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Upper,
    Lower,
    Digit,
    /// A connector or punctuation, which needs no connector beside it.
    Mark,
    Other,
}

fn class(one: char) -> Class {
    match one {
        _ if is_connector(one) || "!\"#%&'()*,./:;?@[\\]{}".contains(one) => Class::Mark,
        _ if one.is_uppercase() => Class::Upper,
        _ if one.is_lowercase() => Class::Lower,
        _ if one.is_numeric() => Class::Digit,
        _ => Class::Other,
    }
}

/// Digits end the word before them (`bld4_floor`), unless small letters follow (`http_2xx`).
fn connected(call: &mut Call, connector: char) -> Outcome {
    call.runtime.work(call.bytes(0).len() / 2)?;
    let letters: Vec<(char, Class)> = call.str(0).chars().map(|one| (one, class(one))).collect();
    let (mut out, mut before, mut after_digits) = (String::new(), Class::Mark, false);
    for (at, &(one, kind)) in letters.iter().enumerate() {
        let mut later = letters.iter().skip(at + 1).map(|letter| letter.1);
        let starts_word = match (before, kind) {
            (Class::Mark, _) | (_, Class::Mark) => false,
            (_, Class::Lower | Class::Digit) if after_digits => false,
            (_, Class::Digit) => later.find(|kind| *kind != Class::Digit) == Some(Class::Lower),
            (Class::Upper, Class::Upper) => later.next() == Some(Class::Lower),
            (Class::Upper, Class::Lower) => false,
            _ => before != kind,
        };
        out.extend(starts_word.then_some(connector));
        out.push(if is_connector(one) { connector } else { lower(one) });
        after_digits = kind == Class::Digit || (after_digits && kind == Class::Lower);
        before = kind;
    }
    string(out)
}
