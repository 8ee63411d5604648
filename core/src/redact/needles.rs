//! Finds many known values at once, in the spellings in which programs pass them on.

use std::ops::Range;

use aho_corasick::Input;
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::text::{Unescaped, backslashes, percents};

/// The automaton has only the end of a longer needle, since a Secret's value may be a megabyte.
const LONGEST_PATTERN: usize = 64;
/// A shorter value gives too few characters of base64 to be told within more of it.
const SHORTEST_WITHIN_BASE64: usize = 6;
const LONGEST_WITHIN_BASE64: usize = 1024;

/// Where a needle counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Anywhere,
    /// It is short, so only where it is not part of a longer word.
    Alone,
    /// It is an ordinary word, so only alone, and not in a key or a schema.
    Word,
    /// It stands for the whole run of base64 around it.
    InBase64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Needle {
    pub(super) text: String,
    pub(super) fit: Fit,
}

/// A value as it is, as a form in a URL has it, and in base64, also amid other data.
pub(super) fn spellings(value: &[u8], fit: Fit) -> Vec<Needle> {
    let plain = str::from_utf8(value).into_iter().flat_map(|text| [text.to_owned(), text.replace(' ', "+")]);
    let mut needles: Vec<_> = plain.map(|text| Needle { text, fit }).collect();
    if value.len() < SHORTEST_WITHIN_BASE64 {
        let fit = if fit == Fit::Anywhere { fit } else { Fit::Alone };
        let encoded =
            [STANDARD.encode(value), STANDARD_NO_PAD.encode(value), STANDARD.encode([value, b"\n"].concat())];
        needles.extend(encoded.map(|text| Needle { text, fit }));
        return needles;
    }
    // Three bytes give four characters, so what stands before a value shifts it in one of three ways.
    for shift in if value.len() > LONGEST_WITHIN_BASE64 { 0..1 } else { 0..3 } {
        let shifted = [&[0; 2][..shift], value].concat();
        let certain = (shift * 8).div_ceil(6)..shifted.len() * 8 / 6;
        let encoded = [STANDARD_NO_PAD.encode(&shifted), URL_SAFE_NO_PAD.encode(&shifted)];
        needles.extend(
            encoded.map(|text| Needle { text: text[certain.clone()].to_owned(), fit: Fit::InBase64 }),
        );
    }
    needles
}

#[derive(Clone, Default)]
pub(super) struct Needles {
    needles: Vec<Needle>,
    automaton: Option<NFA>,
}

impl Needles {
    pub(super) fn new(mut needles: Vec<Needle>) -> Self {
        needles.retain(|needle| !needle.text.trim().is_empty());
        needles.sort();
        needles.dedup();
        let patterns =
            needles.iter().map(|it| &it.text.as_bytes()[it.text.len().saturating_sub(LONGEST_PATTERN)..]);
        // It fails only past two billion states.
        let automaton = (!needles.is_empty()).then(|| NFA::new(patterns).ok()).flatten();
        Self { needles, automaton }
    }

    /// Each match, as the text is written or with its escapes read. They may overlap.
    pub(super) fn find(&self, text: &str) -> Vec<(Range<usize>, &Needle)> {
        if self.automaton.as_ref().is_none_or(|it| text.len() < it.min_pattern_len()) {
            return Vec::new();
        }
        let mut found = self.as_written(text.as_bytes());
        let in_layer = |layer: Unescaped| {
            let found = self.as_written(&layer.bytes).into_iter();
            found.map(move |(range, needle)| (layer.origin(range), needle))
        };
        if memchr::memchr2(b'\\', b'%', text.as_bytes()).is_some() {
            found.extend(backslashes(text).chain(percents(text)).flat_map(in_layer));
        }
        found
    }

    fn as_written(&self, text: &[u8]) -> Vec<(Range<usize>, &Needle)> {
        let matches =
            self.automaton.iter().flat_map(|it| it.try_find_overlapping_iter(Input::new(text))).flatten();
        let mut found: Vec<(Range<usize>, &Needle)> = Vec::new();
        for hit in matches {
            let Some(needle) = self.needles.get(hit.pattern().as_usize()) else { continue };
            let range = hit.end().saturating_sub(needle.text.len())..hit.end();
            let is_within_last = |(last, it): &(Range<usize>, &Needle)| {
                it.fit == Fit::InBase64 && last.start <= range.start && range.end <= last.end
            };
            if found.last().is_some_and(is_within_last) || text[range.clone()] != *needle.text.as_bytes() {
                continue;
            }
            found.extend(fitted(text, range, needle.fit).map(|range| (range, needle)));
        }
        found
    }
}

fn fitted(text: &[u8], range: Range<usize>, fit: Fit) -> Option<Range<usize>> {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    match fit {
        Fit::Anywhere => Some(range),
        Fit::Alone | Fit::Word => {
            // MySQL takes a password right after its flag.
            let before = before.strip_suffix(b"-p").unwrap_or(before);
            let joins_a_word = before.last().into_iter().chain(after.first()).any(u8::is_ascii_alphanumeric);
            (!joins_a_word).then_some(range)
        }
        Fit::InBase64 => {
            let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
            let digits = after.iter().take_while(is_digit).count();
            let padding = after[digits..].iter().take_while(|byte| **byte == b'=').count();
            Some(range.start - before.iter().rev().take_while(is_digit).count()..range.end + digits + padding)
        }
    }
}
