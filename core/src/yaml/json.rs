//! Records JSON on a tape. A YAML parser would refuse some JSON (raw C1 characters, several values in a
//! row), and `serde_json` gives neither positions nor duplicate keys.

use std::borrow::Cow;

use super::scalar::Typing;
use super::tape::{Tape, TextError};

pub(super) fn record<'a>(text: &'a str, start: usize, tape: &mut Tape<'a>) -> Result<(), TextError> {
    let mut reader = Reader { text, at: start, tape };
    while reader.peek().is_some() {
        reader.value()?;
    }
    Ok(())
}

struct Reader<'a, 't> {
    text: &'a str,
    at: usize,
    tape: &'t mut Tape<'a>,
}

impl<'a> Reader<'a, '_> {
    /// Recursion is bounded by the tape's depth limit.
    fn value(&mut self) -> Result<(), TextError> {
        match self.peek() {
            Some(b'{') => {
                self.tape.open_map(self.at)?;
                self.members(b'}', Self::entry, "`,` or `}`")
            }
            Some(b'[') => {
                self.tape.open_list(self.at)?;
                self.members(b']', Self::value, "`,` or `]`")
            }
            Some(b'"') => self.string(),
            _ => self.literal(),
        }
    }

    fn members(
        &mut self,
        close: u8,
        member: fn(&mut Self) -> Result<(), TextError>,
        expected: &str,
    ) -> Result<(), TextError> {
        self.at += 1;
        if !self.eat(close) {
            member(self)?;
            while self.eat(b',') {
                member(self)?;
            }
            if !self.eat(close) {
                return Err(self.expected(expected));
            }
        }
        self.tape.close(Some(self.at));
        Ok(())
    }

    fn entry(&mut self) -> Result<(), TextError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        self.string()?;
        if !self.eat(b':') {
            return Err(self.expected("`:`"));
        }
        self.value()
    }

    fn string(&mut self) -> Result<(), TextError> {
        let (start, mut escaped) = (self.at, false);
        self.at += 1;
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (self.at, escaped) = (self.at + 2, true),
                Some(b' '..) => self.at += 1,
                _ => {
                    return Err(TextError::syntax("this string is not closed on its line", start..start + 1));
                }
            }
        }
        self.at += 1;
        let span = start..self.at;
        let text = if escaped {
            let broken = |_| TextError::syntax("this string has an invalid escape", span.clone());
            Cow::Owned(serde_json::from_str(&self.text[span.clone()]).map_err(broken)?)
        } else {
            Cow::Borrowed(&self.text[start + 1..self.at - 1])
        };
        self.tape.scalar(text, Typing::Text, span);
        Ok(())
    }

    /// JSON's numbers and three words mean the same as plain YAML scalars.
    fn literal(&mut self) -> Result<(), TextError> {
        let rest = &self.text[self.at..];
        let word =
            &rest[..rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b)).count()];
        if !matches!(word, "true" | "false" | "null") && word.parse::<serde_json::Number>().is_err() {
            return Err(self.expected("a JSON value"));
        }
        self.tape.scalar(word.into(), Typing::Plain, self.at..self.at + word.len());
        self.at += word.len();
        Ok(())
    }

    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while matches!(bytes.get(self.at), Some(b' ' | b'\t' | b'\n')) {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> TextError {
        let end = self.text.trim_end().len();
        if self.at >= end {
            return TextError::syntax(format!("the text ends where {what} should follow"), end..end);
        }
        TextError::syntax(format!("expected {what}"), self.at..self.at)
    }
}
