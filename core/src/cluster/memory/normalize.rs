//! What decoding does to an object: it drops unknown fields, nulls and zeros, and fills in defaults.

use serde_json::{Map, Value};

use super::{defaults, quantity};
use crate::path::{Path, Segment};
use crate::schema::{Node, Shape};

/// Defaults inside defaults can multiply.
const MOST_DEFAULT_BYTES: usize = 3 << 20;

/// Gives the places of the unknown fields, or `None` if the defaults are too large.
pub(super) fn normalize(object: &mut Value, root: Node) -> Option<Vec<Path>> {
    let mut walk = Walk { place: Path::root(), unknown: Vec::new(), room: MOST_DEFAULT_BYTES };
    walk.value(object, root)?;
    Some(walk.unknown)
}

struct Walk {
    place: Path,
    unknown: Vec<Path>,
    room: usize,
}

impl Walk {
    fn value(&mut self, value: &mut Value, node: Node) -> Option<()> {
        match (node.shape(), &mut *value) {
            (Shape::Any, _) if node.is_builtin() => {}
            (Shape::Struct | Shape::Map | Shape::Any, Value::Object(entries)) => {
                self.prune(entries, node);
                self.fill(value, node)?;
                for (key, inner) in value.as_object_mut()? {
                    self.step(Segment::Key(key.clone()), inner, node.field(key))?;
                }
            }
            (Shape::List, Value::Array(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.step(Segment::Index(index), item, node.item())?;
                }
            }
            (Shape::String | Shape::Bytes, Value::Null) if node.is_builtin() => *value = "".into(),
            (Shape::Quantity, given) => {
                quantity::canonical(given).into_iter().for_each(|spelt| *given = spelt.into());
            }
            _ => {}
        }
        Some(())
    }

    fn step(&mut self, step: Segment, value: &mut Value, node: Option<Node>) -> Option<()> {
        self.place.push(step);
        let done = node.map_or(Some(()), |node| self.value(value, node));
        self.place.pop();
        done
    }

    fn prune(&mut self, entries: &mut Map<String, Value>, node: Node) {
        entries.retain(|key, value| match node.field(key) {
            Some(_) if node.is_builtin() && node.shape() == Shape::Map => true,
            Some(field) if value.is_null() => field.is_nullable(),
            Some(field) => field.keeps_zero() || !is_zero_of(field.shape(), value),
            None if node.preserves_unknown_fields() || node.takes_any_key() => true,
            None => {
                self.unknown.push(self.place.key(key));
                false
            }
        });
    }

    fn fill(&mut self, value: &mut Value, node: Node) -> Option<()> {
        let type_name = node.type_name().unwrap_or_default();
        defaults::fill_dependent(type_name, value);
        let entries = value.as_object_mut()?;
        for (name, field) in node.fields() {
            if entries.contains_key(name) {
                continue;
            }
            let stated = || field.default().filter(|it| !node.is_builtin() || is_emitted(field, it)).cloned();
            if let Some(default) = defaults::fixed(type_name, name).or_else(stated) {
                self.room = self.room.checked_sub(default.to_string().len())?;
                entries.insert(name.to_owned(), default);
            }
        }
        Some(())
    }
}

/// The schemas of built-in kinds also state Go's zeros as defaults. Only a struct's shows in a valid object.
fn is_emitted(field: Node, default: &Value) -> bool {
    field.shape() == Shape::Struct || !is_zero_of(field.shape(), default)
}

/// The zero of another type is an error, and has to stay for validation to find.
fn is_zero_of(shape: Shape, value: &Value) -> bool {
    match (shape, value) {
        (Shape::Map, Value::Object(entries)) => entries.is_empty(),
        (Shape::List, Value::Array(items)) => items.is_empty(),
        (Shape::String | Shape::Bytes, Value::String(text)) => text.is_empty(),
        (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Number(_)) => *value == 0,
        (Shape::Boolean, Value::Bool(is_on)) => !is_on,
        _ => false,
    }
}
