//! The source line of a finding, safe to show.
//!
//! In a document that may hold a secret, only what is known to be harmless is shown. That also hides
//! comments, overwritten duplicates and whatever a syntax error left unparsed.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{MASK, Redactor, Sensitive};
use crate::diagnostic::{Diagnostic, Source};
use crate::path::{Path, Segment};
use crate::yaml::{Children, Outline, Spans, outline};

/// How much of a long line is shown on each side of a finding.
const CONTEXT_BYTES: usize = 160;
const DOCUMENT_END: &str = " ---\n";
const LAYOUT: &str = " \t:,-[]{}#";

/// One line of source, with sensitive text masked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// The line's number, from 1.
    pub line: usize,
    /// The line, or the part of a long one around the finding.
    pub text: String,
    /// The bytes of `text` that the finding is about.
    pub highlight: Range<usize>,
}

/// Makes snippets. Keep one for a whole report: it remembers its study of the last document.
pub struct Snippets<'a> {
    redactor: &'a Redactor,
    last: Option<(Arc<Source>, Vec<Exposure>)>,
}

/// What may be done with one byte of a document.
#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    Shown,
    Hidden,
    /// Outside every key and value: layout is shown, and words are not.
    LayoutOnly,
}

impl<'a> Snippets<'a> {
    /// Masks what `redactor` holds sensitive.
    pub fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, last: None }
    }

    /// The line on which a finding starts, if it was loaded from text.
    pub fn of(&mut self, diagnostic: &Diagnostic) -> Option<Snippet> {
        let location = diagnostic.location.as_ref()?;
        let text = &location.source.text;
        let (_, exposure) = match &mut self.last {
            Some(last) if Arc::ptr_eq(&last.0, &location.source) => last,
            last => last.insert((Arc::clone(&location.source), study(self.redactor, text))),
        };
        let start = text.floor_char_boundary(location.span.start);
        let window = window_around(text, start);
        let end = location.span.end.clamp(start, window.end);
        let (mut shown, mut highlight, mut masking) = (String::new(), None::<Range<usize>>, false);
        for (at, c) in text[window.clone()].char_indices().map(|(offset, c)| (window.start + offset, c)) {
            let hide = match exposure[at] {
                Exposure::Shown => false,
                Exposure::Hidden => masking || c != ' ',
                // Once a word starts outside any value, as in a comment, all up to the next value is hidden.
                Exposure::LayoutOnly => {
                    (masking && exposure[at - 1] == Exposure::LayoutOnly) || !LAYOUT.contains(c)
                }
            };
            let piece_start = if hide && masking { shown.len() - MASK.len() } else { shown.len() };
            match (hide, masking) {
                (true, true) => {}
                (true, false) => shown.push_str(MASK),
                (false, _) => {
                    shown.push(if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c })
                }
            }
            masking = hide;
            if at == start || (start..end).contains(&at) {
                highlight.get_or_insert(piece_start..piece_start).end = shown.len();
            }
        }
        let highlight = highlight.unwrap_or(shown.len()..shown.len());
        (!["", MASK].contains(&shown.trim())).then_some(Snippet {
            line: diagnostic.line?,
            text: shown,
            highlight,
        })
    }
}

fn window_around(text: &str, at: usize) -> Range<usize> {
    let from = text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES));
    let to = text.floor_char_boundary(at + CONTEXT_BYTES);
    text[from..at].rfind('\n').map_or(from, |newline| from + newline + 1)
        ..text[at..to].find('\n').map_or(to, |newline| at + newline)
}

fn study(redactor: &Redactor, text: &str) -> Vec<Exposure> {
    match outline(text) {
        Outline::Parsed(documents) => study_parsed(redactor, text, &documents),
        Outline::Broken { .. } if is_harmless(redactor, text) => vec![Exposure::Shown; text.len()],
        Outline::Broken { keys } => {
            let mut exposure = vec![Exposure::Hidden; text.len()];
            for key in keys {
                exposure[key.start..=key.end].fill(Exposure::Shown);
            }
            exposure
        }
    }
}

fn study_parsed(redactor: &Redactor, text: &str, documents: &[(Value, Spans)]) -> Vec<Exposure> {
    let sensitive: Vec<_> = documents.iter().map(|(value, _)| redactor.sensitive(value)).collect();
    // A stray `---` can cut a Secret's values off from the kind that marks them.
    let is_typed =
        |value: &Value| value.get("kind").is_some() || value.get("metadata").is_some() || value.is_array();
    if sensitive.iter().all(Sensitive::is_empty)
        && documents.iter().all(|(value, _)| is_typed(value))
        && !names_secret_kind(text)
    {
        return vec![Exposure::Shown; text.len()];
    }
    let mut exposure = vec![Exposure::LayoutOnly; text.len()];
    for ((value, spans), sensitive) in documents.iter().zip(&sensitive) {
        let is_public = |path: &Path| is_typed(value) && !sensitive.covers(path);
        expose(&mut exposure, text, spans, &mut Path::root(), &is_public);
    }
    exposure
}

fn expose(
    exposure: &mut [Exposure],
    text: &str,
    spans: &Spans,
    path: &mut Path,
    is_public: &dyn Fn(&Path) -> bool,
) {
    if let Some(key) = &spans.key {
        // In `{password:hunter2}`, for want of a space, the value is part of the key.
        let has_value = !spans.value.is_empty() || is_public(path);
        mark(exposure, key, if has_value { Exposure::Shown } else { Exposure::Hidden });
    }
    let mut enter = |step, child| {
        path.push(step);
        expose(exposure, text, child, path, is_public);
        path.pop();
    };
    match &spans.children {
        Children::Items(items) => {
            items.iter().enumerate().for_each(|(index, item)| enter(Segment::Index(index), item))
        }
        Children::Fields(fields) => {
            fields.iter().for_each(|(key, field)| enter(Segment::Key(key.clone()), field))
        }
        Children::None if is_public(path) => expose_text(exposure, text, &spans.value),
        Children::None => mark(exposure, &spans.value, Exposure::Hidden),
    }
}

/// A string may hold manifests, as a Composition's template does. Those that are Secrets are hidden.
fn expose_text(exposure: &mut [Exposure], text: &str, span: &Range<usize>) {
    let mut start = span.start;
    for part in text.get(span.clone()).unwrap_or_default().split(DOCUMENT_END) {
        // With no colon it is no manifest, but a path such as `stringData.password`.
        let is_secret = part.contains(':') && names_secret_kind(part);
        mark(
            exposure,
            &(start..start + part.len()),
            if is_secret { Exposure::Hidden } else { Exposure::Shown },
        );
        start += part.len() + DOCUMENT_END.len();
    }
}

/// Hidden stays hidden: through an alias, one text can be both a secret and a public value.
fn mark(exposure: &mut [Exposure], span: &Range<usize>, verdict: Exposure) {
    for byte in exposure.get_mut(span.clone()).into_iter().flatten() {
        if verdict == Exposure::Hidden || *byte == Exposure::LayoutOnly {
            *byte = verdict;
        }
    }
}

/// Whether a text that does not parse still shows that it is of a kind with nothing to hide.
fn is_harmless(redactor: &Redactor, text: &str) -> bool {
    let kind = text
        .lines()
        .find_map(|line| line.strip_prefix("kind:"))
        .map(|kind| kind.trim_matches([' ', '"', '\'']));
    kind.is_some_and(|kind| !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric()))
        && redactor.rules.is_empty()
        && !names_secret_kind(text)
}

fn names_secret_kind(text: &str) -> bool {
    let is_secret = |after: &str| {
        let value = after.trim_start_matches([':', ' ', '\t', '"', '\'', '\\']);
        let word = value.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        word.eq_ignore_ascii_case("Secret") || word == "SecretList"
    };
    text.contains("stringData") || text.split("kind").skip(1).any(is_secret)
}
