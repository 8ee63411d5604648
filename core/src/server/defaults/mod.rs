//! What the server puts into absent fields. As `defaulting.Default` for a CRD, and `SetDefaults_*` for the rest.

mod computed;
mod image;
mod resources;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::object::{Read, is_zero, member, whole};
use crate::schema::{Node, Shape};

pub(super) use image::pull_policy;

/// Defaults inside defaults can multiply. No server stores an object with this many bytes of them.
const MOST_DEFAULT_BYTES: usize = 3 << 20;

/// The defaults of each struct.
type Table = HashMap<String, Map<String, Value>>;

/// The parts `fixed`, `computed` and `written` of the file.
static TABLES: LazyLock<[Table; 3]> = LazyLock::new(|| {
    let file = crate::yaml::read(include_str!("table.yaml")).unwrap_or_default().pop().unwrap_or_default();
    ["fixed", "computed", "written"].map(|part| {
        let mut table = Table::new();
        for (names, fields) in file[part].entries() {
            for name in names.split(' ') {
                let known = table.entry(name.to_owned()).or_default();
                known.extend(fields.entries().map(|(field, value)| (field.clone(), value.clone())));
            }
        }
        table
    })
});

/// The default of a field of a built-in struct. It is null if it depends on other fields or on the cluster.
pub(super) fn of<'a>(owner: &'a Node, field: &str) -> Option<&'a Value> {
    let listed = TABLES[..2].iter().find_map(|table| table.get(owner.type_name()?)?.get(field));
    listed.or_else(|| owner.field(field)?.default.as_ref())
}

/// The usual value of a default that code or admission decides on.
pub(crate) fn computed_for(type_name: &str, field: &str) -> Option<&'static Value> {
    TABLES[1].get(type_name)?.get(field)
}

/// Makes a copy only if something changes. `None` if the defaults are too large.
pub(crate) fn applied<'v>(mut value: Cow<'v, Value>, node: &Node) -> Option<Cow<'v, Value>> {
    if matches!(value, Cow::Owned(_)) || node.is_builtin || changes(&value, node) {
        fill(value.to_mut(), node, &mut { MOST_DEFAULT_BYTES })?;
    }
    Some(value)
}

fn changes(value: &Value, node: &Node) -> bool {
    match value {
        Value::Null => !node.is_nullable && node.default.is_some(),
        Value::Number(number) => whole(number).is_some(),
        Value::Array(items) => items.iter().any(|item| changes(item, node.item_or_any())),
        Value::Object(entries) => {
            node.is_embedded
                || stated(node).any(|(name, _)| member(entries, name).is_none())
                || entries
                    .iter()
                    .any(|(key, it)| is_pruned(key, it, node) || changes(it, node.member_or_any(key)))
        }
        Value::Bool(_) | Value::String(_) => false,
    }
}

fn fill(value: &mut Value, node: &Node, room: &mut usize) -> Option<()> {
    let mut copy = |default: &Value| {
        *room = room.checked_sub(default.to_string().len() + r#""key":,"#.len())?;
        Some(default.clone())
    };
    if let Some(default) = node.default.as_ref().filter(|_| value.is_null() && !node.is_nullable) {
        *value = copy(default)?;
    }
    if let Value::Object(entries) = value {
        prune(entries, node);
        let listed =
            |table: &'static Table| node.type_name().and_then(|name| table.get(name)).into_iter().flatten();
        // A release or a version of the struct may lack a field, or keep no empty text in it.
        let applies = |(name, default): &(&str, &Value)| {
            node.field(name).is_some_and(|field| !(field.drops_zero && *default == ""))
        };
        let [fixed, written] = [&TABLES[0], &TABLES[2]]
            .map(|table| listed(table).map(|(name, it)| (name.as_str(), it)).filter(applies));
        for (name, default) in fixed.chain(stated(node)).chain(written) {
            if member(entries, name).is_none() {
                entries.insert(name.to_owned(), copy(default)?);
            }
        }
        if let Some(type_name) = node.type_name() {
            resources::round(type_name, value);
            computed::fill(type_name, node, value);
        }
    }
    match value {
        Value::Number(number) => whole(number).into_iter().for_each(|whole| *number = whole),
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, node.item_or_any(), room))?,
        Value::Object(map) => {
            map.iter_mut().try_for_each(|(key, it)| fill(it, node.member_or_any(key), room))?
        }
        Value::Null | Value::Bool(_) | Value::String(_) => {}
    }
    Some(())
}

fn prune(entries: &mut Map<String, Value>, node: &Node) {
    if entries.values().any(Value::is_null) {
        entries.retain(|key, value| !is_pruned(key, value, node));
    }
    // Metadata goes through a Go struct, which keeps no empty field.
    if node.is_embedded
        && let Some(Value::Object(metadata)) = entries.get_mut("metadata")
    {
        metadata.retain(|_, value| !is_zero(value));
    }
}

/// The schemas of built-in kinds also state Go's zeros as defaults. One shows if Go writes it.
fn stated(node: &Node) -> impl Iterator<Item = (&str, &Value)> {
    node.properties().filter_map(|(name, field)| {
        let is_shown = |it: &&Value| {
            !field.is_builtin || field.shape == Shape::Struct || !field.drops_zero || !is_zero(it)
        };
        Some((name, field.default.as_ref().filter(is_shown)?))
    })
}

fn is_pruned(key: &str, value: &Value, outer: &Node) -> bool {
    value.is_null() && outer.member(key).is_some_and(|node| !node.is_nullable && node.default.is_none())
}
