//! The secrets of an input, so that they are also masked where they stand again.
//!
//! A Secret holds ordinary values too, such as a port or `postgres`. Masking those everywhere would hide much, and
//! would give the value away by what it hides.

use std::collections::{BTreeSet, HashSet};
use std::sync::OnceLock;

use serde_json::Value;

use super::Reason;
use super::literal::{is_no_secret, looks_random};
use super::names::hint;
use super::needles::{Fit, Needle, Needles, spellings};
use super::text::{Part, credentials, from_base64};

/// A shorter value turns up by chance.
const SHORTEST: usize = 6;
/// The same for one whose name says that it is a credential.
const SHORTEST_CREDENTIAL: usize = 4;
const SHORTEST_INSIDE_A_WORD: usize = 8;
/// As in a file, with a value in base64, with a URL, with a password.
const MOST_LAYERS: usize = 3;
/// As in `minio123`.
const MOST_DIGITS_IN_A_NAME: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Known {
    values: HashSet<Vec<u8>>,
    /// The names of objects, keys and images. A value that is a word of one is public.
    names: HashSet<String>,
    needles: OnceLock<Needles>,
}

impl Known {
    pub(super) fn has(&self, value: &[u8]) -> bool {
        self.values.contains(value.trim_ascii())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Gives about how many bytes the needles of the new values will take.
    pub(super) fn extend(&mut self, other: Self) -> usize {
        const BYTES_FOR_A_VALUE: usize = 1000;
        let before = self.values.len();
        self.values.extend(other.values);
        self.names.extend(other.names);
        self.needles.take();
        (self.values.len() - before) * BYTES_FOR_A_VALUE
    }

    /// Also takes what the value decodes to, and the credentials within it, such as a URL's password.
    pub(super) fn add(&mut self, value: &[u8], is_credential: bool) {
        self.add_within(value, is_credential, MOST_LAYERS);
    }

    fn add_within(&mut self, value: &[u8], is_credential: bool, layers: usize) {
        let value = value.trim_ascii();
        let text = str::from_utf8(value).ok();
        let is_too_short = value.len() < if is_credential { SHORTEST_CREDENTIAL } else { SHORTEST };
        if is_too_short || text.is_some_and(is_no_secret) || !self.values.insert(value.to_vec()) {
            return;
        }
        self.needles.take();
        let Some(text) = text.filter(|_| layers > 0) else { return };
        for Part { range, .. } in credentials(text) {
            self.add_within(&value[range], true, layers - 1);
        }
        if let Some(decoded) = from_base64(text) {
            self.add_within(decoded.as_bytes(), false, layers - 1);
        }
    }

    pub(super) fn add_names(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add_names(item)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    let is_name = match key.as_str() {
                        "apiVersion" | "image" | "kind" | "name" | "namespace" | "repository"
                        | "secretName" => true,
                        "key" => fields.contains_key("name") && !fields.contains_key("value"),
                        _ => false,
                    };
                    match field.as_str() {
                        Some(name) if is_name && !self.names.contains(name) => {
                            self.names.insert(name.to_owned());
                            self.needles.take();
                        }
                        _ => self.add_names(field),
                    }
                }
            }
            _ => {}
        }
    }

    /// Where known values stand in a text. Ordinary words count only `with_words`.
    pub(super) fn find(&self, text: &str, with_words: bool) -> impl Iterator<Item = Part> {
        let found = self.needles.get_or_init(|| self.spell()).find(text).into_iter();
        let found = found.filter(move |(_, needle)| with_words || needle.fit != Fit::Word);
        found.map(|(range, _)| Part { range, reason: Reason::Repeat })
    }

    fn spell(&self) -> Needles {
        let texts = self.values.iter().filter_map(|value| str::from_utf8(value).ok());
        let like_names = texts.filter(|text| is_like_a_name(text));
        let like_names = Needles::new(like_names.filter_map(|text| Needle::new(text, Fit::Alone)).collect());
        let public: BTreeSet<_> =
            self.names.iter().flat_map(|name| like_names.find(name)).map(|hit| hit.1).collect();
        let is_public = |value: &[u8]| {
            let text = str::from_utf8(value).ok().filter(|text| is_like_a_name(text));
            text.and_then(|text| Needle::new(text, Fit::Alone)).is_some_and(|it| public.contains(&it))
        };
        let private = self.values.iter().filter(|value| !is_public(value));
        Needles::new(
            private.flat_map(|value| fit(value).map(|fit| spellings(value, fit))).flatten().collect(),
        )
    }
}

fn is_like_a_name(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte))
        && text.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS_IN_A_NAME
}

/// `None` for a password that is `password`.
fn fit(value: &[u8]) -> Option<Fit> {
    let word = str::from_utf8(value).ok().filter(|text| text.bytes().all(|byte| byte.is_ascii_alphabetic()));
    match word.filter(|word| !looks_random(word)) {
        Some(word) if word.len() <= "password".len() && hint(word).is_some() => None,
        Some(_) => Some(Fit::Word),
        None if value.len() < SHORTEST_INSIDE_A_WORD => Some(Fit::Alone),
        None => Some(Fit::Anywhere),
    }
}
