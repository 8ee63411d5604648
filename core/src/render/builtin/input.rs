//! Reads a step's input as strictly as the Go functions do, and knows where each value is.

use serde_json::{Map, Value};

use crate::diagnostic::suggest::{did_you_mean, nearest};
use crate::diagnostic::{Code, quote, type_name};
use crate::object::Read;
use crate::path::Path;
use crate::render::InputError;

/// What a value must be, unless it is null.
pub(super) enum Shape {
    Any,
    /// No release has this field. It is refused later, with advice.
    Absent,
    Flag,
    Text,
    Whole,
    Count,
    List(&'static Shape),
    /// With keys of the user's choice.
    Map(&'static Shape),
    Fields(Fields),
    /// With these fields, and others that mean nothing.
    Open(Fields),
}

/// Their names must match in case too.
pub(super) type Fields = &'static [(&'static str, Shape)];

/// Every input may have them, and none is looked at.
const HEADER: Fields =
    &[("apiVersion", Shape::Text), ("kind", Shape::Text), ("metadata", Shape::Map(&Shape::Any))];

/// A step's input, whose fields are all known and of the right types.
pub(super) struct Input(Value);

impl Input {
    pub(super) fn read(input: Option<&Map<String, Value>>, fields: Fields) -> Result<Self, InputError> {
        let input = Self(Value::Object(input.cloned().unwrap_or_default()));
        input.root().check_fields(fields, HEADER)?;
        Ok(input)
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { value: &self.0, path: Path::root() }
    }
}

/// The input as a release sees it that was built before Crossplane's SDK refused unknown fields, with a remark on each.
pub(super) fn without_unknown_fields(
    input: Option<&Map<String, Value>>,
    fields: Fields,
    remarks: &mut Vec<InputError>,
) -> Map<String, Value> {
    let mut input = input.cloned().unwrap_or_default();
    drop_unknown(&mut input, &[fields, HEADER], &Path::root(), remarks);
    input
}

fn drop_unknown(map: &mut Map<String, Value>, tables: &[Fields], at: &Path, remarks: &mut Vec<InputError>) {
    let known = || tables.iter().copied().flatten();
    map.retain(|key, value| {
        let shape = known()
            .find(|(name, _)| name == key)
            .map(|(_, shape)| shape)
            .filter(|it| !matches!(it, Shape::Absent));
        match shape {
            Some(shape) => drop_unknown_within(value, shape, &at.key(key), remarks),
            None => remarks.push(InputError {
                code: Code::UnknownField,
                help: suggestion(key, known().map(|(name, _)| *name).filter(|name| name != key)),
                ..InputError::new(
                    at.key(key),
                    format!(
                        "unknown field {}, which this release of the function ignores and later ones refuse",
                        quote(key)
                    ),
                )
            }),
        }
        shape.is_some()
    });
}

fn drop_unknown_within(value: &mut Value, shape: &Shape, at: &Path, remarks: &mut Vec<InputError>) {
    match (shape, value) {
        (Shape::Fields(fields), Value::Object(map)) => drop_unknown(map, &[fields], at, remarks),
        (Shape::List(shape), Value::Array(items)) => {
            (0..)
                .zip(items)
                .for_each(|(index, item)| drop_unknown_within(item, shape, &at.index(index), remarks));
        }
        _ => {}
    }
}

/// A remark on a resource that takes the place of an earlier one of its step.
pub(super) fn repeated_name(name: &str, at: Path) -> InputError {
    let message = format!("an earlier resource of this step is also named {}, and is lost", quote(name));
    InputError {
        code: Code::DuplicateObject,
        help: Some("give each its own name".into()),
        ..InputError::new(at, message)
    }
}

/// A place in an input. What is not there is null.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub(super) value: &'a Value,
    pub(super) path: Path,
}

impl<'a> Node<'a> {
    pub(super) fn get(&self, key: &str) -> Self {
        Self { value: self.value.get(key).unwrap_or(&Value::Null), path: self.path.key(key) }
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Self> + use<'a> {
        let path = self.path.clone();
        let items = self.value.items().iter().enumerate();
        items.map(move |(index, value)| Self { value, path: path.index(index) })
    }

    pub(super) fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    pub(super) fn is_true(&self) -> bool {
        self.value == true
    }

    /// Empty if it is not set.
    pub(super) fn text(&self) -> &'a str {
        self.value.text()
    }

    pub(super) fn text_or(&self, default: &'a str) -> &'a str {
        if self.text().is_empty() { default } else { self.text() }
    }

    pub(super) fn whole(&self) -> i64 {
        self.value.as_i64().unwrap_or_default()
    }

    pub(super) fn need(&self, key: &str) -> Result<Self, InputError> {
        Some(self.get(key)).filter(Self::is_set).ok_or_else(|| self.fault(format!("`{key}` is required")))
    }

    /// As [`Node::need`], for what must not be empty either.
    pub(super) fn need_filled(&self, key: &str) -> Result<Self, InputError> {
        let field = self.need(key)?;
        match crate::object::is_zero(field.value) {
            true => Err(field.fault(format!("`{key}` must not be empty"))),
            false => Ok(field),
        }
    }

    /// What a table has for the word that is here.
    pub(super) fn choice<T: Copy>(&self, default: &'a str, table: &[(&str, T)]) -> Result<T, InputError> {
        let word = self.text_or(default);
        let found = table.iter().find(|(known, _)| *known == word).map(|(_, meaning)| *meaning);
        found.ok_or_else(|| self.none_of(&table.iter().map(|(known, _)| *known).collect::<Vec<_>>()))
    }

    pub(super) fn none_of(&self, words: &[&str]) -> InputError {
        let listed = words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(", ");
        let message = format!("expected one of {listed}, found {}", quote(self.text()));
        InputError { help: suggestion(self.text(), words.iter().copied()), ..self.fault(message) }
    }

    pub(super) fn fault(&self, message: impl Into<String>) -> InputError {
        InputError::new(self.path.clone(), message)
    }

    pub(super) fn check(&self, shape: &Shape) -> Result<(), InputError> {
        let expected = match (shape, self.value) {
            (Shape::Any | Shape::Absent, _) | (_, Value::Null) => return Ok(()),
            (Shape::Flag, Value::Bool(_)) | (Shape::Text, Value::String(_)) => return Ok(()),
            (Shape::Whole, value) if value.is_i64() => return Ok(()),
            (Shape::Count, value) if value.is_u64() => return Ok(()),
            (Shape::List(shape), Value::Array(_)) => return self.items().try_for_each(|it| it.check(shape)),
            (Shape::Map(shape), Value::Object(map)) => {
                return map.keys().try_for_each(|key| self.get(key).check(shape));
            }
            (Shape::Fields(fields), Value::Object(_)) => return self.check_fields(fields, &[]),
            (Shape::Open(fields), Value::Object(_)) => {
                return fields.iter().try_for_each(|(key, shape)| self.get(key).check(shape));
            }
            (Shape::Flag, _) => "a boolean",
            (Shape::Text, _) => "a string",
            (Shape::Whole, _) => "a whole number",
            (Shape::Count, _) => "a whole number from 0 up",
            (Shape::List(_), _) => "a list",
            (Shape::Map(_) | Shape::Fields(_) | Shape::Open(_), _) => "a map",
        };
        let found = match (shape, self.value) {
            (Shape::Whole | Shape::Count, Value::Number(_)) => "another number",
            (_, value) => type_name(value),
        };
        Err(self.fault(format!("expected {expected}, found {found}")))
    }

    fn check_fields(&self, fields: Fields, more: Fields) -> Result<(), InputError> {
        let known = || fields.iter().chain(more);
        for key in self.value.as_object().into_iter().flat_map(Map::keys) {
            let field = self.get(key);
            let Some((_, shape)) = known().find(|(name, _)| name == key) else {
                let help = suggestion(key, known().map(|(name, _)| *name));
                return Err(InputError { help, ..field.fault(format!("unknown field {}", quote(key))) });
            };
            field.check(shape)?;
        }
        Ok(())
    }
}

pub(super) fn suggestion<'k>(written: &str, known: impl Iterator<Item = &'k str>) -> Option<String> {
    nearest(written, known).map(did_you_mean)
}
