//! Splits an expression into words, symbols and literals.

use super::syntax::{Literal, Unreadable};
use crate::diagnostic::quote;
use crate::gostd::scan::split_while;

/// Reading a name counts as one step of evaluation.
const LONGEST_WORD: usize = 1000;

/// Longer ones first.
const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", ":",
    "+", "*", "/", "%",
];

#[derive(Clone, PartialEq)]
pub(super) enum Token<'s> {
    Literal(Literal),
    /// Whether it is in range depends on a sign before it.
    Integer(u64),
    Word(&'s str),
    Symbol(&'static str),
    End,
}

type Read<'s, T> = Result<(T, &'s str), Unreadable>;

pub(super) fn tokens(mut rest: &str) -> Result<Vec<Token<'_>>, Unreadable> {
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\n', '\r', '\x0c']);
        if rest.starts_with("//") {
            rest = split_while(rest, |c| c != '\n').1;
        } else if rest.is_empty() {
            return Ok(tokens);
        } else {
            let (token, after) = token(rest)?;
            tokens.push(token);
            rest = after;
        }
    }
}

fn token(text: &str) -> Read<'_, Token<'_>> {
    if starts_with_digit(text.strip_prefix('.').unwrap_or(text)) {
        return number(text);
    }
    let (word, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || c == '_');
    let is_prefix = |prefix: &&str| word.eq_ignore_ascii_case(prefix);
    if rest.starts_with(['"', '\'']) && ["", "r", "b", "br", "rb"].iter().any(is_prefix) {
        return quoted(rest, word.contains(['r', 'R']), word.contains(['b', 'B']));
    }
    let token = match word {
        "" => return symbol(text),
        "true" | "false" => Token::Literal(Literal::Bool(word == "true")),
        "null" => Token::Literal(Literal::Null),
        "in" => Token::Symbol("in"),
        _ if word.len() > LONGEST_WORD => {
            return Err(Unreadable::PastOwnLimit("it has a name longer than the limit of 1000 characters"));
        }
        _ => Token::Word(word),
    };
    Ok((token, rest))
}

fn symbol(text: &str) -> Read<'_, Token<'_>> {
    let found = SYMBOLS.iter().find_map(|symbol| Some((Token::Symbol(symbol), text.strip_prefix(symbol)?)));
    let first = || text.chars().take(1).collect::<String>();
    found.ok_or_else(|| Unreadable::Faulty(format!("{} means nothing here", quote(&first()))))
}

fn number(text: &str) -> Read<'_, Token<'_>> {
    let too_large = || Unreadable::faulty("a number is too large");
    let hexadecimal = text.strip_prefix("0x").map(|rest| split_while(rest, |c| c.is_ascii_hexdigit()));
    let ((digits, rest), radix) = match hexadecimal.filter(|(digits, _)| !digits.is_empty()) {
        Some(parts) => (parts, 16),
        None => (split_while(text, |c| c.is_ascii_digit()), 10),
    };
    let after_fraction = rest.strip_prefix('.').and_then(after_digits).unwrap_or(rest);
    let exponent =
        after_fraction.strip_prefix(['e', 'E']).map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
    let end = exponent.and_then(after_digits).unwrap_or(after_fraction);
    if radix == 10 && end.len() < rest.len() {
        let value = text.strip_suffix(end).and_then(|written| written.parse::<f64>().ok());
        let value = value.filter(|value| value.is_finite()).ok_or_else(too_large)?;
        return Ok((Token::Literal(Literal::Double(value)), end));
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| too_large())?;
    Ok(match rest.strip_prefix(['u', 'U']) {
        Some(rest) => (Token::Literal(Literal::Uint(value)), rest),
        None => (Token::Integer(value), rest),
    })
}

fn quoted(text: &str, is_raw: bool, is_bytes: bool) -> Read<'_, Token<'_>> {
    let unclosed = || Unreadable::faulty("a string is not closed");
    let opening = |mark: &&'static str| Some((*mark, text.strip_prefix(mark)?));
    let (mark, mut rest) = ["'''", "\"\"\"", "'", "\""].iter().find_map(opening).ok_or_else(unclosed)?;
    let mut bytes = Vec::new();
    loop {
        if let Some(rest) = rest.strip_prefix(mark) {
            let literal = match is_bytes {
                true => Literal::Bytes(bytes),
                false => Literal::Text(String::from_utf8_lossy(&bytes).into_owned()),
            };
            return Ok((Token::Literal(literal), rest));
        }
        let mut chars = rest.chars();
        let next = chars.next().ok_or_else(unclosed)?;
        rest = chars.as_str();
        let next = match next {
            '\n' | '\r' if mark.len() == 1 => return Err(unclosed()),
            '\r' if rest.starts_with('\n') => continue,
            '\r' => '\n',
            '\\' if !is_raw => {
                let unknown = || Unreadable::faulty("a string has an unknown escape; a backslash is `\\\\`");
                let (escaped, after) = escape(rest).ok_or_else(unknown)?;
                rest = after;
                if is_bytes {
                    bytes.push(u8::try_from(escaped).map_err(|_| unknown())?);
                    continue;
                }
                escaped
            }
            other => other,
        };
        bytes.extend(next.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// Takes the text after the backslash.
fn escape(text: &str) -> Option<(char, &str)> {
    let (mark, rest) = text.split_at_checked(1)?;
    let ((digits, rest), radix) = match mark {
        "x" | "X" => (rest.split_at_checked(2)?, 16),
        "u" => (rest.split_at_checked(4)?, 16),
        "U" => (rest.split_at_checked(8)?, 16),
        "0" | "1" | "2" | "3" => (text.split_at_checked(3)?, 8),
        _ => {
            let position = "abfnrtv\\'\"`?".find(mark)?;
            return Some(("\x07\x08\x0c\n\r\t\x0b\\'\"`?".chars().nth(position)?, rest));
        }
    };
    let code = u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some((char::from_u32(code)?, rest))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn after_digits(text: &str) -> Option<&str> {
    starts_with_digit(text).then(|| split_while(text, |c| c.is_ascii_digit()).1)
}
