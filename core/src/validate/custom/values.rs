//! Checks values against the keywords of their schemas.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::demand::Demand;
use super::fault::{Faults, Problem};
use super::place::{Place, Step, identity};
use super::schema::Schema;
use super::text::Pattern;
use crate::schema::ListType;
use crate::value::member;

const UNUSABLE_PATTERN: Problem = Problem::Unsupported("a pattern that is faulty or too large");

pub(super) fn check<'s>(place: Place<'_, 's>, faults: &mut Faults<'s>) {
    let start = faults.len();
    for demand in &place.schema.demands {
        match (demand, place.value) {
            // Only these two apply to a null.
            (Demand::Type { .. }, Value::Null) if place.schema.is_nullable => {}
            (Demand::Type { .. } | Demand::Allowed(_), _) if !demand.is_met_by(place.value) => {
                faults.add(Problem::Unmet(demand));
                break;
            }
            (Demand::Type { .. } | Demand::Allowed(_), _) | (_, Value::Null) => {}
            (_, Value::Object(_) | Value::Array(_)) => check_demand(demand, place, faults),
            _ if faults.has_error_since(start) => break,
            _ => check_demand(demand, place, faults),
        }
    }
    place.each_inside(|step, inner| faults.inside(step, |faults| check(inner, faults)));
    if faults.len() > start && place.is_unchanged() {
        faults.excuse_since(start);
    }
}

/// Checks that the items of sets, and the keys of keyed lists, are unique.
pub(super) fn check_lists<'s>(place: Place<'_, 's>, faults: &mut Faults<'s>) {
    if !place.schema.has_unique_lists {
        return;
    }
    if place.schema.list_type != ListType::Atomic {
        unique(place, faults);
    }
    place.each_inside(|step, inner| faults.inside(step, |faults| check_lists(inner, faults)));
}

fn check_demand<'s>(demand: &'s Demand, place: Place<'_, 's>, faults: &mut Faults<'s>) {
    let branch = |schema: &'s Schema| Faults::of(|faults| check(Place::new(place.value, schema), faults));
    match (demand, place.value) {
        (Demand::Pattern(pattern), Value::String(text)) => match pattern.is_in(text) {
            Some(true) => {}
            Some(false) => faults.add(Problem::Unmet(demand)),
            None => faults.add(UNUSABLE_PATTERN),
        },
        (Demand::Required(names), Value::Object(entries)) => {
            for name in names.iter().filter(|name| member(entries, name).is_none()) {
                faults.inside(Step::Key(name), |faults| faults.add(Problem::Missing));
            }
        }
        (Demand::AllOf(branches), _) => branches.iter().for_each(|schema| faults.append(branch(schema))),
        (Demand::AnyOf(branches), _) => choose(branches.iter().map(branch), false, faults),
        (Demand::OneOf(branches), _) => choose(branches.iter().map(branch), true, faults),
        (Demand::Not(schema), _) => match branch(schema) {
            found if found.len() == 0 => faults.add(Problem::Unmet(demand)),
            notes if !notes.has_error_since(0) => faults.append(notes),
            _ => {}
        },
        (Demand::Condition(parts), _) => faults.append(match branch(&parts[0]) {
            found if found.len() == 0 => branch(&parts[1]),
            notes if !notes.has_error_since(0) => notes,
            _ => branch(&parts[2]),
        }),
        (Demand::ByKey(patterns, others), Value::Object(entries)) => {
            by_key(entries, place.schema, patterns, others.as_deref(), faults);
        }
        (Demand::KeyNames(schema), Value::Object(entries)) => key_names(entries, schema, faults),
        (Demand::UniqueItems, _) if place.schema.list_type == ListType::Atomic => unique(place, faults),
        (Demand::Unsupported(what), _) => faults.add(Problem::Unsupported(what)),
        _ if !demand.is_met_by(place.value) => faults.add(Problem::Unmet(demand)),
        _ => {}
    }
}

/// Takes the faults of each branch of `anyOf` or `oneOf`.
fn choose<'s>(branches: impl Iterator<Item = Faults<'s>>, only_one: bool, faults: &mut Faults<'s>) {
    let (mut fitting, mut doubts, mut failed) = (0, Faults::default(), Vec::new());
    for branch in branches {
        match branch.len() {
            0 if !only_one => return,
            0 => fitting += 1,
            _ if branch.has_error_since(0) => failed.push(branch),
            _ => doubts.append(branch),
        }
    }
    match fitting {
        0 if doubts.len() == 0 => faults.append(Faults::nearest(failed)),
        0 | 1 => faults.append(doubts),
        _ => faults.add(Problem::Ambiguous(fitting)),
    }
}

fn unique<'s>(place: Place<'_, 's>, faults: &mut Faults<'s>) {
    let Some(items) = place.value.as_array().filter(|items| items.len() > 1) else { return };
    let (keys, mut seen) = (&place.schema.list_keys, HashSet::with_capacity(items.len()));
    for (index, item) in items.iter().enumerate() {
        if (item.is_object() || keys.is_empty()) && !seen.insert(identity(item, place.schema)) {
            faults.inside(Step::Index(index), |faults| faults.add(Problem::Duplicate(keys)));
        }
    }
}

fn by_key<'s>(
    entries: &Map<String, Value>,
    outer: &Schema,
    patterns: &'s [(Arc<Pattern>, Schema)],
    others: Option<&'s Schema>,
    faults: &mut Faults<'s>,
) {
    for (key, value) in entries {
        let mut schemas = Vec::new();
        for (pattern, schema) in patterns {
            let Some(applies) = pattern.is_in(key) else { return faults.add(UNUSABLE_PATTERN) };
            schemas.extend(applies.then_some(schema));
        }
        faults.inside(Step::Key(key), |faults| {
            if schemas.is_empty() && outer.property(key).is_none() {
                let Some(others) = others else { return faults.add(Problem::UnknownKey) };
                schemas.push(others);
            }
            schemas.into_iter().for_each(|schema| check(Place::new(value, schema), faults));
        });
    }
}

fn key_names<'s>(entries: &Map<String, Value>, schema: &'s Schema, faults: &mut Faults<'s>) {
    for key in entries.keys() {
        let found = Faults::of(|faults| check(Place::new(&key.as_str().into(), schema), faults));
        faults.inside(Step::Key(key), |faults| match found.has_error_since(0) {
            true => faults.add(Problem::UnknownKey),
            false => faults.append(found),
        });
    }
}
