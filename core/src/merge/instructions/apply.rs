//! Carries instructions out. Neighbours that share a path go down it together, which keeps the work linear.

use std::collections::{HashMap, HashSet};
use std::mem;

use serde_json::Value;

use super::{Action, Applied, Instruction, Step};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::merge::error::{MergeError, Outcome, name_of};
use crate::merge::order::{Rank, arrange, ranks};
use crate::merge::selector::{Finder, Selector};
use crate::merge::{Object, directive, limits};
use crate::path::{Path, Segment};

/// Carries out on `target` the instructions that [`extract_instructions`](super::extract_instructions) gave
/// together with `clean`. Only replaced values are taken from `clean`; its other fields are not merged.
///
/// An instruction whose place `target` lacks does nothing, and leaves a note.
///
/// # Errors
/// A value to replace is not in `clean`, or an input is nested too deeply.
pub fn apply_instructions(
    instructions: &[Instruction],
    clean: &Value,
    target: &Value,
) -> Result<Applied, Error> {
    let fail = |error: MergeError| error.about("carry out the directives on", target);
    limits::check_depth(&[clean, target]).map_err(fail)?;
    let mut object = target.clone();
    let mut run = Run { name: name_of(target), notes: Vec::new() };
    run.visit(&mut object, &[clean], instructions, 0).map_err(fail)?;
    Ok(Applied { object, notes: run.notes })
}

struct Run {
    name: String,
    notes: Vec<Diagnostic>,
}

impl Run {
    /// Runs instructions whose first `depth` steps lead to `target`.
    /// `clean` holds the manifest's values there: several, if it repeats a merge key on the way.
    fn visit(
        &mut self,
        target: &mut Value,
        clean: &[&Value],
        all: &[Instruction],
        depth: usize,
    ) -> Outcome<()> {
        limits::allow_depth(depth)?;
        let ends_here = |instruction: &Instruction| instruction.path.len() == depth;
        for group in all.chunk_by(|one, next| !ends_here(one) && !ends_here(next)) {
            match (group, &mut *target) {
                ([instruction], target) if ends_here(instruction) => self.act(target, clean, instruction)?,
                (_, Value::Object(map)) => self.visit_map(map, clean, group, depth)?,
                (_, Value::Array(items)) => self.visit_list(items, clean, group, depth)?,
                _ => self.note_absent(group),
            }
        }
        Ok(())
    }

    fn visit_map(
        &mut self,
        map: &mut Object,
        clean: &[&Value],
        all: &[Instruction],
        depth: usize,
    ) -> Outcome<()> {
        let mut deleted = HashSet::new();
        for (step, group) in by_step(all, depth) {
            let Step::Key(key) = step else {
                self.note_absent(group);
                continue;
            };
            match map.get_mut(key) {
                None => self.note_absent(group),
                Some(_) if deletes(group, depth) => drop(deleted.insert(key)),
                Some(child) => {
                    let clean: Vec<_> = clean.iter().filter_map(|map| map.get(key)).collect();
                    self.visit(child, &clean, group, depth + 1).map_err(|error| error.under(key))?;
                }
            }
        }
        map.retain(|key, _| !deleted.contains(key));
        Ok(())
    }

    fn visit_list(
        &mut self,
        items: &mut Vec<Value>,
        clean: &[&Value],
        all: &[Instruction],
        depth: usize,
    ) -> Outcome<()> {
        let mut in_target = Finder::new(items);
        let mut in_clean: Vec<_> =
            clean.iter().filter_map(|list| list.as_array()).map(|list| Finder::new(list)).collect();
        let matches: Vec<_> = by_step(all, depth)
            .map(|(step, group)| match step {
                Step::Item(selector) => (
                    group,
                    in_target.find(selector),
                    in_clean.iter_mut().flat_map(|list| list.items(selector)).collect(),
                ),
                Step::Key(_) => (group, Vec::new(), Vec::new()),
            })
            .collect();
        let mut deleted = HashSet::new();
        for (group, positions, sources) in matches {
            if positions.is_empty() {
                self.note_absent(group);
            } else if deletes(group, depth) {
                deleted.extend(positions);
            } else {
                for position in positions {
                    let Some(item) = items.get_mut(position) else { continue };
                    self.visit(item, &sources, group, depth + 1).map_err(|error| error.at(position))?;
                }
            }
        }
        let kept =
            mem::take(items).into_iter().enumerate().filter(|(position, _)| !deleted.contains(position));
        items.extend(kept.map(|(_, item)| item));
        Ok(())
    }

    fn act(&mut self, target: &mut Value, clean: &[&Value], instruction: &Instruction) -> Outcome<()> {
        match (&instruction.action, target) {
            (Action::Replace, target) => {
                let missing = || MergeError::new("the clean manifest has no value to replace this one with");
                *target = clean.iter().copied().rfind(|value| !value.is_null()).ok_or_else(missing)?.clone();
            }
            (Action::Delete, _) => {
                return Err(MergeError::new("an instruction cannot delete the whole object"));
            }
            (Action::RetainKeys(keys), Value::Object(map)) => {
                let keys: HashSet<&String> = keys.iter().collect();
                map.retain(|key, _| keys.contains(key));
            }
            (Action::DeleteValues(values), Value::Array(items)) => {
                let present: HashSet<&Value> = items.iter().collect();
                if !values.iter().all(|value| present.contains(value)) {
                    self.note(instruction, "lacks a value that is to be deleted from this list");
                }
                directive::delete_values(items, values);
            }
            (Action::OrderValues(values), Value::Array(items)) => {
                let wanted = ranks(values);
                let wanted = items.iter().enumerate().filter_map(|(at, item)| Some((at, *wanted.get(item)?)));
                let wanted = wanted.collect();
                reorder(items, &wanted);
            }
            (Action::OrderItems(selectors), Value::Array(items)) => {
                let wanted = ranks_by_selector(items, selectors);
                reorder(items, &wanted);
            }
            _ => self.note_absent(std::slice::from_ref(instruction)),
        }
        Ok(())
    }

    fn note_absent(&mut self, instructions: &[Instruction]) {
        for instruction in instructions {
            self.note(instruction, "has nothing here for a directive to act on");
        }
    }

    fn note(&mut self, instruction: &Instruction, what: &str) {
        let path: Path = instruction.path.iter().map(segment).collect();
        self.notes
            .push(Diagnostic::note(Code::AbsentTarget, format!("{} {what}", self.name)).with_path(path));
    }
}

/// Runs of instructions with the same next step.
fn by_step(all: &[Instruction], depth: usize) -> impl Iterator<Item = (&Step, &[Instruction])> {
    all.chunk_by(move |one, next| one.path.get(depth) == next.path.get(depth))
        .filter_map(move |group| Some((group.first()?.path.get(depth)?, group)))
}

/// Whether the value one step further is to go.
fn deletes(group: &[Instruction], depth: usize) -> bool {
    group
        .iter()
        .any(|instruction| instruction.action == Action::Delete && instruction.path.len() == depth + 1)
}

/// For each position that a selector matches, the rank of the first such selector.
fn ranks_by_selector(items: &[Value], selectors: &[Selector]) -> HashMap<usize, usize> {
    let mut finder = Finder::new(items);
    let mut wanted = HashMap::new();
    for (rank, selector) in selectors.iter().enumerate() {
        for position in finder.find(selector) {
            wanted.entry(position).or_insert(rank);
        }
    }
    wanted
}

fn reorder(items: &mut Vec<Value>, wanted: &HashMap<usize, usize>) {
    let rank = |position| Rank { wanted: wanted.get(&position).copied(), former: Some(position) };
    *items = arrange((0..).map(rank).zip(mem::take(items)));
}

/// Shows an item by its name and numbers only: its other fields may hold secrets.
fn segment(step: &Step) -> Segment {
    let selector = match step {
        Step::Key(key) => return Segment::Key(key.clone()),
        Step::Item(selector) => selector,
    };
    let shown = selector.fields.iter().filter_map(|(field, value)| match value {
        Value::String(name) if field == "name" => Some((field.clone(), name.clone())),
        Value::Number(number) => Some((field.clone(), number.to_string())),
        _ => None,
    });
    let shown: Vec<_> = shown.collect();
    if shown.is_empty() { Segment::EveryItem } else { Segment::Where(shown) }
}
