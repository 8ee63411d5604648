//! Values whose names say that they are secret, in YAML, JSON, INI, XML, URLs and command lines alike.
//!
//! No parser would do: the text may be a template, a fragment, or in a format of its own.

use std::ops::Range;

use super::value::{Setting, Sign};
use super::{Part, is_in_name, next_run};
use crate::redact::Reason;
use crate::redact::literal::secret_part;
use crate::redact::names::{Hint, hint, is_password};

pub(super) fn find(text: &str) -> Vec<Part> {
    let (mut parts, mut offset) = (Vec::new(), 0);
    for document in text.split_inclusive("\n---") {
        let found = Scanner { text: document, ..Scanner::default() }.run().into_iter();
        parts.extend(found.map(|it| Part { range: offset + it.range.start..offset + it.range.end, ..it }));
        offset += document.len();
    }
    parts
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    /// The line of the current name, without its line break.
    line: Range<usize>,
    /// Worked out when it is first needed.
    is_about_a_secret: Option<bool>,
    /// Where the `data` of a Secret ends.
    data_end: usize,
    /// What the setting before has said of a `value`, as `name: DB_PASSWORD` does.
    announced: Option<Hint>,
    parts: Vec<Part>,
}

impl Scanner<'_> {
    fn run(mut self) -> Vec<Part> {
        let mut at = 0;
        while let Some(name) = next_run(self.text, at, is_in_name) {
            at = name.end;
            let Some((sign, value)) = Sign::after(self.text, name.clone()) else { continue };
            if name.start >= self.line.end {
                let start = self.text[..name.start].rfind('\n').map_or(0, |end| end + 1);
                self.line = start..self.text[at..].find('\n').map_or(self.text.len(), |end| at + end);
            }
            let setting = Setting { text: self.text, line: self.line.clone(), name, sign, value };
            at = self.read(&setting).unwrap_or(at).max(at);
        }
        self.parts
    }

    /// Gives where to go on.
    fn read(&mut self, setting: &Setting) -> Option<usize> {
        let name = setting.name();
        if setting.sign == Sign::Space {
            let is_secret = is_password(name) && setting.is_directive();
            return is_secret.then(|| self.mask(setting, Hint::Sure, Reason::Name))?;
        }
        let announced = self.announced.take();
        if setting.sign == Sign::Colon && setting.name.start < self.data_end {
            return self.mask(setting, Hint::Sure, Reason::Secret);
        }
        match name {
            "data" | "stringData" if setting.sign == Sign::Colon && self.is_about_a_secret() => {
                self.data_end = setting.nested_end().unwrap_or_default();
                (self.data_end == 0).then(|| self.mask(setting, Hint::Sure, Reason::Secret))?
            }
            "key" | "name" | "path" => {
                let word = setting.leading_word();
                self.announced = hint(word).or(word.starts_with("/stringData/").then_some(Hint::Sure));
                None
            }
            "value" => self.mask(setting, announced?, Reason::Name),
            _ => self.mask(setting, hint(name)?, Reason::Name),
        }
    }

    fn mask(&mut self, setting: &Setting, hint: Hint, reason: Reason) -> Option<usize> {
        let Some(value) = setting.value_range() else {
            self.announced = Some(hint);
            return None;
        };
        let part = secret_part(self.text.get(value.clone())?, hint);
        let range = part.map(|part| value.start + part.start..value.start + part.end);
        self.parts.extend(range.map(|range| Part { range, reason }));
        Some(value.end)
    }

    fn is_about_a_secret(&mut self) -> bool {
        *self.is_about_a_secret.get_or_insert_with(|| names_secret_kind(self.text))
    }
}

pub(in crate::redact) fn names_secret_kind(text: &str) -> bool {
    let is_secret = |after: &str| {
        let value = after.trim_start_matches([':', ' ', '\t', '"', '\'', '\\']);
        let word = value.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        word.eq_ignore_ascii_case("Secret") || word == "SecretList"
    };
    text.contains("stringData") || text.split("kind").skip(1).any(is_secret)
}
