//! The step's input, a `GoTemplate`.

use serde_json::{Map, Value};

use crate::diagnostic::{quote, type_name};
use crate::path::Path;
use crate::render::Fault;
use crate::render::builtin::input::suggestion;
use crate::render::go::template::MissingKey;

pub(super) enum Shape {
    Any,
    Text,
    List(&'static Shape),
    /// With keys of any name.
    Map(&'static Shape),
    /// With these fields and no others.
    Closed(&'static [(&'static str, Shape)]),
    /// With these fields, and others that mean nothing.
    Open(&'static [(&'static str, Shape)]),
}

const INPUT: Shape = Shape::Closed(&[
    ("apiVersion", Shape::Text),
    ("kind", Shape::Text),
    ("metadata", Shape::Map(&Shape::Any)),
    ("source", Shape::Text),
    ("inline", Shape::Closed(&[("template", Shape::Text), ("templates", Shape::List(&Shape::Text))])),
    ("fileSystem", Shape::Closed(&[("dirPath", Shape::Text)])),
    ("environment", Shape::Closed(&[("key", Shape::Text)])),
    ("delims", Shape::Closed(&[("left", Shape::Text), ("right", Shape::Text)])),
    ("options", Shape::List(&Shape::Text)),
    ("ttl", Shape::Text),
]);

impl Shape {
    /// A null has any shape.
    pub(super) fn check(&self, value: &Value, path: &Path) -> Result<(), Fault> {
        let expected = match (self, value) {
            (Self::Any, _) | (_, Value::Null) | (Self::Text, Value::String(_)) => return Ok(()),
            (Self::List(shape), Value::Array(items)) => {
                return items
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, item)| shape.check(item, &path.index(at)));
            }
            (Self::Map(shape), Value::Object(fields)) => {
                return fields.iter().try_for_each(|(key, item)| shape.check(item, &path.key(key)));
            }
            (Self::Closed(known) | Self::Open(known), Value::Object(fields)) => {
                return fields.iter().try_for_each(|(key, item)| {
                    match known.iter().find(|field| field.0 == key) {
                        Some((_, shape)) => shape.check(item, &path.key(key)),
                        None if matches!(self, Self::Open(_)) => Ok(()),
                        None => Err(Fault {
                            help: suggestion(key, known.iter().map(|field| field.0)),
                            ..Fault::new(path.key(key), format!("unknown field {}", quote(key)))
                        }),
                    }
                });
            }
            (Self::Text, _) => "a string",
            (Self::List(_), _) => "a list",
            _ => "an object",
        };
        Err(Fault::new(path.clone(), format!("`{path}` must be {expected}, not {}", type_name(value))))
    }
}

pub(super) struct Input(Value);

impl Input {
    pub(super) fn read(input: Option<&Map<String, Value>>) -> Result<Self, Fault> {
        let input = input.cloned().unwrap_or_default().into();
        INPUT.check(&input, &Path::root()).map(|()| Self(input))
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.0, |value, key| value.get(key))
    }

    /// An empty text counts as none.
    pub(super) fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn texts(&self, keys: &[&str]) -> impl Iterator<Item = &str> {
        self.get(keys)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .map(|item| item.as_str().unwrap_or_default())
    }

    /// They count only if both are given. An empty one is the usual one.
    pub(super) fn delimiters(&self) -> (&str, &str) {
        let side = |name| self.get(&["delims", name])?.as_str();
        side("left").zip(side("right")).unwrap_or_default()
    }

    pub(super) fn missing_key(&self) -> Result<MissingKey, Fault> {
        self.texts(&["options"]).enumerate().try_fold(MissingKey::Missing, |_, (at, option)| match option {
            "missingkey=default" | "missingkey=invalid" => Ok(MissingKey::Missing),
            "missingkey=zero" => Ok(MissingKey::Zero),
            "missingkey=error" => Ok(MissingKey::Error),
            _ => Err(Fault::new(
                Path::of_keys(&["options"]).index(at),
                "expected `missingkey=` and then `default`, `invalid`, `zero` or `error`",
            )),
        })
    }
}
