//! What one run of a template may spend, and its clock and chance.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::gostd::regexp::Pattern;
use crate::render::go::value::{Map, Outcome, Stop, Text, Val, within_limits};

const MAX_STEPS: usize = 5_000_000;
const MAX_ALLOCATED: usize = 128 << 20;
/// Roughly what a value takes in a list, and with its key in a map, on any target.
pub(super) const ITEM_BYTES: usize = 24;
pub(super) const ENTRY_BYTES: usize = 96;
const EMPTY_MAP_BYTES: usize = 512;

pub(in crate::render::go) struct Runtime {
    pub(super) now: Duration,
    pub(super) patterns: BTreeMap<Text, Rc<Pattern>>,
    chance: u64,
    steps: usize,
    allocated: usize,
    changed: BTreeMap<*const Map, Weak<Map>>,
}

impl Runtime {
    pub(in crate::render::go) fn new(now: Duration, seed: u64) -> Self {
        Self {
            now,
            patterns: BTreeMap::new(),
            chance: seed,
            steps: 0,
            allocated: 0,
            changed: BTreeMap::new(),
        }
    }

    pub(in crate::render::go) fn work(&mut self, steps: usize) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return Err(Stop::Limit(format!("the template takes more than the limit of {MAX_STEPS} steps")));
        }
        Ok(())
    }

    pub(in crate::render::go) fn allocate(&mut self, bytes: usize) -> Outcome<()> {
        self.has_room(bytes).map(|()| self.allocated += bytes)
    }

    /// To ask before making something large.
    pub(super) fn has_room(&self, bytes: usize) -> Outcome<()> {
        if bytes > MAX_ALLOCATED - self.allocated {
            return Err(Stop::Limit(format!(
                "the template creates more than the limit of {} MiB of values",
                MAX_ALLOCATED >> 20
            )));
        }
        Ok(())
    }

    /// Counts the parts of a result that are new, which nothing else holds.
    pub(super) fn account_for(&mut self, value: &Val) -> Outcome<()> {
        match value {
            Val::Str(text) | Val::Bytes(text) if Rc::strong_count(text) == 1 => {
                within_limits(text.len(), 0).and_then(|()| self.allocate(ITEM_BYTES + text.len()))
            }
            Val::List(list) if Rc::strong_count(list) == 1 => {
                self.allocate(ENTRY_BYTES + list.items.len() * ITEM_BYTES)?;
                list.items.iter().try_for_each(|item| self.account_for(item))
            }
            Val::Map(map) if Rc::strong_count(map) == 1 => {
                self.allocate(EMPTY_MAP_BYTES)?;
                map.entries.borrow().iter().try_for_each(|(key, item)| {
                    self.allocate(ENTRY_BYTES + key.len()).and_then(|()| self.account_for(item))
                })
            }
            Val::Struct(object) if Rc::strong_count(object) == 1 => {
                self.allocate(EMPTY_MAP_BYTES + 4 * object.text.as_ref().map_or(0, String::len))
            }
            _ => Ok(()),
        }
    }

    /// Changes a map in place.
    pub(super) fn insert(&mut self, map: &Rc<Map>, key: Text, value: Val) -> Outcome<()> {
        self.changed.entry(Rc::as_ptr(map)).or_insert_with(|| Rc::downgrade(map));
        let replaced = map.entries.borrow_mut().insert(key, value);
        self.allocate(if replaced.is_some() { 0 } else { ENTRY_BYTES })
    }

    /// A number below `bound`, from SplitMix64.
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        self.chance = self.chance.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.chance ^ (self.chance >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)).checked_rem(bound).unwrap_or(0)
    }
}

/// Every cycle of values passes through a changed map, so emptying those frees them all.
impl Drop for Runtime {
    fn drop(&mut self) {
        self.changed.values().filter_map(Weak::upgrade).for_each(|map| drop(map.entries.take()));
    }
}
