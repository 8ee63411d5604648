//! Takes over the fields that were applied in another way. Without this, a changed field would conflict with its own
//! past, and a removed one would stay.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::applier::{Applier, Attempt};
use super::client_side::last_applied;
use super::write::MOST_CONFLICTS;
use crate::cluster::WriteOptions;
use crate::cluster::fields::entry::{self, Entry};
use crate::cluster::fields::{UNKNOWN_WRITER, Writer};
use crate::diagnostic::{Code, Error};
use crate::merge::PatchType;
use crate::stored::LAST_APPLIED;

pub(in crate::cluster) const OF_KUBECTL: &str = "kubectl-client-side-apply";
/// Our patches are recorded under these endings, so that they can be told from a user's own patches.
const INSTRUCTIONS: &str = "-instructions";
const HANDOVER: &str = "-handover";

/// Whether an apply by `ours` writes under this name.
pub(in crate::cluster) fn is_own_manager(name: &str, ours: &str) -> bool {
    name.strip_prefix(ours).is_some_and(|ending| ["", INSTRUCTIONS, HANDOVER].contains(&ending))
}

impl Applier<'_> {
    /// The manager of the patches that carry out merge instructions.
    pub(super) fn instructions_manager(&self) -> String {
        format!("{}{INSTRUCTIONS}", self.client.options().field_manager)
    }

    /// The manager of the patches that stand in for a server-side apply.
    pub(super) fn handover_manager(&self) -> String {
        format!("{}{HANDOVER}", self.client.options().field_manager)
    }

    /// The live object, in which our apply owns what client-side applies and our patches wrote. `None` if they wrote nothing.
    pub(super) fn taken_over(&self, live: &Value, writer: &Writer) -> Option<Value> {
        let ours = writer.manager;
        let annotation = ["f:metadata", "f:annotations", &format!("f:{LAST_APPLIED}")].map(str::to_owned);
        let mut entries = writer.entries_of(live);
        let has_annotation = |entry: &Entry| entry.fields.contains(annotation.as_slice());
        let was_applied = entries.iter().any(has_annotation);
        // These may have written more than was applied, so only the annotation tells which of their fields count.
        let is_mixed = |entry: &Entry| {
            let may_have_applied = [ours, "kubectl-create"].contains(&entry.manager.as_str());
            !entry.is_apply
                && (entry.manager == UNKNOWN_WRITER || (may_have_applied && !has_annotation(entry)))
        };
        let is_forerunner = |entry: &Entry| {
            let is_named = entry.manager == OF_KUBECTL
                || (entry.manager != ours && is_own_manager(&entry.manager, ours));
            !entry.is_apply
                && entry.subresource.is_empty()
                && (is_named || has_annotation(entry) || (was_applied && is_mixed(entry)))
        };
        let mut heir = entries.iter().find(|entry| is_forerunner(entry))?.clone();
        (heir.manager, heir.is_apply, heir.fields) = (ours.to_owned(), true, BTreeSet::new());
        for entry in entries.iter_mut().filter(|entry| is_forerunner(entry) || self.is_own_apply(entry)) {
            let applied = is_mixed(entry).then(|| writer.fields_of(&last_applied(live)));
            let is_applied = |field: &Vec<String>| {
                *field == annotation || applied.as_ref().is_none_or(|it| it.contains(field))
            };
            heir.fields.extend(entry.fields.extract_if(.., is_applied));
        }
        entries.push(heir);
        let mut object = live.clone();
        entry::write(&mut object, entries);
        Some(object)
    }

    /// The server has recorded the fields that a rewrite changed as those of a patch. This makes them our apply's, and
    /// changes no value. If it does not get through, the next apply takes them over.
    pub(super) async fn claim(
        &self,
        attempt: &Attempt<'_>,
        wanted: &Value,
        mut live: Value,
    ) -> Result<(), Error> {
        let (target, patcher) = (&attempt.item.target, self.handover_manager());
        let own = |entries: &[Entry]| entries.iter().find(|entry| self.is_own_apply(entry)).cloned();
        let planned = own(&entry::read(wanted).unwrap_or_default());
        for _ in 0..MOST_CONFLICTS {
            let mut entries = entry::read(&live).unwrap_or_default();
            let is_as_planned =
                own(&entries).map(|it| it.fields).as_ref() == planned.as_ref().map(|it| &it.fields);
            if live.is_null() || (is_as_planned && entries.iter().all(|entry| entry.manager != patcher)) {
                break;
            }
            entries.retain(|entry| entry.manager != patcher && !self.is_own_apply(entry));
            entries.extend(planned.clone());
            let mut patch = json!({"metadata": {"resourceVersion": live["metadata"]["resourceVersion"]}});
            entry::write(&mut patch, entries);
            match self.client.patch(target, &patch, PatchType::Merge, &WriteOptions::default()).await {
                Err(error) if error.code() == Code::Conflict => {}
                claimed => return claimed.map(drop),
            }
            live = self.client.get(target).await?.unwrap_or_default();
        }
        Ok(())
    }

    fn is_own_apply(&self, entry: &Entry) -> bool {
        entry.is_apply && entry.subresource.is_empty() && entry.manager == self.client.options().field_manager
    }
}
