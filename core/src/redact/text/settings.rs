//! Values whose names say that they are secret, in YAML, JSON, INI, XML, URLs and command lines alike.
//!
//! No parser would do: the text may be a template, a fragment, or in a format of its own.

use std::ops::Range;

use super::sign::Sign;
use super::value::Setting;
use super::{Part, is_in_name, next_run};
use crate::redact::Reason;
use crate::redact::literal::secret_part;
use crate::redact::names::{
    Hint, hint, hint_for_key_in, hint_for_members, is_about_a_secret, is_description, is_label, is_value,
};

pub(super) fn find(text: &str) -> Vec<Part> {
    let (mut parts, mut offset) = (Vec::new(), 0);
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).filter(|end| text[*end..].starts_with("\n---"));
    for end in ends.chain([text.len()]) {
        let document = &text[offset..end];
        let found = Scanner { text: document, ..Scanner::default() }.run().into_iter();
        parts.extend(found.map(|it| Part { range: offset + it.range.start..offset + it.range.end, ..it }));
        offset = end;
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
    previous: Option<Setting<'a>>,
    /// A map whose members are all secrets, such as the `data` of a Secret.
    members: Option<Members>,
    entry: Entry<'a>,
    parts: Vec<Part>,
}

#[derive(Clone, Copy)]
struct Members {
    end: usize,
    hint: Hint,
    reason: Reason,
}

/// The fields of one map so far, for `{name: DB_PASSWORD, value: abc}` in either order.
#[derive(Default)]
struct Entry<'a> {
    hint: Option<Hint>,
    value: Option<Setting<'a>>,
}

impl<'a> Scanner<'a> {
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
            let end = match sign {
                Sign::Space => self.read_directive(&setting),
                _ => {
                    let previous = self.previous.replace(setting.clone());
                    self.read(&setting, previous.as_ref())
                }
            };
            at = end.unwrap_or(at).max(at);
        }
        self.parts
    }

    fn read_directive(&mut self, setting: &Setting) -> Option<usize> {
        let hint = match setting.name() {
            "Bearer" => Hint::Faint,
            name => setting.hint_of_directive(hint(name)?)?,
        };
        self.mask(setting, hint, Reason::Name)
    }

    /// Gives where to go on.
    fn read(&mut self, setting: &Setting<'a>, previous: Option<&Setting>) -> Option<usize> {
        let (name, outer) = (setting.name(), previous.map_or("", Setting::name));
        // Right after a secret name, it counts even if it is misspelt or wrongly indented.
        let is_next_value = is_value(name) && (is_label(outer) || hint(outer).is_some());
        if !is_next_value && previous.is_none_or(|previous| setting.starts_a_map(previous)) {
            self.entry = Entry::default();
        }
        let members = self.members.filter(|it| setting.sign == Sign::Colon && setting.name.start < it.end);
        if let Some(Members { hint, reason, .. }) =
            members.filter(|it| it.reason == Reason::Secret || !is_description(name))
        {
            return self.mask(setting, hint, reason);
        }
        if let Some((hint, reason)) =
            self.hint_for_members(name, outer).filter(|_| setting.sign == Sign::Colon)
        {
            match setting.nested_end() {
                Some(end) if members.is_none() || reason == Reason::Secret => {
                    self.members = Some(Members { end, hint, reason })
                }
                None if reason == Reason::Secret => return self.mask(setting, hint, reason),
                _ => {}
            }
        }
        if is_label(name) {
            return self.read_label(setting, previous);
        }
        if is_value(name) {
            self.entry.value = Some(setting.clone());
            let hint = self.entry.hint.take()?;
            return self.mask(setting, hint, Reason::Name);
        }
        if matches!(name, "-u" | "--user") {
            return self.read_curl_user(setting);
        }
        self.mask(setting, hint(name)?, Reason::Name)
    }

    /// A field that names the entry's value.
    fn read_label(&mut self, setting: &Setting, previous: Option<&Setting>) -> Option<usize> {
        let word = setting.leading_word();
        self.entry.hint = hint(word).or(word.starts_with("/stringData/").then_some(Hint::Sure));
        if let Some((value, hint)) = self.entry.value.take().zip(self.entry.hint) {
            self.mask(&value, hint, Reason::Name);
            self.entry.hint = None;
        }
        // As in `license: {key: abc}`.
        let outer = previous.filter(|it| setting.name() == "key" && setting.starts_a_map(it))?;
        self.mask(setting, hint_for_key_in(outer.name())?, Reason::Name)
    }

    fn read_curl_user(&mut self, setting: &Setting) -> Option<usize> {
        let value = setting.value_range().filter(|_| setting.follows("curl "))?;
        let password = value.start + self.text[value.clone()].find(':')? + 1;
        Some(self.mask_range(password..value.end, Hint::Sure, Reason::Name))
    }

    fn hint_for_members(&mut self, name: &str, outer: &str) -> Option<(Hint, Reason)> {
        let is_data = name == "stringData"
            || (name == "data" && (is_about_a_secret(outer) || self.is_about_a_secret()));
        is_data
            .then_some((Hint::Sure, Reason::Secret))
            .or_else(|| Some((hint_for_members(name)?, Reason::Name)))
    }

    fn mask(&mut self, setting: &Setting, hint: Hint, reason: Reason) -> Option<usize> {
        let Some(value) = setting.value_range() else {
            self.entry.hint = Some(hint);
            return None;
        };
        let count = self.parts.len();
        let end = self.mask_range(value, hint, reason);
        // A weak name may stand before a strong one, as in `Authorization Bearer abc`.
        (self.parts.len() > count || setting.sign != Sign::Space).then_some(end)
    }

    fn mask_range(&mut self, value: Range<usize>, hint: Hint, reason: Reason) -> usize {
        let part = secret_part(self.text.get(value.clone()).unwrap_or_default(), hint);
        let range = part.map(|part| value.start + part.start..value.start + part.end);
        self.parts.extend(range.map(|range| Part { range, reason }));
        value.end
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
