//! Finds the credentials in any object, by the names of its fields and by their text.

use serde_json::{Map, Value};

use super::Reason;
use super::literal::secret_part;
use super::names::{
    Hint, LABELS, hint, hint_for_key_in, hint_for_members, is_about_a_secret, is_description, is_one_of,
    is_value,
};
use super::objects::Search;
use super::places::Place;
use super::text::{Part, credentials};
use crate::object::Read;
use crate::path::Trail;

/// A schema only describes credentials.
pub(super) const SCHEMA: &str = "openAPIV3Schema";
/// Under a secret name, these hold the secret itself, and the others refer to one.
const VALUE_FIELDS: &str = "inline literal plain plainText raw value";

/// What the name of a map says about its fields.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    Other,
    /// One secret, as in `password: {value: abc}`.
    Single(Hint),
    /// Many, as in `passwords: {alice: abc}`.
    Many(Hint),
    /// The values of a Secret that a chart or an operator will make.
    Data,
}

pub(super) fn search_fields(search: &mut Search, at: Trail, object: &Value) {
    match object {
        Value::Object(fields) => search.fields(at, fields, Holder::Other),
        other => search.value(at, other, None, Holder::Other),
    }
}

impl Search<'_> {
    fn fields(&mut self, at: Trail, fields: &Map<String, Value>, holder: Holder) {
        for (key, field) in fields {
            let inner = Trail::Key(&at, key);
            match field {
                Value::Null | Value::Bool(_) => {}
                _ if key == SCHEMA || key == "managedFields" => {}
                Value::String(image) if key == "image" && !image.contains("://") => {}
                // YAML reads `value: {abc}` as a key with no value.
                Value::Object(keys) if key == "value" && keys.values().all(Value::is_null) => {
                    if hint_for(key, fields, holder, &at).is_some() {
                        self.places.add(inner.path(), field, Reason::Name.into());
                    }
                }
                Value::Object(_) => self.value(inner, field, None, holder_named(key, holder, at.key())),
                Value::Array(_) => {
                    self.value(
                        inner,
                        field,
                        hint_for(key, fields, holder, &at),
                        holder_named(key, holder, at.key()),
                    );
                }
                _ => self.scalar(inner, field, hint_for(key, fields, holder, &at)),
            }
        }
    }

    /// `hint` is for a scalar or a list of them, and `holder` for a map or a list of those.
    fn value(&mut self, at: Trail, value: &Value, hint: Option<Hint>, holder: Holder) {
        match value {
            // As in an OpenShift Template or a Crossplane Object.
            Value::Object(fields) if is_whole_secret(fields) => self.object(at, value, None),
            Value::Object(fields) => self.fields(at, fields, holder),
            Value::Array(items) => {
                let mut of_flag = None;
                for (index, item) in items.iter().enumerate() {
                    let (inner, text) = (Trail::Index(&at, index), item.text());
                    match text.split_once('=').filter(|_| holder == Holder::Data) {
                        Some((key, _)) => self.add_text(inner, item, key.len() + 1, Hint::Sure),
                        None => {
                            let of_flag = of_flag.filter(|_| !is_flag(text));
                            self.value(inner, item, of_flag.or(hint), holder.of_item());
                        }
                    }
                    of_flag =
                        (is_flag(text) && !text.contains(['=', ' '])).then(|| self::hint(text)).flatten();
                }
            }
            scalar => self.scalar(at, scalar, hint),
        }
    }

    fn scalar(&mut self, at: Trail, value: &Value, hint: Option<Hint>) {
        match (value, hint) {
            (Value::String(_), Some(hint)) => self.add_text(at, value, 0, hint),
            (Value::String(text), None) => self.add_parts(at, value, credentials(text)),
            (Value::Number(number), Some(Hint::Sure))
                if secret_part(&number.to_string(), Hint::Sure).is_some() =>
            {
                self.places.add(at.path(), value, Reason::Name.into());
            }
            _ => {}
        }
    }

    /// The name is that of the text from `start` on.
    fn add_text(&mut self, at: Trail, value: &Value, start: usize, hint: Hint) {
        let text = value.text();
        let part = secret_part(&text[start..], hint).map(|part| start + part.start..start + part.end);
        let parts = part.map(|range| vec![Part { range, reason: Reason::Name }]);
        self.add_parts(at, value, parts.unwrap_or_else(|| credentials(text)));
    }

    fn add_parts(&mut self, at: Trail, value: &Value, parts: Vec<Part>) {
        let length = value.text().trim().len();
        match parts.as_slice() {
            [] => {}
            [only] if only.range.len() >= length => self.places.add(at.path(), value, only.reason.into()),
            _ => self.places.add(at.path(), value, Place::Parts(parts)),
        }
    }
}

impl Holder {
    /// Of `secrets: [{name: a, value: b}]`, each item is one secret.
    fn of_item(self) -> Self {
        match self {
            Self::Many(hint) => Self::Single(hint),
            Self::Data => Self::Other,
            other => other,
        }
    }
}

/// `outer` is the map that has this key, and `outer_key` the name of that.
fn holder_named(key: &str, outer: Holder, outer_key: &str) -> Holder {
    let is_of_secret = || is_about_a_secret(outer_key) || hint_for_members(outer_key).is_some();
    if outer == Holder::Data || key == "stringData" || (matches!(key, "data" | "literals") && is_of_secret())
    {
        return Holder::Data;
    }
    hint_for_members(key).map(Holder::Many).or_else(|| hint(key).map(Holder::Single)).unwrap_or(Holder::Other)
}

fn hint_for(key: &str, fields: &Map<String, Value>, holder: Holder, at: &Trail) -> Option<Hint> {
    let has = |sibling| fields.contains_key(sibling);
    let own = match key {
        _ if is_value(key) => LABELS.into_iter().find_map(|it| hint(fields.get(it)?.as_str()?)),
        "key" => hint_for_key_in(at.key())
            .map(|hint| if has("name") || has("secret") { Hint::Faint } else { hint }),
        "secret" if has("key") || is_one_of(at.key(), "ingress ssl tls") => Some(Hint::Faint),
        // The name of a key in a Secret.
        "secretKey" if has("remoteRef") || has("secretName") || at.key().ends_with("Ref") => {
            Some(Hint::Faint)
        }
        _ => hint(key),
    };
    match holder {
        Holder::Data => Some(Hint::Sure),
        Holder::Single(hint) | Holder::Many(hint) if is_one_of(key, VALUE_FIELDS) => own.or(Some(hint)),
        Holder::Many(hint) if !is_description(key) => own.or(Some(hint)),
        _ => own,
    }
}

fn is_whole_secret(fields: &Map<String, Value>) -> bool {
    fields.get("kind").is_some_and(|kind| kind == "Secret")
        && (fields.contains_key("data") || fields.contains_key("stringData"))
}

/// A password may start with one dash.
fn is_flag(text: &str) -> bool {
    let name = text.split('=').next().unwrap_or_default();
    text.starts_with("--")
        || name
            .strip_prefix('-')
            .is_some_and(|name| name.bytes().all(|it| it.is_ascii_alphabetic() || b"-_.".contains(&it)))
}
