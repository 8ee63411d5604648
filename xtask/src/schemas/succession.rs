//! Carries what only a server can tell, such as short names and zeros that become defaults, into the next version.

use std::collections::{BTreeMap, BTreeSet};

use super::bundle::{KINDS, Part};

/// A version as the bundle has it, and as its sources alone give it.
pub(super) struct Predecessor<'a> {
    pub bundled: &'a Part,
    pub derived: Part,
}

impl Predecessor<'_> {
    /// Each fact is as it was, unless the sources have changed it.
    pub(super) fn next(&self, derived: &Part) -> Part {
        let mut next = derived.clone();
        for (key, line) in &mut next.0 {
            let is_earlier = |other: &&(String, String)| self.derived.0.contains_key(other);
            let mut earlier = self.bundled.0.keys().filter(|other| is_in_other_version(key, other));
            let found = self.bundled.0.get_key_value(key).map(|(key, _)| key).filter(is_earlier);
            if let Some(old) = found.or_else(|| earlier.rfind(is_earlier)) {
                *line = carry(&key.0, &self.bundled.0[old], &self.derived.0[old], line);
            }
        }
        next
    }
}

/// Whether two keys name the same field or kind in one API group.
fn is_in_other_version(one: &(String, String), other: &(String, String)) -> bool {
    match one.0 == KINDS {
        true => other.0 == KINDS && one.1.split('/').next() == other.1.split('/').next(),
        false => one.1 == other.1 && one.0.split('.').step_by(2).eq(other.0.split('.').step_by(2)),
    }
}

fn carry(block: &str, bundled: &str, derived_before: &str, derived: &str) -> String {
    let [bundled, before, now] = [bundled, derived_before, derived].map(|line| facts(block, line));
    let places: BTreeSet<_> = bundled.keys().chain(now.keys()).collect();
    let choose =
        |place| if before.get(place) == now.get(place) { bundled.get(place) } else { now.get(place) };
    places.into_iter().filter_map(choose).copied().collect::<Vec<_>>().join("\t")
}

/// The columns of a line, under keys that name them and sort as they stand.
fn facts<'l>(block: &str, line: &'l str) -> BTreeMap<(usize, &'l str), &'l str> {
    let (unnamed, first): (_, &[&str]) = match block {
        KINDS => (4, &["cluster", "off", "verbs", "sub", "short"]),
        _ => (2, &["zero", "default"]),
    };
    let place = |index, column: &'l str| {
        let name = column.split('=').next().unwrap_or(column);
        let rank = first.iter().position(|known| *known == name).unwrap_or(first.len());
        if index < unnamed { (index, "") } else { (unnamed + rank, name) }
    };
    line.split('\t').enumerate().map(|(index, column)| (place(index, column), column)).collect()
}

/// The number of kinds and fields in either part, and those on which they differ.
pub(super) fn differences(ours: &Part, theirs: &Part) -> (usize, Vec<String>) {
    let keys = ours.0.keys().chain(theirs.0.keys());
    let keys: BTreeSet<_> = keys.filter(|(_, subject)| !subject.is_empty()).collect();
    let describe = |key: &&(String, String)| {
        let [ours, theirs] = [ours, theirs].map(|part| part.0.get(*key).map_or("nothing", String::as_str));
        (ours != theirs).then(|| format!("{}\n  derived: {ours}\n  server:  {theirs}", key.0))
    };
    (keys.len(), keys.iter().filter_map(describe).collect())
}
