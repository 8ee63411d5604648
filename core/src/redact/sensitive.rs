//! Finds the sensitive places of an object, and masks them.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use super::Redactor;
use crate::manifest::is_list;
use crate::path::{Path, Segment};

/// Annotations in which tools keep a JSON copy of the object.
const COPY_ANNOTATIONS: [&str; 2] =
    ["kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original"];

/// Fields of a Secret that are not secret. Any other may be `data` misspelt, or a value indented too little.
const PUBLIC_SECRET_FIELDS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];

/// A copy may hold a copy in turn; further in, it is masked whole.
const MOST_NESTED_COPIES: usize = 3;

#[derive(Clone)]
enum Place {
    Plain,
    /// Stands for the bytes that it decodes to.
    Base64,
    /// The JSON text of an object of this kind, with sensitive places of its own.
    Copy {
        kind: Option<String>,
    },
}

/// The sensitive places of one object.
pub(crate) struct Sensitive<'a> {
    redactor: &'a Redactor,
    places: BTreeMap<Path, Place>,
    nested_copies: usize,
}

impl<'a> Sensitive<'a> {
    pub(super) fn find(redactor: &'a Redactor, object: &Value) -> Self {
        Self::find_nested(redactor, object, None, 0)
    }

    fn find_nested(redactor: &'a Redactor, object: &Value, kind: Option<&str>, nested_copies: usize) -> Self {
        let mut sensitive = Self { redactor, places: BTreeMap::new(), nested_copies };
        sensitive.search(&Path::root(), object, kind);
        sensitive
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether a path of plain keys and positions is at or inside a sensitive value.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.enclosing(path).is_some()
    }

    /// A copy of `value`, which stands at `path`, with every sensitive part masked.
    pub(crate) fn mask(&self, path: &Path, value: &Value) -> Value {
        let mut masked = value.clone();
        if let Some(place) = self.enclosing(path) {
            self.mask_place(&mut masked, place);
            return masked;
        }
        let mut last_masked: Option<&Path> = None;
        for (inner, place) in self.places.range(path..).take_while(|(inner, _)| inner.starts_with(path)) {
            // Hashing a hash would hide that two values are equal.
            if last_masked.is_some_and(|outer| inner.starts_with(outer)) {
                continue;
            }
            let relative: Path = inner.segments().iter().skip(path.segments().len()).cloned().collect();
            if let Some(part) = relative.get_exact_mut(&mut masked) {
                self.mask_place(part, place);
            }
            last_masked = Some(inner);
        }
        masked
    }

    /// The bytes of every sensitive value of `object`; of a base64 one, also what it decodes to.
    pub(crate) fn secrets(&self, object: &Value) -> Vec<Vec<u8>> {
        let mut secrets = Vec::new();
        for (value, place) in self.places.iter().filter_map(|(path, place)| Some((path.get(object)?, place)))
        {
            if let Some((copy, sensitive)) = self.open_copy(value, place) {
                secrets.extend(sensitive.secrets(&copy));
                continue;
            }
            collect_bytes(value, place, false, &mut secrets);
        }
        secrets
    }

    fn enclosing(&self, path: &Path) -> Option<&Place> {
        let mut prefix = path.clone();
        loop {
            if let Some(place) = self.places.get(&prefix) {
                return Some(place);
            }
            prefix.pop()?;
        }
    }

    /// `implied_kind` is the kind that a surrounding typed List or object gives to one that names none.
    fn search(&mut self, at: &Path, object: &Value, implied_kind: Option<&str>) {
        let kind = object["kind"].as_str().filter(|kind| !kind.is_empty()).or(implied_kind);
        if let Value::Array(items) = object {
            return items
                .iter()
                .enumerate()
                .for_each(|(index, item)| self.search(&at.index(index), item, kind));
        }
        if is_list(object) {
            let item_kind = kind.and_then(|kind| kind.strip_suffix("List")).filter(|kind| !kind.is_empty());
            self.search(&at.key("items"), &object["items"], item_kind);
        } else if is_secret(kind, object) {
            self.add_secret_fields(at, object);
        } else {
            self.search_embedded(&mut at.clone(), object);
        }
        for path in self.redactor.rules.iter().filter_map(|rule| rule.path_for_kind(kind)) {
            for found in path.select(object) {
                let is_base64 = matches!(found.segments().first(), Some(Segment::Key(field)) if field == "binaryData" || (field == "data" && is_secret(kind, object)));
                self.places.entry(at.join(&found)).or_insert(if is_base64 {
                    Place::Base64
                } else {
                    Place::Plain
                });
            }
        }
        self.add_copies(at, object, kind);
    }

    /// Whole Secrets inside other objects, as in an OpenShift Template or a Crossplane Object.
    fn search_embedded(&mut self, at: &mut Path, value: &Value) {
        let mut visit = |step: &dyn Fn() -> Segment, child: &Value| {
            if !child.is_object() && !child.is_array() {
                return;
            }
            at.push(step());
            if child["kind"] == "Secret" && (child.get("data").is_some() || child.get("stringData").is_some())
            {
                self.add_secret_fields(at, child);
                self.add_copies(at, child, Some("Secret"));
            } else {
                self.search_embedded(at, child);
            }
            at.pop();
        };
        match value {
            Value::Object(map) => {
                map.iter().for_each(|(key, child)| visit(&|| Segment::Key(key.clone()), child))
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(index, item)| visit(&|| Segment::Index(index), item))
            }
            _ => {}
        }
    }

    fn add_secret_fields(&mut self, at: &Path, secret: &Value) {
        for field in secret.as_object().into_iter().flat_map(|fields| fields.keys()) {
            if !PUBLIC_SECRET_FIELDS.contains(&field.as_str()) {
                self.places.insert(at.key(field), if field == "data" { Place::Base64 } else { Place::Plain });
            }
        }
        // Indented too much, the values end up under `metadata`.
        for field in
            ["data", "stringData"].into_iter().filter(|field| secret["metadata"].get(field).is_some())
        {
            self.places.insert(at.key("metadata").key(field), Place::Plain);
        }
    }

    fn add_copies(&mut self, at: &Path, object: &Value, kind: Option<&str>) {
        for name in COPY_ANNOTATIONS {
            let Some(text) = object["metadata"]["annotations"].get(name) else { continue };
            let place = Place::Copy { kind: kind.map(str::to_owned) };
            let is_sensitive = match self.open_copy(text, &place) {
                Some((_, inside)) => !inside.is_empty(),
                None => {
                    is_secret(kind, object)
                        || self.redactor.rules.iter().any(|rule| rule.path_for_kind(kind).is_some())
                }
            };
            if is_sensitive {
                self.places
                    .entry(at.join(&Path::of_keys(&["metadata", "annotations", name])))
                    .or_insert(place);
            }
        }
    }

    fn open_copy(&self, text: &Value, place: &Place) -> Option<(Value, Sensitive<'a>)> {
        let Place::Copy { kind } = place else { return None };
        if self.nested_copies >= MOST_NESTED_COPIES {
            return None;
        }
        let copy = serde_json::from_str::<Value>(text.as_str()?).ok().filter(Value::is_object)?;
        let sensitive = Self::find_nested(self.redactor, &copy, kind.as_deref(), self.nested_copies + 1);
        Some((copy, sensitive))
    }

    fn mask_place(&self, value: &mut Value, place: &Place) {
        if let Some((copy, sensitive)) = self.open_copy(value, place) {
            let line_end = if value.as_str().is_some_and(|text| text.ends_with('\n')) { "\n" } else { "" };
            *value = format!("{}{line_end}", sensitive.mask(&Path::root(), &copy)).into();
            return;
        }
        for_each_scalar(value, false, &mut |scalar| {
            *scalar = self.redactor.stand_in(&bytes_of(scalar, place)).into()
        });
    }
}

/// Errs towards masking: a wrong letter case or a missing kind must not expose anything.
fn is_secret(kind: Option<&str>, object: &Value) -> bool {
    match kind {
        Some(kind) => {
            kind.eq_ignore_ascii_case("Secret") && (object.get("spec").is_none() || holds_values(object))
        }
        None => holds_values(object),
    }
}

fn holds_values(object: &Value) -> bool {
    object.get("data").is_some() || object.get("stringData").is_some() || object["apiVersion"] == "v1"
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

fn collect_bytes(value: &Value, place: &Place, is_nested: bool, found: &mut Vec<Vec<u8>>) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|item| collect_bytes(item, place, true, found)),
        Value::Object(map) => {
            let keys_are_secret = has_text_for_keys(map, is_nested);
            for (key, field) in map {
                if keys_are_secret && field.is_null() {
                    found.push(key.as_bytes().to_vec());
                }
                collect_bytes(field, place, true, found);
            }
        }
        scalar => found.extend([bytes_of(scalar, &Place::Plain), bytes_of(scalar, place)]),
    }
}

/// In `password: {hunter2}` and in `{password:hunter2}`, YAML reads the secret as a key with no value.
fn has_text_for_keys(map: &Map<String, Value>, is_nested: bool) -> bool {
    let is_name =
        |key: &str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./$".contains(&byte));
    let is_only_keys = is_nested && map.values().all(Value::is_null);
    map.iter().any(|(key, field)| field.is_null() && (is_only_keys || !is_name(key)))
}

fn bytes_of(scalar: &Value, place: &Place) -> Vec<u8> {
    let text = scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned);
    let decoded =
        matches!(place, Place::Base64).then(|| STANDARD.decode(text.replace(['\n', '\r'], "")).ok());
    decoded.flatten().unwrap_or_else(|| text.into_bytes())
}
