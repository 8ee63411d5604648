//! Moves a field that is indented too much or too little.

use serde_json::{Map, Value};

use super::{Subject, UnknownField, edits, has_form_of, read_again, schema_at};
use crate::diagnostic::{Fix, quote};
use crate::path::{Path, Segment};
use crate::schema::Shape;
use crate::yaml::{Intent, Octals};

const MOST_LEVELS: usize = 3;

/// A map whose schema has the field, and to which it could move.
pub(super) struct Destination {
    path: Path,
    pub(super) is_one_level_away: bool,
    /// It has such a field already, and so only casts doubt on the others.
    is_taken: bool,
}

/// The nearest come first. A map that the object lacks counts only if there is no other.
pub(super) fn destinations(subject: &Subject, field: &UnknownField) -> Vec<Destination> {
    let object = subject.manifest.object();
    let struct_at = |path: &Path| schema_at(subject.root, path).filter(|node| node.shape == Shape::Struct);
    let takes_it = |path: &Path| {
        let own = struct_at(path).and_then(|node| node.field(field.key));
        own.zip(field.siblings.get(field.key)).is_some_and(|(node, value)| has_form_of(value, node))
    };
    let inside = |path: &Path| -> Vec<Path> {
        let entries = struct_at(path).and(path.get(object)).and_then(Value::as_object).into_iter().flatten();
        let of_entry = |(key, value): (&String, &Value)| match value {
            Value::Array(items) => (0..items.len()).map(|index| path.key(key).index(index)).collect(),
            _ => vec![path.key(key)],
        };
        entries.flat_map(of_entry).collect()
    };
    let (mut outer, mut inner) = (Some(field.parent.clone()), vec![field.parent.clone()]);
    let mut destinations = Vec::new();
    for level in 1..=MOST_LEVELS {
        outer = outer.and_then(map_around);
        inner = inner.iter().flat_map(inside).collect();
        for path in outer.iter().chain(&inner).filter(|path| takes_it(path)) {
            let is_taken = path.key(field.key).get(object).is_some();
            destinations.extend((level == 1 || !is_taken).then(|| Destination {
                path: path.clone(),
                is_one_level_away: level == 1,
                is_taken,
            }));
        }
    }
    if destinations.is_empty() {
        let absent = field.node.fields().map(|(name, _)| field.parent.key(name)).filter(takes_it);
        destinations.extend(absent.map(|path| Destination {
            path,
            is_one_level_away: false,
            is_taken: false,
        }));
    }
    destinations
}

fn map_around(mut path: Path) -> Option<Path> {
    while let Segment::Index(_) = path.pop()? {}
    Some(path)
}

pub(super) fn fix(subject: &Subject, field: &UnknownField, destinations: &[Destination]) -> Option<Fix> {
    let manifest = subject.manifest;
    let destination = destinations
        .iter()
        .find(|destination| !destination.is_taken)
        .filter(|_| manifest.built().is_none())?;
    let from = field.parent.key(field.key);
    let location = manifest.locate_key(&from)?;
    let written = read_again(&location)?;
    let mut wanted = written.value.clone();
    let object = manifest.prefix().get_exact_mut(&mut wanted)?;
    let value = field.parent.get_exact_mut(object)?.as_object_mut()?.shift_remove(field.key)?;
    if let [.., Segment::Key(name)] = destination.path.segments()
        && destination.path.get(object).is_none_or(Value::is_null)
    {
        let mut owner = destination.path.clone();
        owner.pop();
        owner.get_exact_mut(object)?.as_object_mut()?.insert(name.clone(), Map::new().into());
    }
    let map = destination.path.get_exact_mut(object)?.as_object_mut()?;
    // On its way out, it stays right below the field that it was in.
    let left = match field.parent.segments().strip_prefix(destination.path.segments()) {
        Some([Segment::Key(key), ..]) => map.keys().position(|known| known == key),
        _ => None,
    };
    map.shift_insert(left.map_or(map.len(), |at| at + 1), field.key.to_owned(), value);
    let moved = object.clone();
    let splices =
        written.rewrite(&wanted, Intent::Move(&manifest.prefix().join(&from)), &Octals::default()).ok()?;

    // These edits hold the field's text, so there are none for what is masked in either of its places.
    if let Some(redactor) = subject.validator.masking() {
        let is_masked = |object: &Value, path: &Path| path.get(&redactor.redact(object)) != path.get(object);
        let has_secret = |text: &str| redactor.scrub(text, &[&moved]) != text;
        if moved["kind"] == "Secret" && !destination.path.starts_with(&Path::of_keys(&["metadata"]))
            || is_masked(manifest.object(), &from)
            || is_masked(&moved, &destination.path.key(field.key))
            || splices.iter().any(|splice| has_secret(&splice.text))
        {
            return None;
        }
    }
    let place = if destination.path.is_root() {
        "the top level".to_owned()
    } else {
        quote(&destination.path.to_string())
    };
    let safe = destination.is_one_level_away && destinations.len() == 1 && field.siblings.len() > 1;
    Some(Fix { title: format!("Move to {place}"), safe, edits: edits(&location, splices) })
}
