//! Server-side apply, and the record of who manages which field, as in `sigs.k8s.io/structured-merge-diff`.
//!
//! The in-memory cluster runs on it, and an apply asks it what a real server cannot show in a dry run.

pub(super) mod entry;
mod merge;
mod set;

use std::cell::LazyCell;

use serde_json::{Value, json};

use crate::object::Read;
use crate::schema::{Node, Shape};
use entry::{Conflicts, Entry};
use set::{Field, FieldSet};

pub(super) use set::parts;

/// The fields of `metadata` that nobody manages.
const UNMANAGED: &str = "f:creationTimestamp f:generation f:managedFields f:name f:namespace f:resourceVersion \
    f:selfLink f:uid";

/// The manager that the server invents for an object which has none.
pub(super) const UNKNOWN_WRITER: &str = "before-first-apply";

/// Why the server refuses an apply before it validates the result. Fields are spelt as it spells them.
pub(super) enum ApplyError {
    /// This item has the key of an earlier one.
    RepeatedItem(String),
    ForbiddenNull(String),
    Conflicts(Conflicts),
}

/// One write by one manager.
pub(super) struct Writer<'a> {
    pub(super) manager: &'a str,
    pub(super) api_version: &'a str,
    pub(super) subresource: &'a str,
    pub(super) splits_status: bool,
    pub(super) time: String,
    pub(super) root: Option<&'a Node>,
}

impl Writer<'_> {
    /// Gives the manager every field that it changed.
    pub(super) fn update(&self, live: Option<&Value>, object: &mut Value) {
        let given = entry::read(object).filter(|given| !given.is_empty() && self.subresource.is_empty());
        let mut entries = given.or_else(|| entry::read(live?)).unwrap_or_default();
        let is_reset = *object.at("metadata.managedFields") == json!([{}]);
        // An object that has no record gets one only by an apply.
        if live.is_some() && (is_reset || entries.is_empty()) {
            return entry::write(object, Vec::new());
        }
        let (changed, removed) = self.compare(live.unwrap_or(&blank(self.root)), object);
        take_away(&mut entries, &changed, &removed);
        if !changed.is_empty() {
            let mut own = self.entry(false, changed);
            own.fields.extend(take_own(&mut entries, &own).into_iter().flat_map(|last| last.fields));
            entries.push(own);
        }
        entry::write(object, entries);
    }

    /// `repair` may change the merged object. What it removes is taken from its managers, as a changed field is.
    pub(super) fn apply(
        &self,
        live: &Value,
        manifest: &Value,
        force: bool,
        repair: impl FnOnce(&Value) -> Option<Value>,
    ) -> Result<Value, ApplyError> {
        if let Some(item) = merge::repeated_item(manifest, self.root) {
            return Err(ApplyError::RepeatedItem(set::spell(&item)));
        }
        let mut others = self.entries_of(live);
        let claimed =
            set::contents(manifest, self.root).into_iter().filter(|(_, content)| content.is_claimed);
        let mut own =
            self.entry(true, claimed.map(|(field, _)| field).filter(|it| self.manages(it)).collect());
        let last = take_own(&mut others, &own);

        let kept = set::with_parents(others.iter().chain([&own]).flat_map(|entry| &entry.fields));
        let mut gone = set::with_parents(last.iter().flat_map(|last| &last.fields));
        gone.retain(|field| !kept.contains(field) && self.manages(field));
        let merged = merge::merge(live, manifest, self.root);
        let pruned = merge::without(&merged, self.root, &mut Field::new(), &gone);
        let repaired = repair(&pruned);
        let mut contested = repaired.iter().flat_map(|it| self.compare(&pruned, it).1).collect::<FieldSet>();
        let mut object = repaired.unwrap_or(pruned);

        let (changed, removed) = self.compare(live, &object);
        contested.extend(changed.iter().cloned().chain(items_within(&others, &changed, &object, self.root)));
        if let Some(conflicts) = Conflicts::among(&others, &contested).filter(|_| !force) {
            return Err(ApplyError::Conflicts(conflicts));
        }
        let null = self.root.and_then(|root| merge::forbidden_null(&object, root));
        if let Some(null) = null.filter(|field| self.manages(field)) {
            return Err(ApplyError::ForbiddenNull(set::spell(&null)));
        }
        take_away(&mut others, &changed, &removed);
        if let Some(last) = last.filter(|_| changed.is_empty() && removed.is_empty()) {
            own.time = last.time;
        }
        others.push(own);
        entry::write(&mut object, others);
        Ok(object)
    }

    /// The managers that an apply meets.
    pub(super) fn entries_of(&self, live: &Value) -> Vec<Entry> {
        let unknown =
            || Entry { manager: UNKNOWN_WRITER.to_owned(), ..self.entry(false, self.fields_of(live)) };
        entry::read(live).filter(|entries| !entries.is_empty()).unwrap_or_else(|| vec![unknown()])
    }

    /// The fields that a create of this object would give to its manager.
    pub(super) fn fields_of(&self, object: &Value) -> FieldSet {
        self.compare(&blank(self.root), object).0
    }

    fn entry(&self, is_apply: bool, fields: FieldSet) -> Entry {
        Entry {
            manager: self.manager.to_owned(),
            is_apply,
            api_version: self.api_version.to_owned(),
            subresource: self.subresource.to_owned(),
            time: self.time.clone(),
            fields,
        }
    }

    /// The fields that are new or have another value, and those that are gone.
    fn compare(&self, old: &Value, new: &Value) -> (FieldSet, FieldSet) {
        let mut before = set::contents(old, self.root);
        let after = set::contents(new, self.root).into_iter();
        let changed =
            after.filter(|(field, now)| before.remove(field).is_none_or(|was| was.whole != now.whole));
        let changed = changed.map(|(field, _)| field).filter(|field| self.manages(field)).collect();
        (changed, before.into_keys().filter(|field| self.manages(field)).collect())
    }

    fn manages(&self, field: &[String]) -> bool {
        match (field.first().map_or("", String::as_str), field.get(1)) {
            ("f:status", _) => !self.splits_status || self.subresource == "status",
            _ if self.subresource == "status" => false,
            ("f:apiVersion" | "f:kind", _) | ("f:metadata", None) => false,
            ("f:metadata", Some(name)) => !UNMANAGED.split(' ').any(|known| known == name),
            _ => true,
        }
    }
}

/// The items that managers hold in a changed list which we take for one value, because our schema lacks it.
fn items_within(entries: &[Entry], changed: &FieldSet, object: &Value, root: Option<&Node>) -> FieldSet {
    let contents = LazyCell::new(|| set::contents(object, root));
    let is_replaced =
        |list: &[String]| changed.contains(list) && contents.get(list).is_some_and(|it| it.whole.is_some());
    let is_inside = |field: &&Field| {
        field.split_last().is_some_and(|(item, list)| !item.starts_with("f:") && is_replaced(list))
    };
    entries.iter().flat_map(|entry| &entry.fields).filter(is_inside).cloned().collect()
}

fn take_own(entries: &mut Vec<Entry>, own: &Entry) -> Option<Entry> {
    entries.iter().position(|entry| entry.is_same_writer(own)).map(|index| entries.remove(index))
}

fn take_away(entries: &mut [Entry], changed: &FieldSet, removed: &FieldSet) {
    for entry in entries {
        entry.fields.retain(|field| !changed.contains(field) && !removed.contains(field));
    }
}

/// What a built-in kind has before anything is set: the structs that cannot be absent.
fn blank(node: Option<&Node>) -> Value {
    let is_there =
        |field: &&Node| field.is_builtin && field.shape == Shape::Struct && field.default.is_some();
    let fields = node.into_iter().flat_map(Node::fields).filter(|(_, field)| is_there(field));
    fields.map(|(name, field)| (name, blank(Some(field)))).collect()
}
