//! The step's input, a `GoTemplate`.

use serde_json::{Map, Value};

use crate::object::Read;
use crate::path::Path;
use crate::render::InputError;
use crate::render::builtin::input::{self, Fields, Shape};
use crate::render::go::template::MissingKey;

pub(super) const FIELDS: Fields = &[
    ("source", Shape::Text),
    ("inline", Shape::Fields(&[("template", Shape::Text), ("templates", Shape::List(&Shape::Text))])),
    ("fileSystem", Shape::Fields(&[("dirPath", Shape::Text)])),
    ("environment", Shape::Fields(&[("key", Shape::Text)])),
    ("delims", Shape::Fields(&[("left", Shape::Text), ("right", Shape::Text)])),
    ("options", Shape::List(&Shape::Text)),
    ("ttl", Shape::Text),
];

pub(super) struct Input(input::Input);

impl Input {
    pub(super) fn read(given: Option<&Map<String, Value>>) -> Result<Self, InputError> {
        input::Input::read(given, FIELDS).map(Self)
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(self.0.root().value, |value, key| value.get(key))
    }

    /// An empty text counts as none.
    pub(super) fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn texts(&self, keys: &[&str]) -> impl Iterator<Item = &str> {
        self.get(keys).and_then(Value::as_array).into_iter().flatten().map(|item| item.text())
    }

    /// They count only if both are given. An empty one is the usual one.
    pub(super) fn delimiters(&self) -> (&str, &str) {
        let side = |name| self.get(&["delims", name])?.as_str();
        side("left").zip(side("right")).unwrap_or_default()
    }

    pub(super) fn missing_key(&self) -> Result<MissingKey, InputError> {
        self.texts(&["options"]).enumerate().try_fold(MissingKey::Missing, |_, (at, option)| match option {
            "missingkey=default" | "missingkey=invalid" => Ok(MissingKey::Missing),
            "missingkey=zero" => Ok(MissingKey::Zero),
            "missingkey=error" => Ok(MissingKey::Error),
            _ => Err(InputError::new(
                Path::of_keys(&["options"]).index(at),
                "expected `missingkey=` and then `default`, `invalid`, `zero` or `error`",
            )),
        })
    }
}
