//! Finds the places where a known secret stands again.

use serde_json::Value;

use super::Reason;
use super::fields::SCHEMA;
use super::places::{Place, Places};
use super::text::{Part, merged};
use crate::path::Trail;

/// Gives the known values in a text; ordinary words only if asked to.
pub(super) type Finder<'a> = dyn Fn(&str, bool) -> Vec<Part> + 'a;

pub(super) fn add_repeats(places: &mut Places, object: &Value, find: &Finder) {
    for place in places.values.values_mut() {
        if let Place::Copy(copy) = place {
            add_repeats(&mut copy.1, &copy.0, find);
        }
    }
    visit(places, Trail::Root, object, true, find);
}

fn visit(places: &mut Places, at: Trail, value: &Value, with_words: bool, find: &Finder) {
    match value {
        Value::String(text) => add(places, at, value, find(text, with_words)),
        Value::Number(number) if !find(&number.to_string(), false).is_empty() => {
            places.add(at.path(), value, Reason::Repeat.into());
        }
        Value::Array(items) => {
            (0..)
                .zip(items)
                .for_each(|(index, item)| visit(places, Trail::Index(&at, index), item, with_words, find));
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                if !find(key, false).is_empty() && !places.is_visible(&at.path().key(key)) {
                    places.keys.insert(at.path());
                }
                visit(places, Trail::Key(&at, key), field, with_words && key != SCHEMA, find);
            }
        }
        _ => {}
    }
}

fn add(places: &mut Places, at: Trail, value: &Value, mut repeats: Vec<Part>) {
    if repeats.is_empty() {
        return;
    }
    let path = at.path();
    match places.values.get_mut(&path) {
        Some(Place::Parts(parts)) => {
            parts.append(&mut repeats);
            *parts = merged(std::mem::take(parts));
        }
        _ => places.add(path, value, Place::Parts(merged(repeats))),
    }
}
