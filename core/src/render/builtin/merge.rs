//! Crossplane's policies for merging one value into another.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::object::is_zero;

#[derive(Clone, Copy)]
pub(super) struct Merge {
    /// Whether the source wins a conflict. An empty target always gives way.
    pub(super) overrides: bool,
    pub(super) appends: bool,
}

/// A list was to be appended to something else.
pub(super) struct NoList;

impl Merge {
    pub(super) fn apply(self, target: &mut Value, mut source: Value) -> Result<(), NoList> {
        if target.is_null() || source.is_null() {
            *target = source;
            return Ok(());
        }
        // Only the outermost list is kept from getting an item twice.
        if let (true, Value::Array(held), Value::Array(items)) = (self.appends, &*target, &mut source) {
            let held: BTreeSet<String> = held.iter().map(canonical).collect();
            items.retain(|item| !held.contains(&canonical(item)));
        }
        self.values(target, source)
    }

    fn values(self, target: &mut Value, source: Value) -> Result<(), NoList> {
        match (target, source) {
            (Value::Object(target), Value::Object(source)) => return self.maps(target, source),
            (Value::Array(held), Value::Array(items)) if self.appends => held.extend(items),
            (target, Value::Array(_)) if self.appends && !target.is_null() => return Err(NoList),
            (target, source) if self.overrides || is_zero(target) => *target = source,
            _ => {}
        }
        Ok(())
    }

    fn maps(self, target: &mut Map<String, Value>, source: Map<String, Value>) -> Result<(), NoList> {
        let mut entries = source.into_iter().filter(|(_, value)| self.overrides || !value.is_null());
        entries.try_for_each(|(key, value)| self.values(target.entry(key).or_insert(Value::Null), value))
    }
}

/// `ForceMergeObjects`: maps are merged all the way down, and all else is replaced.
pub(super) fn force_merge(target: &mut Map<String, Value>, source: Map<String, Value>) {
    // Only appending can fail.
    let _ = Merge { overrides: true, appends: false }.maps(target, source);
}

fn canonical(value: &Value) -> String {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}
