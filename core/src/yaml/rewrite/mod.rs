//! Changes a document's text so that it reads as another value, and keeps all else as it is written.

mod align;
mod changes;
mod compose;
mod lines;
mod octals;
mod replace;
mod rows;
mod style;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::build;
use super::chunk::record;
use super::limits::Limits;
use super::tape::Kind;
use crate::diagnostic::{Location, Source, TextEdit};
use crate::path::{Path, Segment};
use changes::{Changes, Owner};
use lines::Lines;
use style::Style;
use tree::{Form, Item, Node};

pub(crate) use octals::Octals;

/// New text for a stretch of the old.
pub(crate) struct Splice {
    pub(crate) span: Range<usize>,
    pub(crate) text: String,
}

impl Splice {
    pub(crate) fn insertion(at: usize, text: String) -> Self {
        Self { span: at..at, text }
    }

    pub(crate) fn removal(span: Range<usize>) -> Self {
        Self { span, text: String::new() }
    }

    pub(crate) fn into_edit(self, source: &Arc<Source>) -> TextEdit {
        TextEdit::new(&Location::new(source, self.span), self.text)
    }
}

/// What the old and the new value alone do not tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intent<'a> {
    /// No item has left a list, so one with another name has been renamed.
    SetFields,
    /// This entry goes to another map, and keeps its text.
    Move(&'a Path),
    Other,
}

/// Why a changed text is not what was wanted.
pub(crate) enum Mismatch {
    Unreadable,
    /// The first place that would have another value.
    At(Path),
}

/// One document of a text that has line feeds as its line ends.
pub(crate) struct Written<'a> {
    text: &'a str,
    /// A line of JSON may hold several documents.
    position: usize,
    root: Node,
    pub(crate) value: Value,
    pub(crate) has_aliases: bool,
}

impl<'a> Written<'a> {
    /// The last document that starts at or before `at`.
    pub(crate) fn at(text: &'a str, at: usize) -> Option<Self> {
        let (tape, outcome) = record(text, &Limits::default());
        outcome.ok()?;
        let (position, root) =
            tape.roots().take_while(|root| tape.nodes()[*root].span.start <= at).enumerate().last()?;
        let has_aliases = tape.nodes().iter().any(|node| matches!(node.kind, Kind::Alias { .. }));
        Some(Self {
            text,
            position,
            has_aliases,
            root: Node::of(text, &tape, root),
            value: build::document(&tape, root).ok()?.0,
        })
    }

    /// The splices, in order, after which it reads as `new`.
    pub(crate) fn rewrite(
        &self,
        new: &Value,
        intent: Intent,
        octals: &Octals,
    ) -> Result<Vec<Splice>, Mismatch> {
        let style = Style::of_document(self.text, &self.root, octals);
        let attempt = |style: &Style, keeps_aliases| {
            let moved = if let Intent::Move(path) = intent { self.item(path) } else { None };
            let keeps_items = intent == Intent::SetFields;
            let mut changes =
                Changes { text: self.text, moved, keeps_items, keeps_aliases, splices: Vec::new() };
            changes.value(&self.root, &self.value, new, &Owner { item: None, style });
            changes.splices.retain(|splice| self.text.part(splice.span.clone()) != splice.text);
            self.check(&mut changes.splices, new).map(|()| changes.splices)
        };
        attempt(&style, true)
            .or_else(|_| attempt(&style, false))
            // A block scalar would take in a comment or an empty line that follows it.
            .or_else(|_| attempt(&Style { has_block_scalars: false, ..style }, false))
    }

    /// Sorts the splices, and reads their result.
    fn check(&self, splices: &mut [Splice], wanted: &Value) -> Result<(), Mismatch> {
        let text = spliced(self.text, 0..self.text.len(), splices);
        let (tape, outcome) = record(&text, &Limits::default());
        let are_apart = splices.is_sorted_by(|one, next| one.span.end <= next.span.start);
        let root = tape.roots().nth(self.position).filter(|_| are_apart && outcome.is_ok());
        let (found, _) =
            root.and_then(|root| build::document(&tape, root).ok()).ok_or(Mismatch::Unreadable)?;
        first_difference(&found, wanted, Path::root()).map_or(Ok(()), |path| Err(Mismatch::At(path)))
    }

    /// The names and places of the keys of the map that starts at `at`, or whose first key does.
    pub(crate) fn keys_of_map_at(&self, at: usize) -> Vec<(&str, Range<usize>)> {
        let starts_there = |node: &&Node| {
            let first = node.collection().filter(|it| it.is_map).and_then(|it| it.items.first());
            first.is_some_and(|first| node.span.start == at || first.start == at)
        };
        let map = self.around(at).find(starts_there).and_then(Node::collection);
        let keys = map.into_iter().flat_map(|map| &map.items).filter_map(|item| item.key.as_ref());
        keys.filter_map(|key| Some((key.name.as_deref()?, key.node.span.clone()))).collect()
    }

    /// The key and the value at a path, as they are spelt.
    pub(crate) fn spelling(&self, path: &Path) -> Option<(&'a str, &'a str)> {
        let item = self.item(path)?;
        let key = item.key.as_ref().map_or(0..0, |key| key.node.span.clone());
        Some((self.text.part(key), self.text.part(item.value.span.clone())))
    }

    /// The path of the block scalar whose value ends with the last line feed of the text.
    pub(crate) fn final_block_scalar(&self) -> Option<Path> {
        let (mut node, mut path) = (&self.root, Path::root());
        while let Some(collection) = node.collection() {
            let last = collection.items.last()?;
            path.push(match collection.is_map {
                true => Segment::Key(last.name()?.to_owned()),
                false => Segment::Index(collection.items.len() - 1),
            });
            node = &last.value;
        }
        let is_final = matches!(node.form, Form::Block { .. }) && node.span.end + 1 >= self.text.len();
        (is_final && path.get(&self.value)?.as_str()?.ends_with('\n')).then_some(path)
    }

    /// Whether nothing around `at` has an anchor or a tag.
    pub(crate) fn is_bare_at(&self, at: usize) -> bool {
        self.around(at).all(|node| !node.has_anchor && node.tag.is_none())
    }

    /// From the root inwards.
    fn around(&self, at: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.root), move |node| {
            node.collection()?.items.iter().map(|item| &item.value).find(|inner| inner.span.contains(&at))
        })
    }

    fn item(&self, path: &Path) -> Option<&Item> {
        let mut found: Option<&Item> = None;
        for segment in path.segments() {
            let items = &found.map_or(&self.root, |item| &item.value).collection()?.items;
            found = Some(match segment {
                Segment::Key(key) => items.iter().rfind(|item| item.name() == Some(key))?,
                Segment::Index(index) => items.get(*index)?,
                _ => return None,
            });
        }
        found
    }
}

/// Splices at one place keep their order, so a value's own come before those of what surrounds it.
fn spliced(text: &str, range: Range<usize>, splices: &mut [Splice]) -> String {
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let (mut result, mut at) = (String::new(), range.start);
    for splice in splices {
        result.extend([text.part(at..splice.span.start), &splice.text]);
        at = splice.span.end;
    }
    result + text.part(at..range.end)
}

fn first_difference(found: &Value, wanted: &Value, at: Path) -> Option<Path> {
    match (found, wanted) {
        _ if found == wanted => None,
        (Value::Object(found), Value::Object(wanted)) => {
            let key = found.keys().chain(wanted.keys()).find(|key| found.get(*key) != wanted.get(*key))?;
            let both = found.get(key).zip(wanted.get(key));
            both.map_or(Some(at.key(key)), |(found, wanted)| first_difference(found, wanted, at.key(key)))
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            let index = found.iter().zip(wanted).position(|(found, wanted)| found != wanted)?;
            first_difference(&found[index], &wanted[index], at.index(index))
        }
        _ => Some(at),
    }
}
