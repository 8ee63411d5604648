//! Sets of fields, in the terms of `fieldsV1`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::schema::{ListType, Node, Shape};

/// Steps such as `f:spec`, `k:{"name":"app"}` and `v:"example.com/hold"`.
pub(super) type Field = Vec<String>;
pub(super) type FieldSet = BTreeSet<Field>;

pub(in crate::cluster) struct Part<'a> {
    pub(in crate::cluster) step: String,
    pub(in crate::cluster) value: &'a Value,
    pub(in crate::cluster) node: Option<&'a Node>,
}

/// The parts that can have managers of their own, or `None` for a value that is managed as a whole.
pub(in crate::cluster) fn parts<'a>(value: &'a Value, node: Option<&'a Node>) -> Option<Vec<Part<'a>>> {
    match value {
        Value::Object(entries) if !node.is_some_and(|node| node.is_atomic_map) => {
            let part = |(key, value): (&String, _)| Part {
                step: format!("f:{key}"),
                value,
                node: node.and_then(|it| it.field(key)),
            };
            Some(entries.iter().map(part).collect())
        }
        Value::Array(items) => {
            let list = node.filter(|list| list.list_type != ListType::Atomic)?;
            Some(
                items
                    .iter()
                    .map(|value| Part { step: item_step(value, list), value, node: list.item() })
                    .collect(),
            )
        }
        _ => None,
    }
}

fn item_step(item: &Value, list: &Node) -> String {
    if list.list_type == ListType::Set {
        return format!("v:{item}");
    }
    let value = |key| item.get(key).or_else(|| list.item()?.field(key)?.default.as_ref());
    let keys: BTreeMap<_, _> =
        list.list_keys.as_slice().iter().filter_map(|key| Some((key, value(key.as_str())?))).collect();
    format!("k:{}", keys.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect::<Value>())
}

/// What is at one field of an object.
pub(super) struct Content<'a> {
    /// `None` if it has parts.
    pub(super) whole: Option<&'a Value>,
    /// Whether a manifest claims it, and not only its parts.
    pub(super) is_claimed: bool,
}

pub(super) fn contents<'a>(object: &'a Value, root: Option<&'a Node>) -> BTreeMap<Field, Content<'a>> {
    let mut found = BTreeMap::new();
    let mut todo = vec![(Field::new(), parts(object, root).unwrap_or_default(), root)];
    while let Some((place, inner, outer)) = todo.pop() {
        for Part { step, value, node } in inner {
            let is_named =
                node.is_some() && outer.is_some_and(|it| !matches!(it.shape, Shape::Map | Shape::List));
            let (field, inner) = ([place.as_slice(), &[step]].concat(), parts(value, node));
            let is_claimed = !is_named || inner.is_none() || value.as_object().is_some_and(Map::is_empty);
            found.insert(field.clone(), Content { whole: inner.is_none().then_some(value), is_claimed });
            todo.extend(inner.map(|inner| (field, inner, node)));
        }
    }
    found
}

/// The set, with every named field that leads to one of its members.
pub(super) fn with_parents<'a>(set: impl IntoIterator<Item = &'a Field>) -> BTreeSet<&'a [String]> {
    let is_named = |parent: &&[String]| parent.last().is_some_and(|step| step.starts_with("f:"));
    let lineage = |field: &'a Field| {
        (1..field.len()).filter_map(|length| field.get(..length)).filter(is_named).chain([field.as_slice()])
    };
    set.into_iter().flat_map(lineage).collect()
}

pub(super) fn read(tree: &Value) -> FieldSet {
    let (mut set, mut todo) = (FieldSet::new(), vec![(Field::new(), tree)]);
    while let Some((place, tree)) = todo.pop() {
        let Some(steps) = tree.as_object() else { continue };
        let inner = steps.iter().filter(|(step, _)| *step != ".");
        todo.extend(inner.map(|(step, tree)| ([place.as_slice(), &[respelt(step)]].concat(), tree)));
        if !place.is_empty() && (steps.is_empty() || steps.contains_key(".")) {
            set.insert(place);
        }
    }
    set
}

/// Go escapes other letters in JSON than we do, such as `<`.
fn respelt(step: &str) -> String {
    match step.split_at_checked(2) {
        Some((form @ ("k:" | "v:"), json)) if json.contains('\\') => {
            serde_json::from_str::<Value>(json).map_or_else(|_| step.to_owned(), |it| format!("{form}{it}"))
        }
        _ => step.to_owned(),
    }
}

pub(super) fn write(set: &FieldSet) -> Value {
    let mut tree = Map::new();
    let mut fields = set.iter().peekable();
    while let Some(field) = fields.next() {
        let has_members = fields.peek().is_some_and(|next| next.starts_with(field));
        let mut steps = field.iter().map(String::as_str).chain(has_members.then_some("."));
        steps.try_fold(&mut tree, |tree, step| {
            tree.entry(step).or_insert_with(|| Map::new().into()).as_object_mut()
        });
    }
    tree.into()
}

/// As in `.spec.containers[name="app"].image`.
pub(super) fn spell(field: &Field) -> String {
    let step = |step: &String| match step.split_at_checked(2).unwrap_or_default() {
        ("k:", keys) => {
            let keys: Map<_, _> = serde_json::from_str(keys).unwrap_or_default();
            format!(
                "[{}]",
                keys.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")
            )
        }
        ("i:", index) => format!("[{index}]"),
        ("v:", value) => format!("[={value}]"),
        (_, name) => format!(".{name}"),
    };
    field.iter().map(step).collect()
}
