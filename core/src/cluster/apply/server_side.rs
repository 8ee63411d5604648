//! Plans a server-side apply.
//!
//! Most objects get just that request. Where fields have to be taken over or repaired first, that would take several,
//! and a dry run of the last would not see the others. Then we work out the result, and send it as one patch.

use serde_json::{Value, json};

use super::applier::{Applier, Attempt};
use super::ignore::{Theirs, leave_to_others};
use super::repair::repaired;
use super::write::Write;
use crate::cluster::client::CONFLICT_HELP;
use crate::cluster::field_path;
use crate::cluster::fields::{ApplyError, Writer, entry};
use crate::cluster::memory::timestamp;
use crate::diagnostic::{Code, Diagnostic, Error, quote};

impl Applier<'_> {
    pub(super) async fn plan_server_side(
        &self,
        attempt: &Attempt<'_>,
        stored: &Value,
        mut needs_rewrite: bool,
    ) -> Result<Write, Error> {
        let writer = self.writer(attempt);
        let taken_over = self.taken_over(stored, &writer);
        let live = taken_over.as_ref().unwrap_or(stored);
        let mut desired = attempt.desired.clone();
        let theirs = Theirs::OmitUnless(&self.client.options().field_manager);
        if leave_to_others(&mut desired, live, attempt.ignore, &self.schemas, theirs) {
            // The values that were copied must still be the live ones.
            desired["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        }
        needs_rewrite |= taken_over.is_some();
        let merged = writer.apply(live, &desired, attempt.write.force_conflicts, |merged| {
            repaired(merged, live, &desired, writer.root).inspect(|_| needs_rewrite = true)
        });
        match merged {
            Ok(merged) => self.across_versions(attempt, stored, desired, merged, needs_rewrite).await,
            Err(fault) if needs_rewrite => Err(refusal(fault, &desired)),
            // The server says it in its own words.
            Err(_) => Ok(Write::Apply(desired)),
        }
    }

    /// Refuses a manifest that a create would take, and a server-side apply would not.
    pub(super) fn check_appliable(&self, attempt: &Attempt) -> Result<(), Error> {
        let created = self.writer(attempt).apply(&json!({}), attempt.desired, true, |_| None);
        created.map(drop).map_err(|fault| refusal(fault, attempt.desired))
    }

    /// The server reads a custom resource in the version of each of its managers, and fails for good on a field which
    /// that version lacks. Recording them all in the manifest's version ends this, but a field may mean something else there.
    async fn across_versions(
        &self,
        attempt: &Attempt<'_>,
        live: &Value,
        desired: Value,
        mut merged: Value,
        needs_rewrite: bool,
    ) -> Result<Write, Error> {
        let version = &attempt.item.target.api_version;
        let is_custom = self.schema_of(attempt).is_none_or(|root| !root.is_builtin);
        let other = entry::read(live).into_iter().flatten().find(|entry| entry.api_version != *version);
        let plain = Write::Apply(desired);
        let Some(other) = other.filter(|_| is_custom) else {
            return Ok(if needs_rewrite { Write::Rewrite(merged) } else { plain });
        };
        let probe = attempt.as_dry_run().forced();
        let is_stuck =
            self.send(&probe, &plain, Some(live)).await.is_err_and(|it| is_of_another_version(&it));
        if !is_stuck {
            return Ok(if needs_rewrite { Write::Rewrite(merged) } else { plain });
        }
        if !attempt.write.force_conflicts {
            let message = format!(
                "the server cannot apply it as {}: {} has written it as {}, which lacks some of its fields",
                quote(version),
                quote(&other.manager),
                quote(&other.api_version)
            );
            return Err(Error::new(Code::FieldConflict, message).with_help(
                "apply it once with `--force-conflicts`, which records its managers in the new version",
            ));
        }
        let mut entries = entry::read(&merged).unwrap_or_default();
        entries.iter_mut().for_each(|entry| entry.api_version.clone_from(version));
        entry::write(&mut merged, entry::united(entries));
        Ok(Write::Rewrite(merged))
    }

    fn writer<'w>(&'w self, attempt: &'w Attempt) -> Writer<'w> {
        Writer {
            manager: &self.client.options().field_manager,
            api_version: &attempt.item.target.api_version,
            subresource: "",
            splits_status: attempt.splits_status,
            time: timestamp(self.client.now()),
            root: self.schema_of(attempt),
        }
    }
}

/// An unknown field of the manifest itself gives the same words, after others.
fn is_of_another_version(error: &Error) -> bool {
    let message = &error.diagnostic().message;
    error.code() == Code::Rejected
        && message.contains("not declared in schema")
        && !message.contains("typed patch object")
}

fn refusal(fault: ApplyError, desired: &Value) -> Error {
    let rejected = |field: &str, why| Diagnostic::error(Code::Rejected, format!("{} {why}", quote(field)));
    let (field, mut refusal) = match &fault {
        ApplyError::RepeatedItem(field) => (field.as_str(), rejected(field, "is there twice")),
        ApplyError::ForbiddenNull(field) => (field.as_str(), rejected(field, "takes no null")),
        ApplyError::Conflicts(conflicts) => {
            let message = conflicts.message().replace(char::is_control, " ");
            let first = conflicts.causes().next().map_or("", |(field, _)| field);
            (first, Diagnostic::error(Code::FieldConflict, message).with_help(CONFLICT_HELP))
        }
    };
    refusal.path = field_path::find(field, desired);
    refusal.into()
}
