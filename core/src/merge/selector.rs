//! Finds list items by their fields.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::directive;
use super::error::{MergeError, Outcome, as_map};
use super::identity::Identity;

/// Picks items of a list by what they hold, never by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Selector {
    /// The item has these fields with these values. It may have more, at any depth.
    pub fields: Map<String, Value>,
    /// Merge keys at their default: the item has this value, or leaves the field out.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub defaults: Map<String, Value>,
}

impl Selector {
    /// Selects by the merge key of `item` or, in a list that has none, by its fields that hold no directive.
    pub(super) fn of(item: &Value, identity: Option<&Identity>) -> Outcome<Self> {
        let item = as_map("an item of this list", item)?;
        let mut selector = Self::default();
        if let Some(Identity::Fields(keys)) = identity {
            for key in keys {
                let value = key.value_in(item)?;
                let is_default = key.default.as_ref() == Some(value);
                let group = if is_default { &mut selector.defaults } else { &mut selector.fields };
                group.insert(key.name.clone(), value.clone());
            }
            return Ok(selector);
        }
        let given = directive::data(item).filter(|(_, value)| directive::forbid(value).is_ok());
        selector.fields = given.map(|(name, value)| (name.clone(), value.clone())).collect();
        if selector.fields.is_empty() {
            return Err(MergeError::new("an item with a directive needs a field by which to find it"));
        }
        Ok(selector)
    }

    fn matches(&self, item: &Value) -> bool {
        has_fields(item, &self.fields)
            && self.defaults.iter().all(|(name, value)| item[name].is_null() || item[name] == *value)
    }
}

fn has_fields(item: &Value, fields: &Map<String, Value>) -> bool {
    item.is_object() && fields.iter().all(|(name, wanted)| holds(&item[name], wanted))
}

fn holds(value: &Value, wanted: &Value) -> bool {
    match (value, wanted) {
        (_, Value::Object(fields)) => has_fields(value, fields),
        (Value::Array(items), Value::Array(wanted)) => {
            items.len() == wanted.len() && items.iter().zip(wanted).all(|(item, wanted)| holds(item, wanted))
        }
        _ => value == wanted,
    }
}

/// Answers many selectors on one list without a scan for each.
pub(super) struct Finder<'a> {
    items: &'a [Value],
    /// For each set of places that a selector has asked about, the items by their values there.
    indexes: HashMap<Vec<Place<'a>>, HashMap<Vec<&'a Value>, Vec<usize>>>,
}

/// The keys that lead to a plain value inside an item.
type Place<'a> = Vec<&'a str>;

impl<'a> Finder<'a> {
    pub(super) fn new(items: &'a [Value]) -> Self {
        Self { items, indexes: HashMap::new() }
    }

    pub(super) fn items(&mut self, selector: &'a Selector) -> Vec<&'a Value> {
        self.find(selector).into_iter().filter_map(|position| self.items.get(position)).collect()
    }

    /// The positions of the items that match, ascending.
    pub(super) fn find(&mut self, selector: &'a Selector) -> Vec<usize> {
        let items = self.items;
        let (places, values): (Vec<_>, Vec<_>) = plain_values(&selector.fields).into_iter().unzip();
        let index = self.indexes.entry(places).or_insert_with_key(|places| {
            let mut index: HashMap<_, Vec<usize>> = HashMap::new();
            for (position, item) in items.iter().enumerate() {
                let values = places.iter().map(|place| place.iter().fold(item, |value, key| &value[key]));
                index.entry(values.collect()).or_default().push(position);
            }
            index
        });
        let candidates = index.get(&values).into_iter().flatten().copied();
        candidates
            .filter(|&position| items.get(position).is_some_and(|item| selector.matches(item)))
            .collect()
    }
}

fn plain_values(fields: &Map<String, Value>) -> Vec<(Place<'_>, &Value)> {
    let mut found = Vec::new();
    for (name, value) in fields {
        match value {
            Value::Object(inner) => found.extend(
                plain_values(inner)
                    .into_iter()
                    .map(|(rest, value)| ([vec![name.as_str()], rest].concat(), value)),
            ),
            Value::Array(_) => {}
            _ => found.push((vec![name.as_str()], value)),
        }
    }
    found
}
