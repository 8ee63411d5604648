//! Who wrote each field of a live object, from its `managedFields`.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use super::canonical::Slot;
use crate::object::Read;
use crate::path::{Path, Segment};

#[derive(Default)]
pub(crate) struct Ownership<'a> {
    /// The managers of each place, the latest writer last.
    owners: HashMap<Path, Vec<Owner<'a>>>,
}

struct Owner<'a> {
    manager: &'a str,
    /// Whether the entry lists nothing further in, as for an atomic list.
    whole: bool,
}

impl<'a> Ownership<'a> {
    /// `object` is `live` as it was compared.
    pub(crate) fn of(live: &'a Value, object: &Value) -> Self {
        let mut entries: Vec<_> = live.at("metadata.managedFields").items().iter().collect();
        entries.sort_by_key(|entry| entry.at("time").text());
        let mut ownership = Self::default();
        for entry in entries {
            if let Some(Value::Object(fields)) = entry.get("fieldsV1") {
                ownership.record(entry.at("manager").text(), fields, object, &mut Path::root());
            }
        }
        ownership
    }

    /// The managers of a place, or of the atomic value around it; the latest writer first.
    pub(crate) fn managers(&self, place: &Path) -> Vec<&'a str> {
        let mut around = place.clone();
        loop {
            let owners = self.owners.get(&around).into_iter().flatten().rev();
            let managers: Vec<_> =
                owners.filter(|owner| owner.whole || around == *place).map(|owner| owner.manager).collect();
            if !managers.is_empty() || around.pop().is_none() {
                return managers;
            }
        }
    }

    /// Whether exactly this place has managers, and `manager` is none of them.
    #[cfg(feature = "cluster")]
    pub(crate) fn is_only_of_others(&self, place: &Path, manager: &str) -> bool {
        self.owners.get(place).is_some_and(|owners| owners.iter().all(|owner| owner.manager != manager))
    }

    /// The managers that own the most of these places: those that applied the manifest.
    pub(super) fn main_writers(&self, places: &[Path]) -> Vec<&'a str> {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        places
            .iter()
            .flat_map(|place| self.managers(place))
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let most = counts.values().max().copied();
        counts.into_iter().filter(|(_, count)| Some(*count) == most).map(|(name, _)| name).collect()
    }

    fn record(&mut self, manager: &'a str, fields: &Map<String, Value>, value: &Value, here: &mut Path) {
        let whole = fields.is_empty();
        if !here.is_root() && (whole || fields.contains_key(".")) {
            self.owners.entry(here.clone()).or_default().push(Owner { manager, whole });
        }
        let mut items = ItemIndex { items: value.items(), by: HashMap::new() };
        for (name, inner) in fields {
            let child = match name.split_once(':') {
                Some(("f", key)) => value.get(key).map(|child| (Segment::Key(key.to_owned()), child)),
                Some((form, key)) => {
                    items.find(form, key).and_then(|index| Some((Segment::Index(index), value.get(index)?)))
                }
                None => None,
            };
            if let (Some((step, child)), Value::Object(inner)) = (child, inner) {
                here.push(step);
                self.record(manager, inner, child, here);
                here.pop();
            }
        }
    }
}

/// Finds a list's items by their keys (`k:`), value (`v:`) or position (`i:`).
struct ItemIndex<'a> {
    items: &'a [Value],
    by: HashMap<Vec<String>, HashMap<Vec<String>, usize>>,
}

impl ItemIndex<'_> {
    fn find(&mut self, form: &str, key: &str) -> Option<usize> {
        let wanted: Value = serde_json::from_str(key).ok()?;
        let names = match form {
            "i" => return key.parse().ok(),
            "k" => wanted.as_object()?.keys().cloned().collect(),
            "v" => Vec::new(),
            _ => return None,
        };
        let spell = |item: &Value| match names.as_slice() {
            [] => vec![Slot::root(None).text(Some(item))],
            names => names.iter().map(|name| Slot::root(None).text(item.get(name))).collect(),
        };
        let index = || self.items.iter().enumerate().map(|(index, item)| (spell(item), index)).collect();
        self.by.entry(names.clone()).or_insert_with(index).get(&spell(&wanted)).copied()
    }
}
