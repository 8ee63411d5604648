//! The fields that a path stands for when it is set. Unlike those of a query, they need not exist yet.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Error, quote, suggest, type_name};
use crate::path::{Path, Segment};
use crate::schema::{Node, Shape};

/// With no schema, `labels.app.kubernetes.io/name` is still one key.
const MAPS_OF_STRINGS: [&str; 4] = ["annotations", "labels", "matchLabels", "nodeSelector"];
const MOST_STEPS: usize = 100;

#[derive(Clone)]
pub(super) struct Target<'a> {
    /// Of plain keys and positions.
    pub(super) path: Path,
    pub(super) old: Option<&'a Value>,
    pub(super) schema: Option<&'a Node>,
    /// A warning, if the schema rules the path out.
    pub(super) unknown_field: Option<Diagnostic>,
}

pub(super) fn find<'a>(
    path: &Path,
    object: &'a Value,
    schema: Option<&'a Node>,
) -> Result<Vec<Target<'a>>, Error> {
    if path.is_root() || path.segments().len() > MOST_STEPS {
        return Err(Error::new(Code::EditRefused, format!("the path must have 1 to {MOST_STEPS} steps")));
    }
    let is_exact = path.segments().iter().all(|it| matches!(it, Segment::Key(_) | Segment::Index(_)));
    let written = path.select(object).into_iter().next().filter(|_| is_exact);
    Target { path: Path::root(), old: Some(object), schema, unknown_field: None }
        .follow(written.as_ref().unwrap_or(path).segments())
}

/// The value at a target's path, with all that leads there made.
pub(super) fn make<'v>(path: &Path, object: &'v mut Value) -> &'v mut Value {
    path.segments().iter().fold(object, |value, segment| match segment {
        Segment::Index(index) => {
            let mut items = value.as_array_mut().map(std::mem::take).unwrap_or_default();
            items.resize(items.len().max(index + 1), Value::Null);
            *value = items.into();
            &mut value[*index]
        }
        Segment::Key(key) if value.is_object() || value.is_null() => &mut value[key],
        _ => value,
    })
}

impl<'a> Target<'a> {
    fn follow(self, steps: &[Segment]) -> Result<Vec<Self>, Error> {
        let Some((step, rest)) = steps.split_first() else { return Ok(vec![self]) };
        let here = self.old.unwrap_or(&Value::Null);
        let length = here.as_array().map_or(0, Vec::len);
        let refuse = |message: String| {
            Error::from(Diagnostic::error(Code::EditRefused, message).with_path(self.path.clone()))
        };
        let position = match step {
            Segment::Index(index) => Some(*index),
            Segment::Key(digits) if here.is_array() => digits.parse().ok(),
            _ => None,
        };
        match (step, position, here) {
            (_, Some(index), Value::Array(_) | Value::Null) if index <= length => {
                self.item(index).follow(rest)
            }
            (_, Some(_), Value::Array(_) | Value::Null) => {
                Err(refuse(format!("the list has {length} items, so the next index is `[{length}]`")))
            }
            (Segment::Key(key), None, Value::Object(_) | Value::Null) => match self.dotted_key(steps) {
                Some(key) => self.field(&key).follow(&[]),
                None => self.field(key).follow(rest),
            },
            (Segment::Key(_) | Segment::Index(_), ..) => {
                let wanted = if position.is_some() { "a list" } else { "a map" };
                Err(refuse(format!("the path needs {wanted} here, but the value is {}", type_name(here))))
            }
            _ => {
                let pattern = Path::root().with(step.clone());
                let mut found = Vec::new();
                for matched in pattern.select(here) {
                    found.extend(self.clone().follow(&[matched.segments(), rest].concat())?);
                }
                let none = || refuse(format!("nothing here matches {}", quote(&pattern.to_string())));
                let help =
                    format!("to add an item to a list, set its next index, `[{length}]`, or use a patch");
                if found.is_empty() { Err(none().with_help(help)) } else { Ok(found) }
            }
        }
    }

    /// In a map of strings, the rest of the path is one key.
    fn dotted_key(&self, steps: &[Segment]) -> Option<String> {
        let is_of_strings = match (self.schema, self.path.segments().last()) {
            (Some(node), _) if node.shape == Shape::Map => node
                .field("")
                .is_some_and(|it| matches!(it.shape, Shape::String | Shape::Bytes | Shape::Quantity)),
            (_, Some(Segment::Key(name))) => MAPS_OF_STRINGS.contains(&name.as_str()),
            _ => false,
        };
        let keys =
            steps.iter().map(|step| if let Segment::Key(key) = step { Some(key.as_str()) } else { None });
        Some(keys.collect::<Option<Vec<_>>>().filter(|_| is_of_strings)?.join("."))
    }

    pub(super) fn item(&self, index: usize) -> Self {
        let (old, schema) = (self.old.and_then(|it| it.get(index)), self.schema.and_then(Node::item));
        Self { path: self.path.index(index), old, schema, unknown_field: self.unknown_field.clone() }
    }

    pub(super) fn field(&self, key: &str) -> Self {
        let (path, schema) = (self.path.key(key), self.schema.and_then(|node| node.field(key)));
        let is_closed =
            |node: &&Node| node.shape != Shape::Any && !node.preserves_unknown_fields && !node.takes_any_key;
        let unknown_field = self.schema.filter(|_| schema.is_none()).filter(is_closed).map(|node| {
            let meant = suggest::nearest(key, node.fields().map(|(name, _)| name));
            let warning = Diagnostic::warning(
                Code::UnknownField,
                format!("the schema has no field {} here", quote(key)),
            );
            Diagnostic { help: meant.map(suggest::did_you_mean), ..warning }.with_path(path.clone())
        });
        Self {
            path,
            old: self.old.and_then(|it| it.get(key)),
            schema,
            unknown_field: self.unknown_field.clone().or(unknown_field),
        }
    }
}
