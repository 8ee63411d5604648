//! Reads a value of any shape. What is absent or of another type reads as Go's zero, so no step can fail.

use serde_json::{Map, Value};

/// Reading through a small map is faster than hashing the key.
const SMALL_MAP: usize = 24;

pub(crate) trait Read {
    fn as_value(&self) -> &Value;

    /// What is under keys with dots between them, such as `spec.template`, or else null.
    fn at(&self, keys: &str) -> &Value {
        keys_of(keys).fold(self.as_value(), Read::key)
    }

    /// The entry of one key, which may have dots, or else null.
    fn key(&self, key: &str) -> &Value {
        self.as_value().as_object().and_then(|entries| member(entries, key)).unwrap_or(&Value::Null)
    }

    fn text(&self) -> &str {
        self.as_value().as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_value().as_array().map_or(&[], Vec::as_slice)
    }

    /// The items that are strings.
    fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Value::as_str)
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_value().as_object().into_iter().flatten()
    }

    fn api_version(&self) -> &str {
        self.key("apiVersion").text()
    }

    fn kind(&self) -> &str {
        self.key("kind").text()
    }

    fn group(&self) -> &str {
        group(self.api_version())
    }

    fn group_kind(&self) -> (&str, &str) {
        (self.group(), self.kind())
    }

    #[cfg(feature = "validate")]
    fn name(&self) -> &str {
        self.key("metadata").key("name").text()
    }

    fn namespace(&self) -> &str {
        self.key("metadata").key("namespace").text()
    }

    #[cfg(feature = "cluster")]
    fn is_deleting(&self) -> bool {
        !self.at("metadata.deletionTimestamp").is_null()
    }

    #[cfg(feature = "cluster")]
    fn has_finalizer(&self, name: &str) -> bool {
        self.at("metadata.finalizers").strings().any(|finalizer| finalizer == name)
    }
}

impl Read for Value {
    fn as_value(&self) -> &Value {
        self
    }
}

/// The keys between dots. They are so short that comparing each character beats the search of `split('.')`.
#[inline]
pub(crate) fn keys_of(dotted: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(dotted);
    std::iter::from_fn(move || {
        let text = rest?;
        let (key, after) = text.split_at(text.bytes().position(|byte| byte == b'.').unwrap_or(text.len()));
        rest = after.get(1..);
        Some(key)
    })
}

/// One entry of a map, be it a null.
#[inline]
pub(crate) fn member<'v>(entries: &'v Map<String, Value>, key: &str) -> Option<&'v Value> {
    match entries.len() <= SMALL_MAP {
        true => entries.iter().find(|(known, _)| *known == key).map(|(_, value)| value),
        false => entries.get(key),
    }
}

/// The version of an `apiVersion`, without its group.
#[cfg(feature = "validate")]
pub(crate) fn version(api_version: &str) -> &str {
    api_version.rsplit('/').next().unwrap_or_default()
}

/// The group of an `apiVersion`, which is empty for `v1`.
pub(crate) fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
