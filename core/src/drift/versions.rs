//! Compares two versions of one stored object. Both come from the server, so every difference counts: a null is a
//! value, and so is the order of a list.

use std::collections::HashMap;

use serde_json::Value;

use super::canonical::{Role, Slot};
use super::changes::Presenter;
use super::compare::Finding;
use super::cursor::{Cursor, Item, NOWHERE};
use super::lists::identified;
use super::ownership::Ownership;
use super::prepare::Prepared;
use super::report::{Change, ChangeKind};
use crate::manifest::Manifest;
use crate::object::{Read, is_zero};
use crate::redact::Redactor;
use crate::schema::{Schemas, Shape};
use crate::stored::without_server_fields;

/// An object before and after a write.
pub(crate) struct Versions<'a> {
    before: &'a Value,
    after: &'a Value,
    /// Without what the server keeps up by itself. `desired` is the later one.
    objects: Prepared,
    findings: Vec<Finding>,
}

impl<'a> Versions<'a> {
    /// Unless the kind `splits_status` off into a subresource, that is a field like any other.
    pub(crate) fn new(before: &'a Value, after: &'a Value, splits_status: bool, schemas: &Schemas) -> Self {
        let [live, desired] = [before, after].map(|object| {
            let mut compared = without_server_fields(object);
            if let Some((fields, status)) = compared.as_object_mut().zip(object.get("status")) {
                fields.extend((!splits_status).then(|| ("status".to_owned(), status.clone())));
            }
            compared
        });
        let root = Slot::root(schemas.root(after.api_version(), after.kind()));
        let metadata = Slot { node: Some(schemas.object_meta()), role: Role::Field };
        let mut walk = Walk(Vec::new());
        walk.fields(Cursor::Root, &desired, &live, &|name| {
            if name == "metadata" { metadata } else { root.field(name) }
        });
        Self { before, after, objects: Prepared { desired, live }, findings: walk.0 }
    }

    pub(crate) fn are_equal(&self) -> bool {
        self.findings.is_empty()
    }

    /// Then the difference is that of another writer, who came between our read and our write.
    pub(crate) fn differ_only_in_fields_of_others(&self, manager: &str) -> bool {
        let (before, after) = (
            Ownership::of(self.before, &self.objects.live),
            Ownership::of(self.after, &self.objects.desired),
        );
        self.findings.iter().all(|finding| {
            let earlier = finding.live_path().map(|path| before.managers(path));
            let later = finding.desired_path().map(|path| after.managers(path));
            let managers: Vec<_> = earlier.into_iter().chain(later).flatten().collect();
            finding.kind != ChangeKind::Reordered && !managers.is_empty() && !managers.contains(&manager)
        })
    }

    /// `manifest` gives the changes their lines.
    pub(crate) fn changes(&self, manifest: &Manifest, redactor: Option<&Redactor>) -> Vec<Change> {
        let ownership = Ownership::of(self.before, &self.objects.live);
        let presenter = Presenter::new(manifest, &self.objects, redactor);
        let manager = |finding: &Finding| ownership.managers(finding.live_path()?).first().copied();
        self.findings.iter().map(|finding| presenter.change(finding, manager(finding))).collect()
    }
}

struct Walk(Vec<Finding>);

impl Walk {
    fn value(&mut self, cursor: Cursor<'_>, new: Option<&Value>, old: Option<&Value>, slot: Slot<'_>) {
        if new == old {
            return;
        }
        // Go has one spelling for an empty and an absent map or list, so their parts come and go one by one.
        let is_open =
            slot.role == Role::Field && matches!(slot.builtin_shape(), Some(Shape::List | Shape::Map));
        let sides = [new, old].map(|side| side.unwrap_or(&Value::Null));
        let are =
            |has_type: fn(&Value) -> bool| sides.iter().all(|it| has_type(it) || (is_open && it.is_null()));
        let lists = sides.map(|side| side.items());
        match (new, old) {
            _ if is_open && sides.into_iter().all(is_zero) => {}
            _ if are(Value::is_object) => self.fields(cursor, sides[0], sides[1], &|name| slot.field(name)),
            _ if are(Value::is_array) && slot.has_keyed_items() => self.by_key(cursor, lists, slot),
            _ if are(Value::is_array) && lists[0].len() == lists[1].len() => {
                self.by_position(cursor, lists, slot)
            }
            (None, _) => self.0.push(Finding::at(cursor, ChangeKind::Extra)),
            (_, None) => self.0.push(Finding::at(cursor, ChangeKind::Missing)),
            _ => self.0.push(Finding::at(cursor, ChangeKind::Changed)),
        }
    }

    fn fields<'s>(
        &mut self,
        cursor: Cursor<'_>,
        new: &Value,
        old: &Value,
        slot_of: &dyn Fn(&str) -> Slot<'s>,
    ) {
        let keys = |side| Value::as_object(side).into_iter().flat_map(|fields| fields.keys());
        for name in keys(new).chain(keys(old).filter(|name| new.get(name).is_none())) {
            self.value(Cursor::Key(&cursor, name), new.get(name), old.get(name), slot_of(name));
        }
    }

    fn by_position(&mut self, cursor: Cursor<'_>, [new, old]: [&[Value]; 2], slot: Slot<'_>) {
        for (index, (new, old)) in new.iter().zip(old).enumerate() {
            let selector = crate::path::Segment::Index(index);
            let item = Item { desired_index: index, live_index: index, identity: String::new(), selector };
            self.value(Cursor::Item(&cursor, &item), Some(new), Some(old), slot.item());
        }
    }

    fn by_key(&mut self, cursor: Cursor<'_>, lists: [&[Value]; 2], slot: Slot<'_>) {
        let [new, old] = lists.map(|items| identified(items, slot));
        let mut unmatched: HashMap<_, _> =
            old.iter().map(|(item, value)| (&item.identity, (item, *value))).collect();
        let mut order = Vec::new();
        for (item, value) in new {
            let before = unmatched.remove(&item.identity);
            order.extend(before.map(|(item, _)| item.live_index));
            let item = Item { live_index: before.map_or(NOWHERE, |(item, _)| item.live_index), ..item };
            self.value(
                Cursor::Item(&cursor, &item),
                Some(value),
                before.map(|(_, value)| value),
                slot.item(),
            );
        }
        for (item, _) in old.iter().filter(|(item, _)| unmatched.contains_key(&item.identity)) {
            let item = Item {
                desired_index: NOWHERE,
                identity: String::new(),
                selector: item.selector.clone(),
                ..*item
            };
            self.0.push(Finding::at(Cursor::Item(&cursor, &item), ChangeKind::Extra));
        }
        if !order.is_sorted() {
            self.0.push(Finding::at(cursor, ChangeKind::Reordered));
        }
    }
}
