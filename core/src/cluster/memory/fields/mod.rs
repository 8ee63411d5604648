//! Server-side apply, and the record of who manages which field.

mod entry;
mod merge;
mod set;

use serde_json::{Value, json};

use super::admit::BAD_MANIFEST;
use super::json::at;
use super::refusal::{Outcome, Refusal};
use crate::schema::{Node, Shape};
use entry::Entry;
use set::{Field, FieldSet};

/// The fields of `metadata` that nobody manages.
const UNMANAGED: &str = "f:creationTimestamp f:generation f:managedFields f:name f:namespace f:resourceVersion \
    f:selfLink f:uid";

/// One write by one manager.
pub(super) struct Writer<'a> {
    pub(super) manager: &'a str,
    pub(super) api_version: &'a str,
    pub(super) subresource: &'a str,
    pub(super) splits_status: bool,
    pub(super) time: String,
    pub(super) root: Option<Node<'a>>,
}

impl Writer<'_> {
    /// Gives the manager every field that it changed.
    pub(super) fn update(&self, live: Option<&Value>, object: &mut Value) {
        let given = entry::read(object).filter(|given| !given.is_empty() && self.subresource.is_empty());
        let mut entries = given.or_else(|| entry::read(live?)).unwrap_or_default();
        let is_reset = *at(object, "metadata.managedFields") == json!([{}]);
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

    pub(super) fn apply(&self, live: &Value, manifest: &Value, force: bool) -> Outcome<Value> {
        if let Some(item) = merge::repeated_item(manifest, self.root) {
            return Err(Refusal::new(500, format!("{BAD_MANIFEST}: {} is there twice", set::spell(&item))));
        }
        let mut others = entry::read(live).unwrap_or_default();
        if others.is_empty() {
            let found = self.entry(false, self.compare(&blank(self.root), live).0);
            others.push(Entry { manager: "before-first-apply".to_owned(), ..found });
        }
        let claimed =
            set::contents(manifest, self.root).into_iter().filter(|(_, content)| content.is_claimed);
        let mut own =
            self.entry(true, claimed.map(|(field, _)| field).filter(|it| self.manages(it)).collect());
        let last = take_own(&mut others, &own);

        let kept = set::with_parents(others.iter().chain([&own]).flat_map(|entry| &entry.fields));
        let mut gone = set::with_parents(last.iter().flat_map(|last| &last.fields));
        gone.retain(|field| !kept.contains(field) && self.manages(field));
        let merged = merge::merge(live, manifest, self.root);
        let mut object = merge::without(&merged, self.root, &mut Field::new(), &gone);

        let (changed, removed) = self.compare(live, &object);
        if !force {
            entry::check_conflicts(&others, &changed)?;
        }
        take_away(&mut others, &changed, &removed);
        if let Some(last) = last.filter(|_| changed.is_empty() && removed.is_empty()) {
            own.time = last.time;
        }
        others.push(own);
        entry::write(&mut object, others);
        Ok(object)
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

fn take_own(entries: &mut Vec<Entry>, own: &Entry) -> Option<Entry> {
    entries.iter().position(|entry| entry.is_same_writer(own)).map(|index| entries.remove(index))
}

fn take_away(entries: &mut [Entry], changed: &FieldSet, removed: &FieldSet) {
    for entry in entries {
        entry.fields.retain(|field| !changed.contains(field) && !removed.contains(field));
    }
}

/// What a built-in kind has before anything is set: the structs that cannot be absent.
fn blank(node: Option<Node>) -> Value {
    let is_there =
        |field: &Node| field.is_builtin() && field.shape() == Shape::Struct && field.default().is_some();
    let fields = node.into_iter().flat_map(Node::fields).filter(|(_, field)| is_there(field));
    fields.map(|(name, field)| (name, blank(Some(field)))).collect()
}
