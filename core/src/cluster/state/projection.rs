//! The texts that a record's fingerprints hash. They are part of format 1, and must never change.
//!
//! One answer of the server is compared with another, and the server spells a value in one way. So no schema is
//! needed but for the keys of lists, which the record keeps.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde_json::{Map, Value, json};

use crate::object::Read;
use crate::path::{Path, PathRule, Segment};
use crate::schema::{ListType, Node, Schemas};
use crate::stored;

/// The key fields of each list whose items are not matched by position. A set has none.
pub(super) type ListKeys = BTreeMap<String, Vec<String>>;

const METADATA: [&str; 4] = ["annotations", "finalizers", "labels", "ownerReferences"];
/// The keyed lists whose order changes what an object does.
const ORDERED: [&str; 4] = ["env", "initContainers", "variables", "webhooks"];

/// The fields that are tracked: those of the object's author, with null in place of the ignored ones.
pub(super) fn shape(object: &Value, ignore: &[PathRule]) -> Value {
    let mut shape = stored::without_server_fields(object);
    stored::fold_string_data(&mut shape);
    let rules = ignore.iter().filter_map(|rule| rule.path_for(object));
    for place in rules.flat_map(|rule| stored::folded(rule, object).select(&shape)).collect::<Vec<_>>() {
        place.get_exact_mut(&mut shape).map(Value::take);
    }
    if let Some(metadata) = shape.get_mut("metadata").and_then(Value::as_object_mut) {
        let is_empty = |value: &Value| value.as_object().is_some_and(Map::is_empty);
        metadata.retain(|key, value| METADATA.contains(&key.as_str()) && !is_empty(value));
    }
    shape
}

pub(super) fn whole(object: &Value, ignore: &[PathRule]) -> String {
    let mut text = String::new();
    spell(&shape(object, ignore), &mut text);
    text
}

/// The live values at the fields of `shape`.
pub(super) fn at_fields(shape: &Value, live: &Value, keys: &ListKeys) -> String {
    let mut text = String::new();
    spell(&project(shape, live, &mut Path::root(), keys), &mut text);
    text
}

pub(super) fn list_keys(shape: &Value, root: Option<&Node>, schemas: &Schemas) -> ListKeys {
    let mut keys = ListKeys::new();
    for (name, value) in shape.entries() {
        let node =
            if name == "metadata" { Some(schemas.object_meta()) } else { root.and_then(|it| it.field(name)) };
        find_keys(value, node, &mut Path::root().key(name), &mut keys);
    }
    keys
}

fn find_keys(value: &Value, node: Option<&Node>, here: &mut Path, keys: &mut ListKeys) {
    let Some(node) = node else { return };
    if value.is_array() && matches!(node.list_type, ListType::Map | ListType::Set) {
        keys.insert(here.to_string(), node.list_keys.as_slice().to_vec());
    }
    let fields = value.entries();
    let fields = fields.map(|(name, value)| (Segment::Key(name.clone()), value, node.field(name)));
    let items = value.items().iter().map(|item| (Segment::EveryItem, item, node.item()));
    for (step, value, node) in fields.chain(items) {
        here.push(step);
        find_keys(value, node, here, keys);
        here.pop();
    }
}

fn project(shape: &Value, live: &Value, here: &mut Path, keys: &ListKeys) -> Value {
    match shape {
        Value::Null => Value::Null,
        Value::Object(fields) if fields.is_empty() => live.is_object().into(),
        Value::Object(fields) => {
            let field = |(name, shape): (&String, _)| {
                here.push(Segment::Key(name.clone()));
                let projected = project(shape, &live[name], here, keys);
                here.pop();
                (name.clone(), projected)
            };
            fields.iter().map(field).collect()
        }
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_null) => Value::Null,
        Value::Array(items) => project_list(items, live.items(), here, keys),
        _ => live.clone(),
    }
}

fn project_list(items: &[Value], live: &[Value], here: &mut Path, keys: &ListKeys) -> Value {
    let is_ordered =
        matches!(here.segments().last(), Some(Segment::Key(name)) if ORDERED.contains(&name.as_str()));
    let (positions, layout) = match keys.get(&here.to_string()) {
        None => ((0..items.len()).map(Some).collect(), json!(live.len())),
        Some(names) => {
            let positions = pair(items, live, names);
            let mut order: Vec<_> =
                positions.iter().zip(0..).filter_map(|(at, item)| Some(((*at)?, item))).collect();
            order.sort_unstable_by_key(|&(at, item)| if is_ordered { at } else { item });
            (positions, order.into_iter().map(|(_, item)| item).collect())
        }
    };
    here.push(Segment::EveryItem);
    let found = positions.into_iter().map(|position| live.get(position?));
    let projected: Value = items
        .iter()
        .zip(found)
        .map(|(item, found)| project(item, found.unwrap_or(&Value::Null), here, keys))
        .collect();
    here.pop();
    Value::Array(vec![layout, projected])
}

/// The live position of each item. A key that the manifest leaves to its default is not used; twins pair in order.
fn pair(items: &[Value], live: &[Value], names: &[String]) -> Vec<Option<usize>> {
    let has_key = |item: &&Value| names.iter().any(|name| !item[name].is_null());
    let given: Vec<_> =
        names.iter().filter(|name| items.iter().filter(has_key).all(|item| !item[name].is_null())).collect();
    let identity = |item: &Value| {
        let mut text = String::new();
        match names {
            [] => spell(item, &mut text),
            _ => given.iter().for_each(|name| spell(&item[name], &mut text)),
        }
        text
    };
    let mut positions: HashMap<_, VecDeque<_>> = HashMap::new();
    live.iter()
        .enumerate()
        .for_each(|(position, item)| positions.entry(identity(item)).or_default().push_back(position));
    items
        .iter()
        .map(|item| positions.get_mut(&identity(item)).filter(|_| !item.is_null())?.pop_front())
        .collect()
}

/// One spelling whatever the order of keys, the JSON library, or the language that a number came through.
fn spell(value: &Value, text: &mut String) {
    let string = |string: &str| format!("s{}:{string}", string.len());
    match value {
        Value::Null => text.push('-'),
        Value::Bool(flag) => text.push(if *flag { 't' } else { 'f' }),
        Value::Number(number) => match (number.as_i128(), number.as_f64().unwrap_or_default()) {
            (Some(integer), _) => *text += &format!("i{integer};"),
            (None, float) if float.fract() == 0.0 => *text += &format!("i{float:.0};"),
            (None, float) => *text += &format!("n{:016x}", float.to_bits()),
        },
        Value::String(plain) => *text += &string(plain),
        Value::Array(items) => {
            text.push('[');
            items.iter().for_each(|item| spell(item, text));
            text.push(']');
        }
        Value::Object(fields) => {
            text.push('{');
            for (name, value) in fields.iter().filter(|(_, it)| !it.is_null()).collect::<BTreeMap<_, _>>() {
                *text += &string(name);
                spell(value, text);
            }
            text.push('}');
        }
    }
}
