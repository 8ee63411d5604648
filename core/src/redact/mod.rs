//! Masks credentials in objects, free text and source snippets.
//!
//! ```
//! use kmanifest::redact::Redactor;
//! use serde_json::json;
//!
//! let secret = json!({"apiVersion": "v1", "kind": "Secret", "stringData": {"password": "hunter2"}});
//! let redactor = Redactor::default();
//! assert_eq!(redactor.redact(&secret)["stringData"], json!({"password": "*******"}));
//! assert_eq!(redactor.redact(&json!({"url": "redis://:hunter2@db"}))["url"], "redis://:*******@db");
//! assert_eq!(redactor.scrub("refused aHVudGVyMg==", &[&secret]), "refused *******");
//! ```
//!
//! An object is searched by its kind (`objects`), then field by field (`fields`), and within each string (`text`).
//! What was found in the whole input (`known`) is then sought everywhere else (`repeats`).

mod fields;
mod known;
mod literal;
pub(crate) mod markdown;
mod names;
mod needles;
mod objects;
mod places;
mod repeats;
mod report;
mod scrub;
mod sensitive;
mod snippet;
mod stand_in;
mod text;

use std::fmt;
use std::sync::Arc;

use hmac::{Hmac, KeyInit};
use serde_json::Value;
use sha2::Sha256;

use crate::diagnostic::{Code, Error};
use crate::manifest::Manifest;
use crate::path::{Path, PathRule};
use known::Known;
use places::Places;
use stand_in::is_stand_in;

pub use report::{MaskedField, Reason, Redaction};
pub(crate) use scrub::scrubber;
pub(crate) use sensitive::Sensitive;
pub use snippet::{Snippet, Snippets};
pub use stand_in::MASK;
#[cfg(feature = "validate")]
pub(crate) use stand_in::{has_stand_in, may_have_stand_in};

/// Knows what is sensitive: the values of Secrets, credentials in any object, and a caller's paths.
#[derive(Clone, Default)]
pub struct Redactor {
    rules: Vec<PathRule>,
    visible: Vec<PathRule>,
    hasher: Option<Hmac<Sha256>>,
    known: Arc<Known>,
    /// The caller's paths that have matched something in the objects that were learnt.
    matched: Vec<PathRule>,
}

/// What a redactor has found in one object.
#[doc(hidden)]
pub struct Secrets {
    known: Known,
    matched: Vec<PathRule>,
}

impl Redactor {
    /// Also masks what `paths` match.
    pub fn new(paths: &[PathRule]) -> Self {
        Self { rules: paths.to_vec(), ..Self::default() }
    }

    /// Leaves what `paths` match as it is, except where the paths to mask match too.
    #[must_use]
    pub fn showing(self, paths: &[PathRule]) -> Self {
        Self { visible: paths.to_vec(), ..self }
    }

    /// Writes a truncated HMAC-SHA-256 instead of the mask, so that equal values can be recognised.
    pub fn hashing(self, key: &[u8]) -> Result<Self, Error> {
        match Hmac::new_from_slice(key) {
            Ok(hasher) if !key.is_empty() => Ok(Self { hasher: Some(hasher), ..self }),
            _ => Err(Error::new(Code::InvalidArgument, "the hash key is empty")
                .with_help("without a secret key, short values can be guessed from their hashes")),
        }
    }

    /// From now on, masks the secrets of this object in other objects too.
    pub fn learn(&mut self, object: &Value) {
        self.search_and_learn(object);
    }

    /// As [`Redactor::learn`], but packed manifests stay packed.
    #[doc(hidden)]
    pub fn learn_all<'a>(&mut self, manifests: impl IntoIterator<Item = &'a Manifest>) {
        manifests.into_iter().for_each(|manifest| self.learn(&manifest.lazy_object().peek()));
    }

    /// The first half of [`Redactor::learn`], which any thread can do.
    #[doc(hidden)]
    pub fn find_secrets(&self, object: &Value) -> Secrets {
        let mut known = Known::default();
        let matched = Self::remember(&mut known, objects::search(self, object, None), object).matched;
        Secrets { known, matched }
    }

    /// The second half. Gives about how many more bytes a search for the learnt secrets will take.
    #[doc(hidden)]
    pub fn learn_secrets(&mut self, secrets: Secrets) -> usize {
        self.note_matches(secrets.matched);
        Arc::make_mut(&mut self.known).extend(secrets.known)
    }

    fn search_and_learn(&mut self, object: &Value) -> Places {
        let places = objects::search(self, object, None);
        self.note_matches(places.matched.clone());
        Self::remember(Arc::make_mut(&mut self.known), places, object)
    }

    fn note_matches(&mut self, rules: Vec<PathRule>) {
        for rule in rules {
            if !self.matched.contains(&rule) {
                self.matched.push(rule);
            }
        }
    }

    fn remember(known: &mut Known, places: Places, object: &Value) -> Places {
        places.secrets(&Path::root(), object, &mut |value, is_credential| known.add(value, is_credential));
        known.add_names(object);
        places
    }

    /// A copy of an object, a List or an array of objects with its secrets masked.
    pub fn redact(&self, object: &Value) -> Value {
        self.sensitive(object).mask(&Path::root(), object)
    }

    /// Removes the sensitive values of `objects` from text such as a server's error: plain, in base64 or escaped.
    pub fn scrub(&self, text: &str, objects: &[&Value]) -> String {
        scrubber(objects.iter().flat_map(|object| self.secrets(object)))(text)
    }

    /// The same redactor, having learnt these objects.
    pub(crate) fn knowing<'a>(mut self, objects: impl IntoIterator<Item = &'a Value>) -> Self {
        objects.into_iter().for_each(|object| self.learn(object));
        self
    }

    /// The same redactor, with what another has learnt.
    #[cfg(feature = "cluster")]
    pub(crate) fn knowing_as(self, other: &Self) -> Self {
        Self { known: Arc::clone(&other.known), ..self }
    }

    /// Whether objects of this one's kind may have sensitive values, be there none in this one.
    #[cfg(feature = "validate")]
    pub(crate) fn concerns(&self, object: &Value) -> bool {
        object["kind"] == "Secret" || self.has_path_for(object) || !self.sensitive(object).is_empty()
    }

    /// Whether the caller has given paths to mask.
    #[cfg(feature = "validate")]
    pub(crate) fn has_paths(&self) -> bool {
        !self.rules.is_empty()
    }

    /// Whether one of the caller's paths to mask applies to this object.
    #[cfg(feature = "validate")]
    pub(crate) fn has_path_for(&self, object: &Value) -> bool {
        self.rules.iter().any(|rule| rule.path_for(object).is_some())
    }

    pub(crate) fn sensitive(&self, object: &Value) -> Sensitive<'_> {
        Sensitive::new(self, object, objects::search(self, object, None))
    }

    pub(crate) fn secrets(&self, object: &Value) -> impl Iterator<Item = Vec<u8>> + use<> {
        self.sensitive(object).secrets(&Path::root(), object).into_iter()
    }

    fn stand_in(&self, secret: &[u8]) -> String {
        self.hasher.as_ref().map_or_else(|| MASK.to_owned(), |hasher| stand_in::hash(hasher, secret))
    }
}

/// Whether the source of a document may hold a Secret, so that it is worth parsing to [learn](Redactor::learn) it.
#[doc(hidden)]
pub fn may_hold_a_secret(source: &str) -> bool {
    source.contains("Secret") && text::names_secret_kind(source)
}

/// Whether a text that need not parse has a Secret in it, with values that are written out.
pub(crate) fn has_secret_values(text: &str) -> bool {
    text::credentials(text).iter().any(|part| part.reason == Reason::Secret)
}

/// Leaves the key and the learnt values out.
impl fmt::Debug for Redactor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Redactor")
            .field("rules", &self.rules)
            .field("visible", &self.visible)
            .finish_non_exhaustive()
    }
}
