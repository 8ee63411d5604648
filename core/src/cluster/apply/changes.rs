//! What a write has changed, from which a preview and an apply both take the object's status.

use serde_json::Value;

use super::applier::{Applier, Attempt};
use super::{Outcome, is_own_manager};
use crate::cluster::{Row, Status, Written};
use crate::drift::{Change, Differ, Versions};
use crate::object::Read;

impl Applier<'_> {
    /// Without `is_unguarded`, nobody else can have written between `before` and our write.
    pub(super) fn outcome(
        &self,
        attempt: &Attempt,
        before: Option<Value>,
        Written { object, created, warnings }: Written,
        is_unguarded: bool,
    ) -> Outcome {
        let (status, changes) = match &before {
            _ if created => (Status::Created, Vec::new()),
            None => (Status::Configured, Vec::new()),
            Some(before) if *before == object => (Status::Unchanged, Vec::new()),
            Some(before) => {
                let versions = Versions::new(before, &object, attempt.splits_status, &self.schemas);
                let manager = &self.client.options().field_manager;
                // A field that we have taken over and emptied is no longer there to show its manager.
                let is_of_others = is_unguarded
                    && applied_fields(before, manager) == applied_fields(&object, manager)
                    && versions.differ_only_in_fields_of_others(manager);
                match versions.are_equal() || is_of_others {
                    true => (Status::Unchanged, Vec::new()),
                    false => (Status::Configured, self.changes(attempt, &versions)),
                }
            }
        };
        let row = Row { diagnostics: warnings, changes, ..Row::new(attempt.item.id(), status) };
        Outcome { row, before, after: Some(object) }
    }

    pub(super) fn changes(&self, attempt: &Attempt, versions: &Versions) -> Vec<Change> {
        versions.changes(attempt.item.manifest, self.client.redactor().as_ref())
    }

    /// Where the live object departs from the manifest, for a write that has no result to compare.
    pub(super) fn drift(&self, attempt: &Attempt, live: &Value) -> Vec<Change> {
        let options = self.client.masked_diff(attempt.ignore);
        let differ = Differ::new(&self.schemas, &options).masking_as(self.client.redactor());
        differ.object(attempt.item.manifest, live).changes
    }

    pub(super) fn is_sole_writer(&self, object: &Value) -> bool {
        object.at("metadata.managedFields").items().iter().all(|entry| {
            entry["subresource"] == "status"
                || is_own_manager(entry.at("manager").text(), &self.client.options().field_manager)
        })
    }
}

fn applied_fields<'a>(object: &'a Value, manager: &str) -> Option<&'a Value> {
    let mut entries = object.at("metadata.managedFields").items().iter();
    entries
        .find(|entry| entry["manager"] == manager && entry["operation"] == "Apply")
        .map(|it| &it["fieldsV1"])
}
