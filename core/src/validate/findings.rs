//! Collects what the checks find in one object.

use serde_json::Value;

use super::place::Place;
use crate::diagnostic::{Diagnostic, quote, type_name};
use crate::manifest::Manifest;
use crate::redact::{Redactor, Sensitive};

/// In an object with secrets, each value that is shown costs a search through them.
const MOST_SHOWN_BESIDE_SECRETS: usize = 20;

/// Gives each finding its path and position, and decides which values a message may show.
///
/// A check puts a user's value into a message only through [`Findings::show`] or [`Findings::describe`].
pub(super) struct Findings<'a> {
    manifest: &'a Manifest,
    redactor: Option<&'a Redactor>,
    /// Worked out for the first finding, so a valid object costs nothing.
    sensitive: Option<Sensitive<'a>>,
    searches: usize,
    found: Vec<Diagnostic>,
}

impl<'a> Findings<'a> {
    /// Starts with the loader's warnings.
    pub(super) fn new(manifest: &'a Manifest, redactor: Option<&'a Redactor>) -> Self {
        Self { manifest, redactor, sensitive: None, searches: 0, found: manifest.warnings().to_vec() }
    }

    /// Points a finding at a value or, if that is absent, at the nearest key.
    pub(super) fn at_value(&mut self, place: &Place, finding: Diagnostic) {
        self.found.push(self.manifest.place(finding.with_path(place.path())));
    }

    /// Points a finding at the key of a value.
    pub(super) fn at_key(&mut self, place: &Place, finding: Diagnostic) {
        let path = place.path();
        let key = self.manifest.locate_key(&path);
        self.found.push(self.manifest.place(finding.with_path(path)).at(key));
    }

    /// A scalar in backticks, or `None` if it is sensitive or no scalar.
    pub(super) fn show(&mut self, place: &Place) -> Option<String> {
        let text = match place.value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => place.value.to_string(),
            Value::Null | Value::Array(_) | Value::Object(_) => return None,
        };
        self.is_public(place, &text).then(|| quote(&text))
    }

    /// Such as "the number `3`", or just "a number" if it is sensitive.
    pub(super) fn describe(&mut self, place: &Place) -> String {
        let vague = type_name(place.value);
        match self.show(place) {
            Some(shown) => format!("the {} {shown}", vague.trim_start_matches("a ")),
            None => vague.to_owned(),
        }
    }

    pub(super) fn has_error(&self) -> bool {
        self.found.iter().any(Diagnostic::is_error)
    }

    /// The findings, in the order of the text.
    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|finding| (finding.line, finding.column));
        self.found
    }

    fn is_public(&mut self, place: &Place, text: &str) -> bool {
        let Some(redactor) = self.redactor else { return true };
        let object = self.manifest.object();
        let sensitive = self.sensitive.get_or_insert_with(|| redactor.sensitive(object));
        if sensitive.is_empty() {
            return true;
        }
        if sensitive.covers(&place.path()) || self.searches == MOST_SHOWN_BESIDE_SECRETS {
            return false;
        }
        // A YAML alias can put a secret into a public field.
        self.searches += 1;
        redactor.scrub(text, &[object]) == text
    }
}
