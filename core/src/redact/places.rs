//! The sensitive places of one object, and how they are masked.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::Reason;
use super::names::{Hint, hint};
use super::text::{Part, replaced};
use crate::gostd::base64::bytes;
use crate::object::Read;
use crate::path::{Path, PathRule, Segment};

#[derive(Clone)]
pub(super) enum Place {
    /// Every value at or below it. One in base64 stands for the bytes that it decodes to.
    Whole { reason: Reason, is_base64: bool },
    /// Some of a string.
    Parts(Vec<Part>),
    /// The JSON text of an object, with places of its own.
    Copy(Box<(Value, Places)>),
}

impl From<Reason> for Place {
    fn from(reason: Reason) -> Self {
        Self::Whole { reason, is_base64: false }
    }
}

#[derive(Clone, Default)]
pub(super) struct Places {
    pub(super) values: BTreeMap<Path, Place>,
    /// The maps in whose keys a secret stands.
    pub(super) keys: BTreeSet<Path>,
    /// What the caller has asked to see.
    pub(super) visible: Vec<Path>,
    /// The caller's rules that have matched something.
    pub(super) matched: Vec<PathRule>,
}

/// Writes the stand-ins.
pub(super) struct Painter<'a> {
    pub(super) stand_in: &'a dyn Fn(&[u8]) -> String,
    pub(super) parts_of_key: &'a dyn Fn(&str) -> Vec<Part>,
}

/// Is given each secret, and whether its name says that it is a credential.
pub(super) type Collector<'a> = dyn FnMut(&[u8], bool) + 'a;

impl Places {
    pub(super) fn is_empty(&self) -> bool {
        let is_idle = |place: &Place| matches!(place, Place::Copy(copy) if copy.1.is_empty());
        self.keys.is_empty() && self.values.values().all(is_idle)
    }

    pub(super) fn enclosing(&self, path: &Path) -> Option<&Place> {
        let mut prefix = path.clone();
        loop {
            if let Some(place) = self.values.get(&prefix) {
                return Some(place);
            }
            prefix.pop()?;
        }
    }

    /// Adds a place, except for what is to stay visible.
    pub(super) fn add(&mut self, path: Path, value: &Value, place: Place) {
        if !self.is_visible(&path) {
            self.insist(path, value, place);
        }
    }

    /// Adds a place even inside one that is to stay visible.
    pub(super) fn insist(&mut self, path: Path, value: &Value, place: Place) {
        let has_exception = self.visible.iter().any(|inner| *inner != path && inner.starts_with(&path));
        match value {
            _ if self.enclosing(&path).is_some() => {}
            Value::Array(items) if has_exception => {
                (0..).zip(items).for_each(|(index, item)| self.add(path.index(index), item, place.clone()));
            }
            Value::Object(fields) if has_exception => {
                fields.iter().for_each(|(key, field)| self.add(path.key(key), field, place.clone()));
            }
            _ => drop(self.values.insert(path, place)),
        }
    }

    pub(super) fn is_visible(&self, path: &Path) -> bool {
        self.visible.iter().any(|outer| path.starts_with(outer))
    }

    /// The outermost places at or below `path`, with their paths from there. Inside a whole one, just that.
    pub(super) fn below(&self, path: &Path) -> Vec<(Path, &Place)> {
        if let Some(place) = self.enclosing(path) {
            return vec![(Path::root(), place)];
        }
        let mut inner: Vec<_> =
            self.values.range(path..).take_while(|(it, _)| it.starts_with(path)).collect();
        inner.dedup_by(|(inner, _), (outer, _)| inner.starts_with(outer));
        inner.into_iter().map(|(inner, place)| (relative(inner, path), place)).collect()
    }

    /// Masks the object's own `value`, which stands at `path`.
    pub(super) fn mask(&self, path: &Path, value: &mut Value, painter: &Painter) {
        for (inner, place) in self.below(path) {
            inner.get_exact_mut(value).into_iter().for_each(|part| place.mask(part, painter));
        }
        for map in self.keys.iter().rev().filter(|map| map.starts_with(path)) {
            if let Some(Value::Object(fields)) = relative(map, path).get_exact_mut(value) {
                mask_keys(fields, painter);
            }
        }
    }

    /// Collects the secrets in the object's own `value`, which stands at `path`.
    pub(super) fn secrets(&self, path: &Path, value: &Value, collect: &mut Collector) {
        for (inner, place) in self.below(path) {
            let Some(part) = inner.get(value) else { continue };
            match place {
                Place::Whole { reason: Reason::Copy, .. } => {}
                Place::Whole { reason, is_base64 } => {
                    let is_credential = !matches!(reason, Reason::Secret | Reason::Path);
                    let is_named =
                        matches!(inner.segments().last(), Some(Segment::Key(key)) if is_named(key));
                    each_secret(part, *is_base64, false, is_credential || is_named, collect);
                }
                Place::Parts(parts) => {
                    let text = part.text().as_bytes();
                    for Part { range, reason } in parts {
                        collect(text.get(range.clone()).unwrap_or_default(), *reason != Reason::Secret);
                    }
                }
                Place::Copy(copy) => copy.1.secrets(&Path::root(), &copy.0, collect),
            }
        }
    }
}

impl Place {
    pub(super) fn mask(&self, value: &mut Value, painter: &Painter) {
        match self {
            Self::Whole { reason, is_base64 } => {
                for_each_scalar(value, *reason == Reason::Name, &mut |scalar| {
                    *scalar = (painter.stand_in)(&bytes_of(scalar, *is_base64)).into();
                })
            }
            Self::Parts(parts) => {
                *value = replaced(value.text(), parts, painter.stand_in).into();
            }
            Self::Copy(copy) if copy.1.is_empty() => {}
            Self::Copy(copy) => {
                let (mut object, places) = (copy.0.clone(), &copy.1);
                places.mask(&Path::root(), &mut object, painter);
                let line_end =
                    if value.as_str().is_some_and(|text| text.ends_with('\n')) { "\n" } else { "" };
                *value = format!("{object}{line_end}").into();
            }
        }
    }
}

fn relative(inner: &Path, outer: &Path) -> Path {
    inner.segments().iter().skip(outer.segments().len()).cloned().collect()
}

fn is_named(key: &str) -> bool {
    hint(key) == Some(Hint::Sure)
}

/// Keys that have become equal are numbered, so that no entry is lost.
fn mask_keys(fields: &mut Map<String, Value>, painter: &Painter) {
    for (key, field) in std::mem::take(fields) {
        let mut shown = replaced(&key, &(painter.parts_of_key)(&key), painter.stand_in);
        if fields.contains_key(&shown) {
            shown = format!("{shown} ({})", fields.len() + 1);
        }
        fields.insert(shown, field);
    }
}

/// Keys and nulls stay, so that the shape can still be read. A map with text for keys counts as a scalar.
fn for_each_scalar(value: &mut Value, is_nested: bool, act: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_scalar(item, true, act)),
        Value::Object(map) if !has_text_for_keys(map, is_nested) => {
            map.values_mut().for_each(|field| for_each_scalar(field, true, act))
        }
        scalar => act(scalar),
    }
}

fn each_secret(
    value: &Value,
    is_base64: bool,
    is_nested: bool,
    is_credential: bool,
    collect: &mut Collector,
) {
    match value {
        Value::Null => {}
        Value::Array(items) => {
            items.iter().for_each(|it| each_secret(it, is_base64, true, is_credential, collect))
        }
        Value::Object(map) => {
            let keys_are_secret = has_text_for_keys(map, is_nested);
            for (key, field) in map {
                if keys_are_secret && field.is_null() {
                    collect(key.as_bytes(), is_credential);
                }
                each_secret(field, is_base64, true, is_credential || is_named(key), collect);
            }
        }
        scalar => collect(&bytes_of(scalar, is_base64), is_credential),
    }
}

/// In `password: {hunter2}` and in `{password:hunter2}`, YAML reads the secret as a key with no value.
fn has_text_for_keys(map: &Map<String, Value>, is_nested: bool) -> bool {
    let is_name =
        |key: &str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./$".contains(&byte));
    let is_only_keys = is_nested && map.values().all(Value::is_null);
    map.iter().any(|(key, field)| field.is_null() && (is_only_keys || !is_name(key)))
}

fn bytes_of(scalar: &Value, is_base64: bool) -> Vec<u8> {
    let decoded = (is_base64 && scalar.is_string()).then(|| bytes(scalar)).flatten();
    decoded.unwrap_or_else(|| scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned).into_bytes())
}
