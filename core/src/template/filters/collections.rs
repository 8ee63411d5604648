//! Ansible's filters on maps and lists.

use std::collections::BTreeSet;

use minijinja::value::{Kwargs, Rest, ValueKind, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value};

use super::{argument, whole_number};
use crate::template::convert::{invalid, to_data};
use crate::template::data::Style;

const LIST_MERGES: &[&str] = &["replace", "keep", "append", "prepend", "append_rp", "prepend_rp"];

/// Whether an item stays, given whether it is in the first list and in the second.
type Keeps = fn(bool, bool) -> bool;

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("combine", combine);
    environment.add_filter("dict2items", dict2items);
    environment.add_filter("items2dict", items2dict);
    environment.add_filter("flatten", flatten);
    let operations: [(_, Keeps); 4] = [
        ("union", |_, _| true),
        ("intersect", |first, second| first && second),
        ("difference", |_, second| !second),
        ("symmetric_difference", |first, second| first != second),
    ];
    for (name, keeps) in operations {
        environment.add_filter(name, move |state: &State, first: Value, second: Value| {
            set_operation(state, &first, &second, keeps)
        });
    }
}

fn is_list(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable)
}

/// Pays for the whole list, and bounds its depth.
fn items(state: &State, list: &Value) -> Result<Vec<Value>, Error> {
    to_data(state, list)?;
    if is_list(list) { Ok(list.try_iter()?.collect()) } else { Err(invalid("this filter takes a list")) }
}

/// Pays for the whole map, and bounds its depth.
fn entries(state: &State, map: &Value) -> Result<Vec<(Value, Value)>, Error> {
    to_data(state, map)?;
    if map.kind() != ValueKind::Map {
        return Err(invalid("this filter takes a map"));
    }
    map.try_iter()?.map(|key| map.get_item(&key).map(|value| (key, value))).collect()
}

/// A text that two values share only if they are equal.
fn identity(state: &State, value: &Value) -> Result<String, Error> {
    Ok(to_data(state, value)?.json(Style { indent: None, sorts_keys: true }))
}

fn identities(state: &State, values: &[Value]) -> Result<BTreeSet<String>, Error> {
    values.iter().map(|value| identity(state, value)).collect()
}

fn combine(state: &State, arguments: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let arguments = arguments.into_values();
    let (terms, named): (&[Value], Kwargs) = from_args(&arguments)?;
    let is_recursive = named.get::<Option<bool>>("recursive")?.unwrap_or(false);
    let lists = named.get::<Option<&str>>("list_merge")?.unwrap_or("replace");
    named.assert_all_used()?;
    if !LIST_MERGES.contains(&lists) {
        return Err(invalid(format!("`list_merge` must be one of {}", LIST_MERGES.join(", "))));
    }
    let mut maps = Vec::new();
    add_flat(&mut maps, items(state, &Value::from(terms.to_vec()))?, 1, true)?;
    let empty = Value::from_pairs(Vec::<(Value, Value)>::new());
    maps.iter().try_fold(empty, |base, over| merged(state, &base, over, is_recursive, lists))
}

fn merged(
    state: &State,
    base: &Value,
    over: &Value,
    is_recursive: bool,
    lists: &str,
) -> Result<Value, Error> {
    let mut all = entries(state, base)?;
    for (key, new) in entries(state, over)? {
        let old = base.get_item(&key)?;
        let value = match (old.kind(), new.kind()) {
            (ValueKind::Map, ValueKind::Map) if is_recursive => merged(state, &old, &new, true, lists)?,
            _ if is_list(&old) && is_list(&new) => merged_lists(state, &old, &new, lists)?.into(),
            _ => new,
        };
        // A key that comes again keeps its place.
        all.push((key, value));
    }
    Ok(Value::from_pairs(all))
}

fn merged_lists(state: &State, old: &Value, new: &Value, how: &str) -> Result<Vec<Value>, Error> {
    let (mut old, new) = (items(state, old)?, items(state, new)?);
    // `rp` is "remove present".
    if how.ends_with("_rp") {
        let present = identities(state, &new)?;
        old.retain(|item| !identity(state, item).is_ok_and(|it| present.contains(&it)));
    }
    Ok(match how {
        "replace" => new,
        "keep" => old,
        "append" | "append_rp" => [old, new].concat(),
        _ => [new, old].concat(),
    })
}

fn field_names(key: Option<String>, value: Option<String>, named: &Kwargs) -> Result<[String; 2], Error> {
    let key = argument(key, named, "key_name")?.unwrap_or_else(|| "key".to_owned());
    let value = argument(value, named, "value_name")?.unwrap_or_else(|| "value".to_owned());
    named.assert_all_used().map(|()| [key, value])
}

fn dict2items(
    state: &State,
    map: Value,
    key: Option<String>,
    value: Option<String>,
    named: Kwargs,
) -> Result<Value, Error> {
    let names = field_names(key, value, &named)?.map(Value::from);
    let item = |(key, value)| Value::from_pairs(names.clone().into_iter().zip([key, value]));
    Ok(entries(state, &map)?.into_iter().map(item).collect())
}

fn items2dict(
    state: &State,
    list: Value,
    key: Option<String>,
    value: Option<String>,
    named: Kwargs,
) -> Result<Value, Error> {
    let names = field_names(key, value, &named)?;
    let entry = |item: &Value| {
        let [key, value] =
            names.each_ref().map(|name| item.get_attr(name).ok().filter(|it| !it.is_undefined()));
        key.zip(value).ok_or_else(|| invalid("an item lacks the field for its key, or for its value"))
    };
    Ok(Value::from_pairs(items(state, &list)?.iter().map(entry).collect::<Result<Vec<_>, _>>()?))
}

fn flatten(
    state: &State,
    list: Value,
    levels: Option<Value>,
    skips_nulls: Option<bool>,
    named: Kwargs,
) -> Result<Value, Error> {
    let levels = whole_number(levels, &named, "levels")?.unwrap_or(usize::MAX);
    let skips_nulls = argument(skips_nulls, &named, "skip_nulls")?.unwrap_or(true);
    named.assert_all_used()?;
    let mut flat = Vec::new();
    add_flat(&mut flat, items(state, &list)?, levels, skips_nulls).map(|()| flat.into())
}

fn add_flat(flat: &mut Vec<Value>, items: Vec<Value>, levels: usize, skips_nulls: bool) -> Result<(), Error> {
    for item in items {
        if is_list(&item) && levels > 0 {
            add_flat(flat, item.try_iter()?.collect(), levels - 1, skips_nulls)?;
        } else if !(skips_nulls && item.is_none()) {
            flat.push(item);
        }
    }
    Ok(())
}

/// Each item comes once, in the order of the lists.
fn set_operation(state: &State, first: &Value, second: &Value, keeps: Keeps) -> Result<Vec<Value>, Error> {
    let (first, second) = (items(state, first)?, items(state, second)?);
    let (in_first, in_second) = (identities(state, &first)?, identities(state, &second)?);
    let (mut kept, mut seen) = (Vec::new(), BTreeSet::new());
    for item in first.into_iter().chain(second) {
        let identity = identity(state, &item)?;
        if keeps(in_first.contains(&identity), in_second.contains(&identity)) && seen.insert(identity) {
            kept.push(item);
        }
    }
    Ok(kept)
}
