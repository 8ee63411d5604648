//! Finds many known values at once, in the spellings in which programs pass them on.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use super::text::{Unescaped, backslashes, percents};

/// Of a longer needle only this much and a hash are kept, since a Secret's value may be a megabyte.
const LONGEST_HEAD: usize = 512;
const FILTER_BITS_FOR_A_NEEDLE: usize = 128;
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
    head: Box<[u8]>,
    length: usize,
    /// Its last bytes, which are much quicker to compare than the hash.
    ending: u64,
    /// Of what follows the head.
    hash: u64,
    pub(super) fit: Fit,
}

impl Needle {
    /// `None` for a blank text.
    pub(super) fn new(text: &str, fit: Fit) -> Option<Self> {
        let (head, tail) = text.as_bytes().split_at(text.len().min(LONGEST_HEAD));
        (!text.trim().is_empty()).then(|| Self {
            head: head.into(),
            length: text.len(),
            ending: ending(tail),
            hash: hash(tail),
            fit,
        })
    }
}

fn ending(tail: &[u8]) -> u64 {
    first_bytes(&tail[tail.len().saturating_sub(8)..])
}

/// Of needles that have the same head, and a text that starts with it: those of each length whose ending fits.
fn with_fitting_ending<'n>(mut rest: &'n [Needle], text: &[u8]) -> impl Iterator<Item = &'n [Needle]> {
    std::iter::from_fn(move || {
        let Needle { head, length, .. } = rest.first()?;
        let alike = rest.split_off(..rest.partition_point(|it| it.length == *length))?;
        Some(equal_range(alike, ending(text.get(head.len()..*length)?), |it| it.ending))
    })
}

fn equal_range<T: Ord>(sorted: &[Needle], wanted: T, key: impl Fn(&Needle) -> T) -> &[Needle] {
    let rest = &sorted[sorted.partition_point(|it| key(it) < wanted)..];
    &rest[..rest.partition_point(|it| key(it) == wanted)]
}

fn hash(tail: &[u8]) -> u64 {
    if tail.is_empty() {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(tail);
    hasher.finish()
}

/// A value as it is, as a form in a URL has it, and in base64, also amid other data.
pub(super) fn spellings(value: &[u8], fit: Fit) -> Vec<Needle> {
    let text = str::from_utf8(value).ok();
    let in_form = text.filter(|text| text.contains(' ')).map(|text| text.replace(' ', "+"));
    let plain = text.into_iter().chain(in_form.as_deref());
    let mut needles: Vec<_> = plain.filter_map(|text| Needle::new(text, fit)).collect();
    if value.len() < SHORTEST_WITHIN_BASE64 {
        let fit = if fit == Fit::Anywhere { fit } else { Fit::Alone };
        let encoded =
            [STANDARD.encode(value), STANDARD_NO_PAD.encode(value), STANDARD.encode([value, b"\n"].concat())];
        needles.extend(encoded.iter().filter_map(|text| Needle::new(text, fit)));
        return needles;
    }
    // Three bytes give four characters, so what stands before a value shifts it in one of three ways.
    for shift in if value.len() > LONGEST_WITHIN_BASE64 { 0..1 } else { 0..3 } {
        let shifted = [&[0; 2][..shift], value].concat();
        let certain = (shift * 8).div_ceil(6)..shifted.len() * 8 / 6;
        let encoded = [STANDARD_NO_PAD.encode(&shifted), URL_SAFE_NO_PAD.encode(&shifted)];
        needles.extend(encoded.iter().filter_map(|text| Needle::new(&text[certain.clone()], Fit::InBase64)));
    }
    needles.dedup();
    needles
}

/// A sorted list behind a filter. An automaton would take kilobytes for each of a cluster's many thousand secrets.
#[derive(Clone, Default)]
pub(super) struct Needles {
    needles: Vec<Needle>,
    /// The length of the shortest.
    shortest: usize,
    /// Has a bit for the first eight bytes of each needle, and so rules out most places in a text.
    filter: Vec<u64>,
    /// If there are needles of less than eight bytes: the bits of as many bytes as the shortest has.
    short_mask: Option<u64>,
}

impl Needles {
    pub(super) fn new(mut needles: Vec<Needle>) -> Self {
        needles.sort();
        needles.dedup();
        let shortest = needles.iter().map(|it| it.length).min().unwrap_or(usize::MAX);
        let short_mask = (shortest < 8).then(|| (1 << (8 * shortest)) - 1);
        let mut filter = vec![0; (needles.len() * FILTER_BITS_FOR_A_NEEDLE / 64).max(64).next_power_of_two()];
        for needle in &needles {
            let mask = short_mask.filter(|_| needle.length < 8).unwrap_or(u64::MAX);
            let (word, bit) = place_in(&filter, first_bytes(&needle.head) & mask);
            filter[word] |= bit;
        }
        Self { needles, shortest, filter, short_mask }
    }

    pub(super) fn len(&self) -> usize {
        self.needles.len()
    }

    /// Each match, as the text is written or with its escapes read. They may overlap.
    pub(super) fn find(&self, text: &str) -> Vec<(Range<usize>, &Needle)> {
        if self.needles.is_empty() || text.len() < self.shortest {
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
        let mut found: Vec<(Range<usize>, &Needle)> = Vec::new();
        for start in 0..(text.len() + 1).saturating_sub(self.shortest) {
            if !self.may_start(&text[start..]) {
                continue;
            }
            self.each_head(&text[start..], |same_head| {
                with_fitting_ending(same_head, &text[start..])
                    .for_each(|alike| add(&mut found, alike, text, start))
            });
        }
        found
    }

    #[inline]
    fn may_start(&self, text: &[u8]) -> bool {
        let start = first_bytes(text);
        let is_in_filter = |start| {
            let (word, bit) = place_in(&self.filter, start);
            self.filter[word] & bit != 0
        };
        is_in_filter(start) || self.short_mask.is_some_and(|mask| is_in_filter(start & mask))
    }

    /// Gives each run of needles that share a head with which `text` starts. It narrows them down a byte at a time.
    fn each_head<'s>(&'s self, text: &[u8], mut take: impl FnMut(&'s [Needle])) {
        let (mut rest, mut depth) = (self.needles.as_slice(), 0);
        while let Some((first, last)) = rest.first().zip(rest.last()) {
            if first.head == last.head {
                return take(if text.starts_with(&first.head) { rest } else { &[] });
            }
            // What the first and the last have in common, all have.
            let shared =
                first.head[depth..].iter().zip(&last.head[depth..]).take_while(|(a, b)| a == b).count();
            if text.get(depth..depth + shared) != Some(&first.head[depth..depth + shared]) {
                return;
            }
            depth += shared;
            let (ended, longer) = rest.split_at(rest.partition_point(|it| it.head.len() == depth));
            take(ended);
            let Some(byte) = text.get(depth) else { return };
            rest = equal_range(longer, *byte, |it| it.head[depth]);
            depth += 1;
        }
    }
}

/// Adds those of `alike` that stand at `start`. They differ at most in their hash and their fit.
fn add<'n>(found: &mut Vec<(Range<usize>, &'n Needle)>, alike: &'n [Needle], text: &[u8], start: usize) {
    let Some(first) = alike.first() else { return };
    let range = start..start + first.length;
    let known_hash = match found.last() {
        Some((last, it)) if it.fit == Fit::InBase64 && last.start <= start && range.end <= last.end => return,
        // In one character repeated, a needle starts everywhere, and hashing each time would take too long.
        Some((last, it)) if last.end > start && (&it.head, it.length) == (&first.head, first.length) => {
            Some(it.hash)
        }
        _ => None,
    };
    let is_only_candidate = |hash: &u64| alike.iter().all(|it| it.hash == *hash);
    let own = known_hash
        .filter(is_only_candidate)
        .unwrap_or_else(|| hash(&text[start + first.head.len()..range.end]));
    for needle in equal_range(alike, own, |it| it.hash) {
        found.extend(fitted(text, range.clone(), needle.fit).map(|range| (range, needle)));
    }
}

/// Up to eight of them.
#[inline]
fn first_bytes(text: &[u8]) -> u64 {
    let of_short_text = || text.iter().rfold(0, |bytes, byte| bytes << 8 | u64::from(*byte));
    text.first_chunk().map_or_else(of_short_text, |bytes| u64::from_le_bytes(*bytes))
}

/// A word of the filter, and a bit of that word, by Fibonacci hashing.
#[inline]
fn place_in(filter: &[u64], bytes: u64) -> (usize, u64) {
    let mixed = (bytes ^ bytes >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed >> 32) as usize & (filter.len() - 1), 1 << (mixed >> 58))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_occurrence_is_found_and_nothing_else() {
        let prefix: String = (0..200).map(|number| format!("{number};")).collect();
        let tails = ["", "a", "ab", "b", "one and the same ending", "two and the same ending"];
        let short = ["1", "9;1", "12;13;14", "12;13;14;15", "12;13;14;16"].map(str::to_owned);
        let texts: Vec<_> = tails.iter().map(|tail| format!("{prefix}{tail}")).chain(short).collect();
        let needles = Needles::new(texts.iter().filter_map(|it| Needle::new(it, Fit::Anywhere)).collect());
        for tail in tails.into_iter().chain(["six and the same ending"]) {
            let text = format!("x{prefix}{tail}");
            let at = |start: usize| {
                let rest = &text[start..];
                texts.iter().filter(move |it| rest.starts_with(*it)).map(move |it| (start, it.len()))
            };
            let mut expected: Vec<_> = (0..text.len()).flat_map(at).collect();
            let mut found: Vec<_> = needles.find(&text).iter().map(|(it, _)| (it.start, it.len())).collect();
            [&mut expected, &mut found].into_iter().for_each(|all| all.sort());
            assert_eq!(found, expected, "{tail}");
        }
    }
}
