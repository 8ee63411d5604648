//! Makes values from a tape, expanding aliases and merge keys.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::scalar::{self, Typing};
use super::tape::{Kind, Tape, TextError};
use crate::diagnostic::{Code, quote};
use crate::path::{Path, Segment};

const MOST_WARNINGS: usize = 1000;

/// One key of a map, by the positions of its nodes on the tape.
pub(super) struct MapEntry {
    pub(super) name: String,
    pub(super) key: usize,
    pub(super) value: usize,
    /// It comes from another map, through `<<`.
    pub(super) merged: bool,
}

/// A map's entries in the order in which they take effect: a later one overwrites an earlier one.
pub(super) fn entries(tape: &Tape, map: usize) -> Result<Vec<MapEntry>, TextError> {
    let mut entries = Vec::with_capacity(tape.children(map).count() / 2);
    collect_entries(tape, map, false, &mut entries)?;
    Ok(entries)
}

fn collect_entries(
    tape: &Tape,
    map: usize,
    merged: bool,
    entries: &mut Vec<MapEntry>,
) -> Result<(), TextError> {
    let mut children = tape.children(map);
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let refuse = |message| TextError::syntax(message, tape.nodes()[key].span.clone());
        match &tape.nodes()[tape.resolve(key)].kind {
            Kind::Scalar(text, Typing::Plain) if text == "<<" => merge(tape, value, entries)?,
            Kind::Scalar(text, typing) => {
                entries.push(MapEntry {
                    name: scalar::key(text, *typing).map_err(refuse)?,
                    key,
                    value,
                    merged,
                });
            }
            _ => return Err(refuse("a key cannot be a list or a map")),
        }
    }
    Ok(())
}

fn merge(tape: &Tape, value: usize, entries: &mut Vec<MapEntry>) -> Result<(), TextError> {
    let sources: Vec<usize> = match tape.nodes()[value].kind {
        Kind::List { .. } => tape.children(value).collect(),
        _ => vec![value],
    };
    // The first of several maps wins, so it goes last.
    for source in sources.into_iter().rev() {
        let map = tape.resolve(source);
        if !matches!(tape.nodes()[map].kind, Kind::Map { .. }) {
            return Err(TextError::syntax(
                "`<<` takes a map or a list of maps",
                tape.nodes()[source].span.clone(),
            ));
        }
        collect_entries(tape, map, true, entries)?;
    }
    Ok(())
}

/// A document's value, with a warning for each key that overwrites another.
pub(super) fn document(tape: &Tape, root: usize) -> Result<(Value, Vec<(Path, TextError)>), TextError> {
    let mut builder = Builder { tape, warnings: Vec::new(), warned_keys: HashSet::new() };
    let value = builder.value(root)?;
    let from_root = |(steps, fault): (Vec<Segment>, TextError)| (steps.into_iter().rev().collect(), fault);
    Ok((value, builder.warnings.into_iter().map(from_root).collect()))
}

struct Builder<'t, 'a> {
    tape: &'t Tape<'a>,
    /// Paths grow from the leaf as the recursion unwinds, so that a clean document pays nothing for them.
    warnings: Vec<(Vec<Segment>, TextError)>,
    warned_keys: HashSet<usize>,
}

impl Builder<'_, '_> {
    fn value(&mut self, index: usize) -> Result<Value, TextError> {
        let node = &self.tape.nodes()[index];
        match &node.kind {
            Kind::Scalar(text, typing) => scalar::value(text, *typing).map_err(|message| {
                TextError::syntax(message, node.span.clone()).with_help("if it is text, put it in quotes")
            }),
            Kind::Alias { target } => self.value(*target),
            Kind::Map { .. } => self.map(index),
            Kind::List { .. } => {
                let mut items = Vec::with_capacity(self.tape.children(index).count());
                for (position, item) in self.tape.children(index).enumerate() {
                    items.push(self.child(item, || Segment::Index(position))?);
                }
                Ok(Value::Array(items))
            }
        }
    }

    fn child(&mut self, index: usize, step: impl Fn() -> Segment) -> Result<Value, TextError> {
        let earlier = self.warnings.len();
        let value = self.value(index)?;
        self.warnings.iter_mut().skip(earlier).for_each(|(steps, _)| steps.push(step()));
        Ok(value)
    }

    fn map(&mut self, index: usize) -> Result<Value, TextError> {
        let entries = entries(self.tape, index)?;
        let mut map = Map::with_capacity(entries.len());
        let mut merged_names = HashSet::new();
        for entry in entries {
            let value = self.child(entry.value, || Segment::Key(entry.name.clone()))?;
            let replaces_merged = merged_names.remove(&entry.name);
            if entry.merged {
                merged_names.insert(entry.name.clone());
            }
            match map.entry(entry.name) {
                serde_json::map::Entry::Vacant(slot) => drop(slot.insert(value)),
                serde_json::map::Entry::Occupied(mut slot) => {
                    if !replaces_merged {
                        self.warn_of_overwrite(slot.key(), entry.key, entry.merged);
                    }
                    slot.insert(value);
                }
            }
        }
        Ok(Value::Object(map))
    }

    fn warn_of_overwrite(&mut self, name: &str, key: usize, merged: bool) {
        if self.warnings.len() > MOST_WARNINGS || !self.warned_keys.insert(key) {
            return;
        }
        if self.warnings.len() == MOST_WARNINGS {
            let message = format!(
                "more keys are duplicates than the limit of {MOST_WARNINGS}; the rest are not reported"
            );
            let fault = TextError::new(Code::LimitExceeded, message, self.tape.nodes()[key].span.clone());
            return self.warnings.push((Vec::new(), fault));
        }
        let (message, help) = if merged {
            (
                format!("key {} is overwritten by a later `<<`", quote(name)),
                "put `<<` first to keep the map's own value",
            )
        } else {
            (
                format!("duplicate key {}; the last one counts", quote(name)),
                "remove the one that is not meant",
            )
        };
        let fault =
            TextError::new(Code::DuplicateKey, message, self.tape.nodes()[key].span.clone()).with_help(help);
        self.warnings.push((vec![Segment::Key(name.to_owned())], fault));
    }
}
