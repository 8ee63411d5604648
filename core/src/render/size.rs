//! Roughly how much memory a value takes.

use serde_json::{Map, Value};

/// What a value, or one step of work, counts as.
pub(super) const STEP: usize = 32;

pub(super) struct Size {
    pub(super) bytes: usize,
    pub(super) depth: usize,
}

impl Size {
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Object(map) => Self::of_map(map),
            Value::Array(items) => Self::holding(items.iter().map(|item| (0, item))),
            _ => Self { bytes: STEP + value.as_str().map_or(0, str::len), depth: 0 },
        }
    }

    pub(super) fn of_map(map: &Map<String, Value>) -> Self {
        Self::holding(map.iter().map(|(key, item)| (STEP + key.len(), item)))
    }

    fn holding<'a>(members: impl Iterator<Item = (usize, &'a Value)>) -> Self {
        members.fold(Self { bytes: STEP, depth: 0 }, |size, (key_bytes, member)| {
            let inner = Self::of(member);
            Self { bytes: size.bytes + key_bytes + inner.bytes, depth: size.depth.max(inner.depth + 1) }
        })
    }
}
