//! Reads the text of a path.

use std::fmt;
use std::str::FromStr;

use super::{Path, Segment};

/// The text is not a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathError {
    text: String,
    column: usize,
    expected: &'static str,
}

impl fmt::Display for PathError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.replace(char::is_control, " ");
        write!(out, "`{text}` is not a path: expected {} at character {}", self.expected, self.column)
    }
}

impl std::error::Error for PathError {}

impl FromStr for Path {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let trimmed = text.trim();
        if trimmed == "." {
            return Ok(Path::root());
        }
        let rest = trimmed.strip_prefix("$.").or_else(|| trimmed.strip_prefix('.')).unwrap_or(trimmed);
        Reader { text: trimmed, rest, separator: separator_of(rest) }.path()
    }
}

/// `>` when the path has one outside its quotes and brackets; dots are then part of the keys.
fn separator_of(text: &str) -> char {
    let (mut in_brackets, mut quote, mut escaped) = (false, None, false);
    for c in text.chars() {
        match (quote, c) {
            _ if escaped => escaped = false,
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '[' | ']') => in_brackets = c == '[',
            (None, '>') if !in_brackets => return '>',
            (None, _) => {}
        }
    }
    '.'
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    separator: char,
}

impl<'a> Reader<'a> {
    fn path(mut self) -> Result<Path, PathError> {
        let mut path = Path::root();
        loop {
            if !self.rest.starts_with('[') {
                path.push(self.key()?);
            }
            while self.eat('[') {
                path.push(self.bracketed()?);
                self.expect(']', "`]`")?;
            }
            if self.rest.is_empty() {
                return Ok(path);
            }
            self.expect(self.separator, "a separator or `[`")?;
        }
    }

    fn key(&mut self) -> Result<Segment, PathError> {
        if let Some(key) = self.quoted()? {
            return Ok(Segment::Key(key));
        }
        match self.until(&[self.separator, '[', ']']) {
            "" => Err(self.error("a key")),
            "*" => Ok(Segment::EveryKey),
            key => Ok(Segment::Key(key.to_owned())),
        }
    }

    fn bracketed(&mut self) -> Result<Segment, PathError> {
        let first = match self.quoted()? {
            Some(key) if self.rest.starts_with(']') => return Ok(Segment::Key(key)),
            Some(field) => field,
            None => {
                let word = self.until(&['=', ']']);
                if !self.rest.starts_with('=') {
                    return match word {
                        "" | "*" => Ok(Segment::EveryItem),
                        _ => word.parse().map(Segment::Index).map_err(|_| self.error(BRACKET_FORMS)),
                    };
                }
                word.to_owned()
            }
        };
        self.field_tests(first).map(Segment::Where)
    }

    fn field_tests(&mut self, mut field: String) -> Result<Vec<(String, String)>, PathError> {
        let mut tests = Vec::new();
        loop {
            self.expect('=', "`=`")?;
            tests.push((field, self.word(&[',', ']'])?));
            if !self.eat(',') {
                return Ok(tests);
            }
            field = self.word(&['=', ']'])?;
        }
    }

    fn word(&mut self, ends: &[char]) -> Result<String, PathError> {
        self.rest = self.rest.trim_start();
        Ok(match self.quoted()? {
            Some(word) => word,
            None => self.until(ends).to_owned(),
        })
    }

    /// A JSON string, or literal text between single quotes.
    fn quoted(&mut self) -> Result<Option<String>, PathError> {
        if let Some(inside) = self.rest.strip_prefix('\'') {
            let (word, rest) =
                inside.split_once('\'').ok_or_else(|| self.error("a closing quote for the one"))?;
            self.rest = rest;
            return Ok(Some(word.to_owned()));
        }
        if !self.rest.starts_with('"') {
            return Ok(None);
        }
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let word = strings.next().and_then(Result::ok).ok_or_else(|| self.error("a JSON string"))?;
        self.rest = self.rest.get(strings.byte_offset()..).unwrap_or_default();
        Ok(Some(word))
    }

    fn until(&mut self, ends: &[char]) -> &'a str {
        let (word, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        word.trim()
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, expected: char, name: &'static str) -> Result<(), PathError> {
        if self.eat(expected) { Ok(()) } else { Err(self.error(name)) }
    }

    fn error(&self, expected: &'static str) -> PathError {
        let column = self.text.chars().count() - self.rest.chars().count() + 1;
        PathError { text: self.text.to_owned(), column, expected }
    }
}

const BRACKET_FORMS: &str = "`[0]`, `[*]`, `[name=app]` or `[\"a.key\"]`";
