//! A value that stays packed until something needs it as a `Value`.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Packed, Read};

#[derive(Clone)]
pub(crate) enum LazyValue {
    Unpacked(Value),
    Packed(Packed, OnceLock<Box<Value>>),
}

impl LazyValue {
    /// Keeps the `Value` from now on.
    pub(crate) fn get(&self) -> &Value {
        match self {
            Self::Unpacked(value) => value,
            Self::Packed(packed, value) => value.get_or_init(|| Box::new(packed.unpack())),
        }
    }

    /// As [`LazyValue::get`], but a packed value stays small.
    pub(crate) fn peek(&self) -> Cow<'_, Value> {
        self.packed().map_or_else(|| Cow::Borrowed(self.get()), |packed| Cow::Owned(packed.unpack()))
    }

    pub(crate) fn into_value(self) -> Value {
        match self {
            Self::Unpacked(value) => value,
            Self::Packed(packed, value) => value.into_inner().map_or_else(|| packed.unpack(), |value| *value),
        }
    }

    /// `None` once there is a `Value`.
    pub(crate) fn packed(&self) -> Option<&Packed> {
        match self {
            Self::Packed(packed, value) if value.get().is_none() => Some(packed),
            _ => None,
        }
    }

    /// False only if none of its keys and strings has a part that passes the test.
    #[cfg(feature = "validate")]
    pub(crate) fn may_contain(&self, is_in: impl FnOnce(&str) -> bool) -> bool {
        if let Self::Packed(packed, _) = self { is_in(packed.text()) } else { true }
    }

    /// Frees the `Value`.
    pub(crate) fn pack(self) -> Self {
        match self {
            Self::Unpacked(value) => Packed::of(&value).map_or(Self::Unpacked(value), Self::from),
            Self::Packed(packed, _) => packed.into(),
        }
    }

    /// The string under these keys, or else the empty one. It unpacks nothing.
    pub(crate) fn text_at(&self, keys: &[&str]) -> &str {
        match self.packed() {
            Some(packed) => packed.text_at(keys),
            None => keys.iter().fold(self.get(), |value, key| value.key(key)).text(),
        }
    }
}

impl From<Value> for LazyValue {
    fn from(value: Value) -> Self {
        Self::Unpacked(value)
    }
}

impl From<Packed> for LazyValue {
    fn from(packed: Packed) -> Self {
        Self::Packed(packed, OnceLock::new())
    }
}

impl Serialize for LazyValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            // Only the fast reader makes the packed values of an answer, and the small build has no room for more.
            #[cfg(feature = "fast-yaml")]
            Self::Packed(packed, _) => packed.serialize(serializer),
            _ => self.peek().serialize(serializer),
        }
    }
}

impl PartialEq for LazyValue {
    fn eq(&self, other: &Self) -> bool {
        self.peek() == other.peek()
    }
}

impl fmt::Debug for LazyValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.peek().fmt(out)
    }
}
