//! The small checks from which rules are made.
//!
//! All but `required` pass an absent field. Each gives its field back, or an absent one after a finding, so
//! a chain such as `name.required().format(DNS_LABEL)` reports one fault at most.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::field::Field;
use super::findings::Reported;
use crate::diagnostic::{Code, quote, suggest};
use crate::format::Format;
use crate::path::Segment;

impl<'a> Field<'a> {
    /// Refuses absence, `""` and `[]`.
    pub(super) fn required(self) -> Self {
        let is_empty = matches!(self.value, Value::String(_) | Value::Array(_)) && self.len() == 0;
        if self.value.is_null() || is_empty {
            self.missing();
            return self.absent();
        }
        self
    }

    /// Reports that the field is required, whatever its value.
    pub(crate) fn missing(self) -> Reported<'a> {
        // The finding stands at the key of the map that lacks the field, so it has to name the field.
        let name = if let Some(Segment::Key(key)) = self.path().pop() {
            quote(&key)
        } else {
            "this item".to_owned()
        };
        let message =
            format!("{name} {}", if self.value.is_null() { "is required" } else { "must not be empty" });
        self.fail(Code::Required, message)
    }

    /// Refuses any value. `when` ends the message, as in "when `type` is `ExternalName`".
    pub(super) fn forbidden(self, when: &str) {
        if self.is_set() {
            self.fail_key(Code::Forbidden, format!("this field must not be set {when}"));
        }
    }

    /// Reports "expected `what`, found" and the value, whatever it is.
    pub(crate) fn expected(self, code: Code, what: &str) -> Reported<'a> {
        let found =
            if self.given_text() == Some("") { Some("an empty string".to_owned()) } else { self.shown() };
        let found = found.map(|found| format!(", found {found}"));
        self.fail(code, format!("expected {what}{}", found.unwrap_or_default()))
    }

    pub(super) fn one_of(self, allowed: &[&str]) -> Self {
        let Some(text) = self.given_text().filter(|text| !allowed.contains(text)) else { return self };
        let meant = self.shown().and_then(|_| suggest::nearest(text, allowed.iter().copied()));
        let finding = self.expected(Code::UnsupportedValue, &alternatives(allowed));
        if let Some(meant) = meant {
            finding.help(suggest::did_you_mean(meant));
        }
        self.absent()
    }

    pub(super) fn format(self, format: Format) -> Self {
        if self.given_text().is_none_or(format.accepts) {
            return self;
        }
        let finding = self.expected(Code::InvalidValue, format.name);
        if !format.rule.is_empty() {
            finding.help(format.rule);
        }
        self.absent()
    }

    /// Checks `key`, which is this entry's key in its map.
    pub(super) fn key_format(self, key: &str, format: Format) {
        if !(format.accepts)(key) {
            let finding =
                self.fail_key(Code::InvalidValue, format!("the key {} is not {}", quote(key), format.name));
            if !format.rule.is_empty() {
                finding.help(format.rule);
            }
        }
    }

    pub(super) fn within(self, range: RangeInclusive<i64>) -> Self {
        if self.integer().is_none_or(|number| range.contains(&number)) {
            return self;
        }
        let what = match range.into_inner() {
            (least, i64::MAX) => format!("at least {least}"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("a number from {least} to {most}"),
        };
        self.expected(Code::OutOfRange, &what);
        self.absent()
    }

    pub(super) fn at_least(self, least: i64) -> Self {
        self.within(least..=i64::MAX)
    }

    /// Limits the bytes of a string, the items of a list or the entries of a map.
    pub(super) fn max_len(self, most: usize) -> Self {
        if self.len() <= most {
            return self;
        }
        let unit = match self.value {
            Value::String(_) => "bytes",
            Value::Array(_) => "items",
            _ => "entries",
        };
        self.fail(Code::TooLong, format!("expected at most {most} {unit}, found {}", self.len()));
        self.absent()
    }

    /// A union: gives the name of the first member that is set, and refuses the others.
    pub(super) fn at_most_one_of(self, members: &[&'static str]) -> Option<&'static str> {
        let mut set = members.iter().copied().filter(|member| !self.value[member].is_null());
        let first = set.next()?;
        set.for_each(|other| self.at(other).forbidden(&format!("together with `{first}`")));
        Some(first)
    }

    /// As [`Field::at_most_one_of`], and refuses a union with no member, even an absent one.
    pub(super) fn exactly_one_of(self, members: &[&'static str]) -> Option<&'static str> {
        let first = self.at_most_one_of(members);
        if first.is_none() {
            self.fail(Code::Required, format!("{} is required here", alternatives(members)));
        }
        first
    }

    /// Refuses a list in which two items have the same text, other than `""`, in their field `name`.
    pub(super) fn unique_by(self, name: &'static str) {
        unique(self.items().map(|item| item.at(name)));
    }
}

/// Refuses each field whose text, other than `""`, an earlier one has.
pub(super) fn unique<'a>(fields: impl Iterator<Item = Field<'a>>) {
    let mut seen = HashSet::new();
    for field in fields.filter(|field| !field.text().is_empty() && !seen.insert(field.text())) {
        field.fail(Code::DuplicateValue, format!("{} is used more than once", field.named()));
    }
}

/// Such as "`a`, `b` or `c`".
pub(super) fn alternatives(names: &[&str]) -> String {
    let mut quoted: Vec<_> = names.iter().filter(|name| !name.is_empty()).map(|name| quote(name)).collect();
    let last = quoted.pop().unwrap_or_default();
    if quoted.is_empty() { last } else { format!("{} or {last}", quoted.join(", ")) }
}
