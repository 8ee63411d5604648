//! All that is sensitive in one object.

use std::collections::HashSet;

use serde_json::Value;

use super::known::Known;
use super::places::{Painter, Place, Places};
use super::repeats::add_repeats;
use super::text::{Part, merged, replaced};
use super::{MASK, Reason, Redactor};
use crate::path::{Path, Segment};

pub(crate) struct Sensitive<'a> {
    redactor: &'a Redactor,
    pub(super) places: Places,
    /// The object's secrets that the redactor has not learnt.
    own: Known,
}

impl<'a> Sensitive<'a> {
    /// `places` is what a search of the object has found.
    pub(super) fn new(redactor: &'a Redactor, object: &Value, mut places: Places) -> Self {
        let mut own = Known::default();
        places.secrets(&Path::root(), object, &mut |value, is_credential| {
            if !redactor.known.has(value) {
                own.add(value, is_credential);
            }
        });
        if !own.is_empty() {
            own.add_names(object);
        }
        let mut sensitive = Self { redactor, places: Places::default(), own };
        if !sensitive.own.is_empty() || !redactor.known.is_empty() {
            add_repeats(&mut places, object, &|text, with_words| sensitive.repeats(text, with_words));
        }
        places.values.retain(|_, place| !matches!(place, Place::Copy(copy) if copy.1.is_empty()));
        sensitive.places = places;
        sensitive
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether a path of plain keys and positions is at or inside a value that is sensitive, if only in part.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.places.enclosing(path).is_some()
    }

    /// A copy of the object's `value`, which stands at `path`, with every sensitive part masked.
    pub(crate) fn mask(&self, path: &Path, value: &Value) -> Value {
        self.mask_with(path, value, &|secret| self.redactor.stand_in(secret))
    }

    pub(crate) fn mask_with(&self, path: &Path, value: &Value, stand_in: &dyn Fn(&[u8]) -> String) -> Value {
        let mut masked = value.clone();
        let parts_of_key = &|key: &str| merged(self.repeats(key, false));
        self.places.mask(path, &mut masked, &Painter { stand_in, parts_of_key });
        masked
    }

    /// Masks, in another version of the object's `value`, what stands in the place of its secrets.
    ///
    /// A path may match in one version only, and the earlier value of a repeated secret may be in no Secret any more.
    pub(crate) fn mask_counterpart(&self, path: &Path, value: &Value, other: &mut Value) {
        let painter = Painter { stand_in: &|_| MASK.to_owned(), parts_of_key: &|_| Vec::new() };
        for (inner, place) in self.places.below(path) {
            let Some(counterpart) = inner.get_exact_mut(other) else { continue };
            let text = counterpart.as_str();
            match place {
                _ if text.is_some_and(|text| text.starts_with(MASK) && text.ends_with(')')) => {}
                Place::Whole { reason: Reason::Secret | Reason::Path | Reason::Copy, .. } => {
                    place.mask(counterpart, &painter)
                }
                Place::Parts(parts) if parts.iter().all(|part| part.reason == Reason::Repeat) => {
                    let own = inner.get(value).and_then(Value::as_str).unwrap_or_default();
                    if let Some(text) = text.filter(|text| !text.contains(MASK)) {
                        *counterpart =
                            replaced(text, &in_place_of(parts, own, text), painter.stand_in).into();
                    }
                }
                _ => {}
            }
        }
    }

    /// The secrets in the object's `value`, which stands at `path`. Those in base64 are decoded.
    pub(crate) fn secrets(&self, path: &Path, value: &Value) -> HashSet<Vec<u8>> {
        let mut secrets = HashSet::new();
        self.places.secrets(path, value, &mut |secret, _| secrets.extend([secret.to_vec()]));
        secrets
    }

    /// A key or a selector in a path may repeat a secret too.
    pub(crate) fn mask_path(&self, path: &Path) -> Path {
        let mask = |text: &String| replaced(text, &merged(self.repeats(text, false)), &|_| MASK.to_owned());
        let step = |step: &Segment| match step {
            Segment::Key(key) => Segment::Key(mask(key)),
            Segment::Where(tests) => {
                Segment::Where(tests.iter().map(|(key, it)| (key.clone(), mask(it))).collect())
            }
            other => other.clone(),
        };
        path.segments().iter().map(step).collect()
    }

    pub(super) fn repeats(&self, text: &str, with_words: bool) -> Vec<Part> {
        let sources = [&*self.redactor.known, &self.own].into_iter().filter(|known| !known.is_empty());
        sources.flat_map(|known| known.find(text, with_words)).collect()
    }
}

/// What `other` has where `own` has these parts: all between the start and the end that the two texts share.
fn in_place_of(parts: &[Part], own: &str, other: &str) -> Vec<Part> {
    let Some((first, last)) = parts.first().zip(parts.last()) else { return Vec::new() };
    let shared =
        |pairs: &mut dyn Iterator<Item = (u8, u8)>| pairs.take_while(|(own, other)| own == other).count();
    let start = shared(&mut own.bytes().zip(other.bytes()).take(first.range.start));
    let tail = shared(&mut own.bytes().rev().zip(other.bytes().rev()).take(own.len() - last.range.end));
    let range = other.floor_char_boundary(start)..other.ceil_char_boundary(other.len() - tail);
    merged(vec![Part { range, reason: Reason::Repeat }])
}
