//! Finds the credentials in a text: a URL, a command line, a script, or a file of any format.

mod escapes;
mod settings;
mod shapes;
mod sign;
mod value;

use std::ops::Range;

use super::Reason;

pub(super) use escapes::{Unescaped, backslashes, percents};
pub(super) use settings::names_secret_kind;
pub(super) use shapes::from_base64;

/// A kubeconfig in base64 holds a key in base64.
const MOST_BASE64_LAYERS: usize = 2;

/// A secret within a text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    pub(super) range: Range<usize>,
    pub(super) reason: Reason,
}

/// In order, and none overlaps another.
pub(super) fn credentials(text: &str) -> Vec<Part> {
    within_layers(text, MOST_BASE64_LAYERS)
}

fn within_layers(text: &str, layers: usize) -> Vec<Part> {
    // Most strings are one short word.
    if text.len() < shapes::SHORTEST_BASE64 && text.bytes().all(is_in_name) {
        return Vec::new();
    }
    let mut parts = as_written(text);
    for inner in backslashes(text) {
        let found = str::from_utf8(&inner.bytes).map(as_written).unwrap_or_default();
        parts.extend(found.into_iter().map(|part| Part { range: inner.origin(part.range), ..part }));
    }
    for (range, decoded) in shapes::base64_runs(text).filter(|_| layers > 0) {
        parts.extend(
            within_layers(&decoded, layers - 1).first().map(|part| Part { range, reason: part.reason }),
        );
    }
    merged(parts)
}

fn as_written(text: &str) -> Vec<Part> {
    let mut parts = shapes::find(text);
    parts.extend(settings::find(text));
    parts
}

pub(super) fn merged(mut parts: Vec<Part>) -> Vec<Part> {
    parts.retain(|part| !part.range.is_empty());
    parts.sort_by_key(|part| part.range.start);
    parts.dedup_by(|next, earlier| {
        let overlaps = next.range.start <= earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(next.range.end);
        }
        overlaps
    });
    parts
}

/// The text with a stand-in for each of its [`merged`] parts.
pub(super) fn replaced(text: &str, parts: &[Part], stand_in: &dyn Fn(&[u8]) -> String) -> String {
    let (mut shown, mut from) = (String::new(), 0);
    for Part { range, .. } in parts {
        // Among other stars, a mask could not be told from a drawing.
        let between = text.get(from..range.start).unwrap_or_default().trim_end_matches('*');
        shown.push_str(between);
        shown.push_str(&stand_in(text.as_bytes().get(range.clone()).unwrap_or_default()));
        from = range.end + text.bytes().skip(range.end).take_while(|byte| *byte == b'*').count();
    }
    shown + text.get(from..).unwrap_or_default()
}

/// The ranges of the longest runs of such bytes.
fn runs(text: &str, is_in_run: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let run = next_run(text, end, is_in_run)?;
        end = run.end;
        Some(run)
    })
}

fn next_run(text: &str, from: usize, is_in_run: impl Fn(u8) -> bool + Copy) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = from + bytes.get(from..)?.iter().position(|byte| is_in_run(*byte))?;
    Some(start..start + bytes[start..].iter().take_while(|byte| is_in_run(**byte)).count())
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
}
