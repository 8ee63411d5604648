//! The source line of a finding, safe to show.
//!
//! In a document that may hold a secret, only what is known to be harmless is shown. That also hides
//! comments, overwritten duplicates and whatever a syntax error left unparsed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::needles::{Fit, Needle, Needles};
use super::places::Place;
use super::text::{Part, credentials, names_secret_kind};
use super::{MASK, Reason, Redactor, Sensitive};
use crate::diagnostic::{Diagnostic, Source};
use crate::path::{Path, Segment};
use crate::yaml::{Children, Outline, Spans, outline, quick_value};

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
        let location = diagnostic.location.as_ref().filter(|location| !location.is_private)?;
        let text = &location.source.text;
        let (_, exposure) = match &mut self.last {
            Some(last) if Arc::ptr_eq(&last.0, &location.source) => last,
            last => last.insert((Arc::clone(&location.source), study(self.redactor, &location.source))),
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

fn study(redactor: &Redactor, source: &Source) -> Vec<Exposure> {
    let text = source.text.as_str();
    // Most documents have no secret, and that can be told without their positions.
    if quick_value(text)
        .is_some_and(|value| is_harmless(redactor, text, &[(&value, sensitive(redactor, source, &value))]))
    {
        return vec![Exposure::Shown; text.len()];
    }
    match outline(source) {
        Outline::Parsed(documents) => study_parsed(redactor, source, &documents),
        Outline::Broken { .. } if is_of_plain_kind(redactor, text) => {
            let mut exposure = vec![Exposure::Shown; text.len()];
            // The fault may be the very quote that should have ended a secret.
            for Part { range, .. } in credentials(text).into_iter().chain(redactor.known.find(text, true)) {
                let rest = exposure[range.end..].iter().zip(&text.as_bytes()[range.end..]);
                let length = rest.take_while(|(it, byte)| **it == Exposure::Shown && **byte != b'\n').count();
                mark(&mut exposure, &(range.start..range.end + length), Exposure::Hidden);
            }
            exposure
        }
        Outline::Broken { keys } => {
            let mut exposure = vec![Exposure::Hidden; text.len()];
            for key in keys {
                exposure[key.start..=key.end].fill(Exposure::Shown);
            }
            exposure
        }
    }
}

/// A stray `---` can cut a Secret's values off from the kind that marks them.
fn is_typed(value: &Value) -> bool {
    value.get("kind").is_some() || value.get("metadata").is_some() || value.is_array()
}

fn is_harmless(redactor: &Redactor, text: &str, documents: &[(&Value, Sensitive)]) -> bool {
    documents.iter().all(|(value, sensitive)| sensitive.is_empty() && is_typed(value))
        && !names_secret_kind(text)
        && credentials(text).is_empty()
        && redactor.known.find(text, true).next().is_none()
}

/// An item that was cut out of a `SecretList` need not say that it is a Secret.
fn sensitive<'a>(redactor: &'a Redactor, source: &Source, value: &Value) -> Sensitive<'a> {
    let implied_kind = source.item_kind.as_deref().filter(|kind| !kind.is_empty());
    Sensitive::new(redactor, value, super::objects::search(redactor, value, implied_kind))
}

fn study_parsed(redactor: &Redactor, source: &Source, documents: &[(Value, Spans)]) -> Vec<Exposure> {
    let text = source.text.as_str();
    let searched: Vec<_> =
        documents.iter().map(|(value, _)| (value, sensitive(redactor, source, value))).collect();
    if is_harmless(redactor, text, &searched) {
        return vec![Exposure::Shown; text.len()];
    }
    let mut exposure = vec![Exposure::LayoutOnly; text.len()];
    for ((value, spans), (_, sensitive)) in documents.iter().zip(&searched) {
        let document = Document { text, value, sensitive, is_typed: is_typed(value) };
        document.expose(&mut exposure, spans, &mut Path::root());
    }
    // A mistake can put a value where no rule for fields expects it.
    let astray = credentials(text).into_iter().filter(|part| part.reason == Reason::Name);
    astray.for_each(|part| mark(&mut exposure, &part.range, Exposure::Hidden));
    exposure
}

struct Document<'a> {
    text: &'a str,
    value: &'a Value,
    sensitive: &'a Sensitive<'a>,
    is_typed: bool,
}

impl Document<'_> {
    fn expose(&self, exposure: &mut [Exposure], spans: &Spans, path: &mut Path) {
        let is_public = |path: &Path| self.is_typed && !self.sensitive.covers(path);
        if let Some(key) = &spans.key {
            // In `{password:hunter2}`, for want of a space, the value is part of the key.
            let is_only_key = !spans.value.is_empty() || is_public(path);
            let is_shown = is_only_key && self.sensitive.repeats(&self.text[key.clone()], false).is_empty();
            mark(exposure, key, if is_shown { Exposure::Shown } else { Exposure::Hidden });
        }
        let mut enter = |step, child| {
            path.push(step);
            self.expose(exposure, child, path);
            path.pop();
        };
        match &spans.children {
            Children::Items(items) => {
                (0..).zip(items).for_each(|(index, item)| enter(Segment::Index(index), item))
            }
            Children::Fields(fields) => {
                fields.iter().for_each(|(key, field)| enter(Segment::Key(key.clone()), field))
            }
            Children::None if is_public(path) => expose_text(exposure, self.text, &spans.value),
            Children::None => match self.secret_parts(path, &spans.value) {
                Some(parts) => {
                    expose_text(exposure, self.text, &spans.value);
                    parts.iter().for_each(|part| mark(exposure, part, Exposure::Hidden));
                }
                None => mark(exposure, &spans.value, Exposure::Hidden),
            },
        }
    }

    /// Where the secrets of a string that is masked only in part stand in its source, if all of them can be found.
    fn secret_parts(&self, path: &Path, span: &Range<usize>) -> Option<Vec<Range<usize>>> {
        let Place::Parts(parts) = self.sensitive.places.values.get(path).filter(|_| self.is_typed)? else {
            return None;
        };
        let string = path.get(self.value)?.as_str()?;
        let lines = parts.iter().flat_map(|part| string[part.range.clone()].lines()).map(str::trim);
        let needles = Needles::new(lines.filter_map(|line| Needle::new(line, Fit::Anywhere)).collect());
        let found = needles.find(self.text.get(span.clone())?);
        let is_complete =
            found.iter().map(|(_, needle)| *needle).collect::<BTreeSet<_>>().len() == needles.len();
        is_complete
            .then(|| found.into_iter().map(|(it, _)| span.start + it.start..span.start + it.end).collect())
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

/// Whether a text that does not parse still shows that it is no Secret, and that no path is to be masked.
fn is_of_plain_kind(redactor: &Redactor, text: &str) -> bool {
    let kind = text
        .lines()
        .find_map(|line| line.strip_prefix("kind:"))
        .map(|kind| kind.trim_matches([' ', '"', '\'']));
    kind.is_some_and(|kind| !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric()))
        && redactor.rules.is_empty()
        && !names_secret_kind(text)
}
