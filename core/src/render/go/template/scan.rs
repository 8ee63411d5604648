//! Reads the pieces of a template's text.

use super::Failure;
use crate::gostd::number::{parse_float, parse_int};
use crate::render::go::value::{Stop, Val};

pub(super) type Parsed<T> = Result<T, Failure>;

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

pub(super) struct Scanner<'t> {
    pub(super) text: &'t str,
    pub(super) at: usize,
    pub(super) left: &'t str,
    pub(super) right: &'t str,
}

impl<'t> Scanner<'t> {
    pub(super) fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub(super) fn refuse<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Failure::new(self.at, Stop::Error(message.into())))
    }

    pub(super) fn take(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, goes_on: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = rest.split(|next| !goes_on(next)).next().unwrap_or(rest);
        self.at += taken.len();
        taken
    }

    pub(super) fn spaces(&mut self) -> bool {
        !self.take_while(|next| SPACES.contains(&next)).is_empty()
    }

    pub(super) fn word(&mut self) -> &'t str {
        self.take_while(|next| next == '_' || next.is_alphanumeric())
    }

    /// The text before the next action, and whether one follows.
    pub(super) fn plain_text(&mut self) -> (&'t str, bool) {
        let rest = self.rest();
        let Some((before, after)) = rest.split_once(self.left) else {
            self.at = self.text.len();
            return (rest, false);
        };
        let trims = after.strip_prefix('-').is_some_and(|after| after.starts_with(SPACES));
        self.at += before.len() + self.left.len() + if trims { 2 } else { 0 };
        (if trims { before.trim_end_matches(SPACES) } else { before }, true)
    }

    /// Passes over a comment that fills an action.
    pub(super) fn comment(&mut self) -> Parsed<bool> {
        if !self.take("/*") {
            return Ok(false);
        }
        let Some(length) = self.rest().find("*/") else { return self.refuse("a comment has no `*/`") };
        self.at += length + 2;
        self.at += usize::from(self.rest().starts_with(SPACES) && self.rest().get(1..2) == Some("-"));
        if !self.is_at_close() {
            return self.refuse(format!("expected `{}` right after the comment", self.right));
        }
        self.close().map(|()| true)
    }

    fn is_at_trimming_close(&self) -> bool {
        self.rest().strip_prefix('-').is_some_and(|rest| rest.starts_with(self.right))
            && self.text.get(..self.at).is_some_and(|before| before.ends_with(SPACES))
    }

    pub(super) fn is_at_close(&self) -> bool {
        self.rest().starts_with(self.right) || self.is_at_trimming_close()
    }

    pub(super) fn close(&mut self) -> Parsed<()> {
        self.spaces();
        let trims = self.is_at_trimming_close() && self.take("-");
        if !self.take(self.right) {
            return self.refuse(format!("expected `{}` to close the action", self.right));
        }
        if trims {
            self.spaces();
        }
        Ok(())
    }

    /// Such as `.a.b`.
    pub(super) fn fields(&mut self) -> Vec<&'t str> {
        let starts_name = |rest: &str| rest.starts_with(|next: char| next == '_' || next.is_alphabetic());
        let mut fields = Vec::new();
        while self.rest().strip_prefix('.').is_some_and(starts_name) {
            self.at += 1;
            fields.push(self.word());
        }
        fields
    }

    /// A string, a character or a number, if one is next.
    pub(super) fn constant(&mut self) -> Parsed<Option<Val>> {
        Ok(Some(match self.rest().as_bytes() {
            [b'"', ..] => Val::str(self.quoted('"')?),
            [b'`', ..] => {
                self.at += 1;
                let Some((raw, _)) = self.rest().split_once('`') else {
                    return self.refuse("a raw string has no closing mark");
                };
                self.at += raw.len() + 1;
                Val::str(raw.replace('\r', ""))
            }
            [b'\'', ..] => {
                let bytes = self.quoted('\'')?;
                match (&bytes[..], &String::from_utf8_lossy(&bytes).chars().collect::<Vec<_>>()[..]) {
                    ([byte], _) => Val::int(*byte),
                    (_, [one]) => Val::int(u32::from(*one)),
                    _ => {
                        return self
                            .refuse("single quotes hold one character, and a string needs double ones");
                    }
                }
            }
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => self.number()?,
            _ => return Ok(None),
        }))
    }

    fn number(&mut self) -> Parsed<Val> {
        let start = self.at;
        self.at += 1;
        if self.take_while(|next| next.is_alphanumeric() || "._".contains(next)).ends_with(['e', 'E'])
            && (self.take("+") || self.take("-"))
        {
            self.word();
        }
        let text = self.text.get(start..self.at).unwrap_or_default();
        let float = || parse_float(&text.replace('_', "")).filter(|_| text.contains(['.', 'e', 'E']));
        match parse_int(text).map(Val::int).or_else(|| float().map(Val::Float)) {
            Some(number) => Ok(number),
            None => {
                self.refuse("expected a number that fits in 64 bits; for a key with `-` in it, use `index`")
            }
        }
    }

    fn quoted(&mut self, mark: char) -> Parsed<Vec<u8>> {
        self.at += 1;
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take_while(|next| ![mark, '\\', '\n'].contains(&next)).bytes());
            if self.rest().starts_with(mark) {
                self.at += 1;
                return Ok(bytes);
            }
            if !self.take("\\") {
                return self.refuse(format!("expected a closing `{mark}` on this line"));
            }
            if self.escape(mark, &mut bytes).is_none() {
                return self.refuse("unknown escape in a string; write a backslash as `\\\\`");
            }
        }
    }

    fn escape(&mut self, mark: char, bytes: &mut Vec<u8>) -> Option<()> {
        let letter = self.rest().chars().next()?;
        let (skip, count, radix) = match letter {
            'x' => (1, 2, 16),
            'u' => (1, 4, 16),
            'U' => (1, 8, 16),
            '0'..='7' => (0, 3, 8),
            _ => {
                let plain = (letter == mark || letter == '\\').then_some(letter as u8);
                bytes.push(plain.or_else(|| Some("abtnvfr".find(letter)? as u8 + 7))?);
                self.at += 1;
                return Some(());
            }
        };
        let digits = self.rest().get(skip..skip + count).filter(|digits| !digits.starts_with('+'))?;
        let code = u32::from_str_radix(digits, radix).ok()?;
        self.at += skip + count;
        match letter {
            'u' | 'U' => bytes.extend(char::from_u32(code)?.to_string().bytes()),
            _ => bytes.push(code.try_into().ok()?),
        }
        Some(())
    }
}
