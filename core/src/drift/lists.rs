//! Matches the items of two lists, by key or by position.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::canonical::{ABSENT, Slot, framed};
use super::compare::{Check, Comparison, Pair, Purpose};
use super::cursor::{Cursor, Item, NOWHERE};
use super::prepare::is_instruction;
use crate::path::Segment;
use crate::schema::{ListType, Node};
use crate::stored::decided;

/// A list's items with their positions, less the merge instructions among them.
type Entries<'a> = Vec<(usize, &'a Value)>;

fn entries(items: &[Value]) -> Entries<'_> {
    items.iter().enumerate().filter(|(_, item)| !is_instruction(item)).collect()
}

impl Comparison {
    pub(super) fn list(&mut self, mut pair: Pair<'_>, items: &[Value]) {
        let desired = entries(items);
        let only_instructions = desired.is_empty() && !items.is_empty();
        let all_ignored = desired.iter().all(|(index, _)| pair.ignored.index(*index).is_whole());
        if only_instructions || (all_ignored && !items.is_empty()) {
            return;
        }
        let live = entries(pair.live.and_then(Value::as_array).map_or(&[], Vec::as_slice));
        if !pair.slot.drops_zero() {
            pair.reported |= !self.check_presence(pair, Value::is_array);
        }
        if pair.slot.has_keyed_items() {
            self.by_key(pair, &desired, &live);
        } else {
            self.by_position(pair, &desired, &live);
        }
    }

    fn by_position(&mut self, mut pair: Pair<'_>, desired: &Entries<'_>, live: &Entries<'_>) {
        pair.reported |=
            !self.check(pair, Check::Length, &desired.len().to_string(), &live.len().to_string());
        for (position, &(desired_index, value)) in desired.iter().enumerate() {
            let found = live.get(position);
            let item = Item {
                desired_index,
                live_index: found.map_or(NOWHERE, |(index, _)| *index),
                identity: position.to_string(),
                selector: Segment::Index(desired_index),
            };
            self.item(pair, &item, value, found.map(|(_, value)| *value));
        }
    }

    fn by_key(&mut self, pair: Pair<'_>, desired: &Entries<'_>, live: &Entries<'_>) {
        let (mut wanted, found) = (identify(desired, pair.slot), identify(live, pair.slot));
        let by_identity: HashMap<_, _> =
            found.iter().map(|entry| (entry.0.identity.as_str(), entry)).collect();
        let mut order = Vec::new();
        for (item, value) in &mut wanted {
            let matched = by_identity.get(item.identity.as_str());
            item.live_index = matched.map_or(NOWHERE, |(found, _)| found.live_index);
            if matched.is_some() && !pair.ignored.index(item.desired_index).is_whole() {
                order.push((item.live_index, item.identity.as_str()));
            }
            let keys =
                decided::keeps_only_keys(pair.field.0, pair.field.1).then(|| only_keys(value, pair.slot));
            self.item(pair, item, keys.as_ref().unwrap_or(value), matched.map(|(_, value)| *value));
        }
        if decided::order_matters(pair.field.0, pair.field.1) {
            let spell =
                |order: &[(usize, &str)]| order.iter().fold(String::new(), |all, item| framed(all, item.1));
            let wanted_order = spell(&order);
            order.sort_unstable();
            self.check(pair, Check::Order, &wanted_order, &spell(&order));
        }
        if self.purpose == Purpose::Additions && !pair.reported {
            let known: HashSet<_> = wanted.iter().map(|(item, _)| &item.identity).collect();
            for (item, _) in found.into_iter().filter(|(item, _)| !known.contains(&item.identity)) {
                self.push_extra(Cursor::Item(&pair.cursor, &Item { desired_index: NOWHERE, ..item }));
            }
        }
    }

    fn item(&mut self, list: Pair<'_>, item: &Item, desired: &Value, live: Option<&Value>) {
        let mut pair = Pair {
            cursor: Cursor::Item(&list.cursor, item),
            desired,
            live,
            slot: list.slot.item(),
            ignored: list.ignored.index(item.desired_index),
            field: ("", ""),
            reported: list.reported,
        };
        if pair.ignored.is_whole() {
            return;
        }
        // Unlike a field, an item does not vanish with an ignored part of it.
        if pair.ignored.is_partial() && desired.is_object() {
            pair.reported |= !self.check_presence(pair, Value::is_object);
        }
        let gets_defaults = |node: &Node| node.type_name().is_some() || node.default.is_some();
        if !(desired.is_null() && pair.slot.node.is_some_and(gets_defaults)) {
            self.value(pair);
        }
    }

    pub(super) fn extra_items(&mut self, list: Cursor<'_>, items: &[Value], slot: Slot<'_>) {
        for (item, _) in identified(items, slot) {
            self.push_extra(Cursor::Item(&list, &item));
        }
    }
}

impl<'s> Slot<'s> {
    pub(super) fn has_keyed_items(self) -> bool {
        self.node.is_some_and(|node| node.list_type == ListType::Set) || !self.keys().is_empty()
    }

    /// Empty for a set, whose items are their own keys.
    fn keys(self) -> &'s [String] {
        self.node.filter(|node| node.list_type == ListType::Map).map_or(&[], |node| &node.list_keys)
    }

    fn key_text(self, item: &Value, key: &str) -> String {
        let field = self.item().field(key);
        match field.text(item.get(key)) {
            text if text == ABSENT => field.text(field.node.and_then(|node| node.default.as_ref())),
            text => text,
        }
    }
}

pub(super) fn identified<'a>(items: &'a [Value], list: Slot<'_>) -> Vec<(Item, &'a Value)> {
    identify(&entries(items), list)
}

/// The server accepts some keys twice (`env` names), so an identity also counts earlier twins.
fn identify<'a>(entries: &Entries<'a>, list: Slot<'_>) -> Vec<(Item, &'a Value)> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let identified =
        entries.iter().zip(selectors(entries, list.keys())).map(|(&(index, value), selector)| {
            let key = match list.keys() {
                [] => framed(String::new(), &list.item().text(Some(value))),
                keys => keys.iter().fold(String::new(), |all, key| framed(all, &list.key_text(value, key))),
            };
            let twins = seen.entry(key.clone()).or_default();
            *twins += 1;
            let identity = format!("{key}#{twins}");
            (Item { desired_index: index, live_index: index, identity, selector }, value)
        });
    identified.collect()
}

/// For each item its first key if that picks it alone, else all its keys, else its position.
fn selectors(entries: &Entries<'_>, keys: &[String]) -> Vec<Segment> {
    let mut chosen: Vec<_> = entries.iter().map(|(index, _)| Segment::Index(*index)).collect();
    for keys in [keys, keys.get(..1).unwrap_or_default()].into_iter().filter(|keys| !keys.is_empty()) {
        let candidates: Vec<_> = entries.iter().map(|(_, item)| field_tests(item, keys)).collect();
        let mut uses: HashMap<_, usize> = HashMap::new();
        candidates.iter().flatten().for_each(|tests| *uses.entry(tests).or_default() += 1);
        for (selector, tests) in chosen.iter_mut().zip(&candidates) {
            if let Some(tests) = tests.as_ref().filter(|tests| uses.get(tests) == Some(&1)) {
                *selector = Segment::Where(tests.clone());
            }
        }
    }
    chosen
}

fn field_tests(item: &Value, keys: &[String]) -> Option<Vec<(String, String)>> {
    let test = |key: &String| match item.get(key)? {
        Value::String(text) => Some((key.clone(), text.clone())),
        scalar @ (Value::Number(_) | Value::Bool(_)) => Some((key.clone(), scalar.to_string())),
        _ => None,
    };
    keys.iter().map(test).collect()
}

fn only_keys(item: &Value, list: Slot<'_>) -> Value {
    list.keys().iter().filter_map(|key| Some((key.clone(), item.get(key)?.clone()))).collect()
}
