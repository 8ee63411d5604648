//! Walks a written value beside the one that is wanted, and changes the text where the two differ.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value};

use super::lines::Lines;
use super::rows::{self, Row};
use super::style::{Layout, Style};
use super::tree::{Collection, Form, Item, Node};
use super::{Splice, align, spliced};

pub(super) struct Changes<'a> {
    pub(super) text: &'a str,
    /// An entry that goes to another map, where it is written as it was.
    pub(super) moved: Option<&'a Item>,
    pub(super) keeps_items: bool,
    /// Whether to count on a value that comes from an anchor to change along with that anchor.
    pub(super) keeps_aliases: bool,
    pub(super) splices: Vec<Splice>,
}

/// What a value stands in.
pub(super) struct Owner<'a> {
    /// `None` for a whole document.
    pub(super) item: Option<&'a Item>,
    pub(super) style: &'a Style,
}

impl Changes<'_> {
    pub(super) fn value(&mut self, node: &Node, old: &Value, new: &Value, owner: &Owner) {
        let mark = self.splices.len();
        let (collection, style, rows) = match (&node.form, old, new) {
            _ if old == new => return,
            (Form::Alias, ..) if self.keeps_aliases => return,
            // It is never written out to change a part of it. The check of the result refuses such an edit.
            (Form::Alias, Value::Object(_), Value::Object(_))
            | (Form::Alias, Value::Array(_), Value::Array(_)) => return,
            (Form::Collection(map), Value::Object(old), Value::Object(new)) if !map.items.is_empty() => {
                let style = owner.style.within(self.text, node, map);
                let rows = self.entries(map, old, new, &style);
                (map, style, rows)
            }
            (Form::Collection(list), Value::Array(old), Value::Array(new)) if !old.is_empty() => {
                let style = owner.style.within(self.text, node, list);
                let rows = self.items(list, old, new, &style);
                (list, style, rows)
            }
            _ => return self.replace(node, new, owner),
        };
        if rows.is_empty() {
            self.splices.truncate(mark);
            return self.replace(node, new, owner);
        }
        self.splices.extend(rows::arrange(self.text, collection, &rows, &style));
    }

    fn entries(
        &mut self,
        map: &Collection,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        style: &Style,
    ) -> Vec<Row> {
        // Of two entries with one key, the last counts.
        let places: HashMap<_, _> =
            (0..).zip(&map.items).filter_map(|(at, it)| Some((it.name()?, at))).collect();
        // An entry overrides what `<<` brings only from further down.
        let after_merges = map.items.iter().rposition(|item| item.name().is_none()).map_or(0, |at| at + 1);
        let (mut added, mut place) = (Vec::new(), 0);
        for (key, value) in new {
            if let Some((at, was)) = places.get(key.as_str()).copied().zip(old.get(key)) {
                let item: &Item = &map.items[at];
                if was != value && item.key.as_ref().is_some_and(|key| !key.has_colon) {
                    self.splice(item.value.lead_end..item.value.lead_end, ":");
                }
                self.value(&item.value, was, value, &Owner { item: Some(item), style });
                place = at + 1;
            } else if old.get(key).is_none_or(|merged| merged != value && !self.keeps_aliases) {
                added.push((place.max(after_merges), self.new_entry(map, key, value, style)));
            }
        }
        let is_kept = |at: &usize| map.items[*at].name().is_none_or(|name| new.contains_key(name));
        added.extend((0..map.items.len()).filter(is_kept).map(|at| (at, Row::Kept(at))));
        added.sort_by_key(|(place, _)| *place);
        added.into_iter().map(|(_, row)| row).collect()
    }

    fn new_entry(&self, map: &Collection, key: &str, value: &Value, style: &Style) -> Row {
        let indent = self.indent_of(map, style);
        let around_moved = || Some(format!("{key}:{}", self.map_of_moved(value, &indent, style)?));
        let moved = self.moved_lines(key, &indent, style).or_else(around_moved);
        Row::new(moved.unwrap_or_else(|| style.item(Some(key), value, &indent)))
    }

    /// What follows the colon, if the value is a map of nothing but the moved entry.
    pub(super) fn map_of_moved(&self, value: &Value, indent: &str, style: &Style) -> Option<String> {
        let key = value.as_object().filter(|map| map.len() == 1)?.keys().next()?;
        let inner = format!("{indent}{}", style.step);
        Some(format!("\n{inner}{}", self.moved_lines(key, &inner, style)?))
    }

    fn moved_lines(&self, key: &str, indent: &str, style: &Style) -> Option<String> {
        let item = self.moved.filter(|item| item.name() == Some(key) && style.layout == Layout::Block)?;
        let (text, end) = (self.text, self.text.line_end(item.value.span.end));
        let line_break = format!("\n{}", text.indentation(item.start));
        let has_own_lines = text.next_token(item.value.span.end) >= end;
        has_own_lines.then(|| text.part(item.start..end).replace(&line_break, &format!("\n{indent}")))
    }

    fn items(&mut self, list: &Collection, old: &[Value], new: &[Value], style: &Style) -> Vec<Row> {
        let (indent, mut last_kept) = (self.indent_of(list, style), None);
        let origins = align::origins(old, new, self.keeps_items);
        let row = |(value, origin): (&Value, Option<usize>)| {
            let Some((at, item)) = origin.and_then(|at| Some((at, list.items.get(at)?))) else {
                return Row::new(style.item(None, value, &indent));
            };
            let mark = self.splices.len();
            self.value(&item.value, &old[at], value, &Owner { item: Some(item), style });
            if last_kept < Some(at) {
                last_kept = Some(at);
                return Row::Kept(at);
            }
            let (extent, comment) = rows::extent(self.text, item, style.layout);
            let text = spliced(self.text, extent.clone(), &mut self.splices.split_off(mark));
            Row::New { text, comment: comment.to_owned(), from: Some((at, extent.start)) }
        };
        new.iter().zip(origins).map(row).collect()
    }

    /// It is not worked out in a long line, where it would cost much and serve nothing.
    fn indent_of(&self, collection: &Collection, style: &Style) -> String {
        let first = collection.items.first().filter(|_| style.layout != Layout::Flow);
        first.map(|item| self.text.indentation(item.start)).unwrap_or_default()
    }

    pub(super) fn splice(&mut self, span: Range<usize>, text: &str) {
        self.splices.push(Splice { span, text: text.to_owned() });
    }
}
