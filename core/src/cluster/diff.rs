//! What an apply would change: its dry run, as a diff.

use super::apply::{OF_KUBECTL, Outcome, Results, is_own_manager};
use super::batch::{Batch, Purpose, stops_all};
use super::{ApplyOptions, Client, Event, Row, Status};
use crate::diagnostic::Error;
use crate::drift::{Change, ChangeKind, DiffOptions, DiffReport, DiffStatus, Differ, ResourceDiff};
use crate::manifest::{Loaded, Manifest};
use crate::path::PathRule;

impl Client {
    /// Shows what [`Client::apply`] would do with these options: the same status for each object, every field that
    /// would change, and the objects that would be pruned.
    ///
    /// The row of an object that the apply would fail on has the error, and the fields that are at stake.
    pub async fn diff(&self, loaded: &Loaded, options: &ApplyOptions) -> Result<DiffReport, Error> {
        self.diff_with(loaded, options, Purpose::Apply).await
    }

    pub(super) async fn diff_with(
        &self,
        loaded: &Loaded,
        options: &ApplyOptions,
        purpose: Purpose,
    ) -> Result<DiffReport, Error> {
        let options = ApplyOptions { dry_run: true, ..options.clone() };
        let batch = Batch::of(self, loaded, purpose).await?;
        let Results { applied, leftovers, notes, schemas, redactor } =
            self.without_rows().run(&batch, &options).await?;
        let mut findings = applied.iter().flat_map(|outcome| &outcome.row.diagnostics);
        if let Some(failure) = findings.find(|finding| stops_all(finding.code)) {
            return Err(failure.clone().into());
        }
        let how = DiffOptions {
            additions: options.additions,
            field_manager: Some(self.options().field_manager.clone()),
            ..self.masked_diff(&options.ignore)
        };
        let pruned = leftovers.iter().flat_map(|outcome| &outcome.before);
        let differ = Differ::new(&schemas, &how).masking_as(redactor).knowing(pruned);
        let of_item = |(mut outcome, manifest): (Outcome, _)| {
            if how.additions {
                let additions = self.additions(&differ, manifest, &outcome);
                outcome.row.changes.extend(additions);
            }
            as_diff(&differ, manifest, outcome.row)
        };
        let rows: Vec<_> =
            applied.into_iter().zip(batch.items.iter().map(|item| item.manifest)).map(of_item).collect();
        let of_broken = |Row { id, diagnostics, .. }| ResourceDiff::unknown(id, diagnostics);
        let rows = batch.in_input_order(&rows, of_broken, |row| (&mut row.id, &mut row.diagnostics));
        let of_leftover =
            |Outcome { row, before, .. }| as_diff(&differ, &before.unwrap_or_default().into(), row);
        Ok(DiffReport {
            notes,
            ..rows.into_iter().chain(leftovers.iter().cloned().map(of_leftover)).collect()
        })
    }

    /// The settings of a diff that hides what this client hides.
    pub(super) fn masked_diff(&self, ignore: &[PathRule]) -> DiffOptions {
        DiffOptions {
            ignore: ignore.to_vec(),
            sensitive: self.options().sensitive.clone(),
            visible: self.options().visible.clone(),
            show_secrets: self.options().show_secrets,
            ..DiffOptions::default()
        }
    }

    /// What other managers have added, and the apply would leave.
    fn additions(&self, differ: &Differ, manifest: &Manifest, outcome: &Outcome) -> Vec<Change> {
        let remaining = outcome.after.as_ref().or(outcome.before.as_ref()).filter(|_| !outcome.is_new());
        let mut changes = remaining.map(|object| differ.object(manifest, object).changes).unwrap_or_default();
        changes.retain(|change| {
            // Beside the manifest's fields, a client-side apply is recorded for the defaults.
            let is_applier =
                |it: &String| it == OF_KUBECTL || is_own_manager(it, &self.options().field_manager);
            let is_ours = change.manager.as_ref().is_some_and(is_applier);
            let is_known = outcome.row.changes.iter().any(|known| known.path == change.path);
            change.kind == ChangeKind::Extra && !is_ours && !is_known
        });
        changes.into_iter().map(|change| Change { stays: true, ..change }).collect()
    }

    /// A diff's observer is not told of objects as "created" or "pruned".
    fn without_rows(&self) -> Self {
        let client = self.clone();
        self.observed_by(move |event| {
            if !matches!(event, Event::Finished(_)) {
                client.tell(|| event.clone());
            }
        })
    }
}

fn as_diff(
    differ: &Differ,
    object: &Manifest,
    Row { id, status, diagnostics, changes, .. }: Row,
) -> ResourceDiff {
    let status = match status {
        Status::Created => DiffStatus::Missing,
        Status::Unchanged if changes.is_empty() => DiffStatus::Unchanged,
        Status::Unchanged | Status::Configured => DiffStatus::Changed,
        Status::Pruned => DiffStatus::Removed,
        Status::Kept => DiffStatus::Kept,
        _ => DiffStatus::Failed,
    };
    match status {
        DiffStatus::Missing | DiffStatus::Removed => {
            ResourceDiff { id, diagnostics, ..differ.unmatched(object, status) }
        }
        _ => ResourceDiff { status, changes, ..ResourceDiff::unknown(id, diagnostics) },
    }
}
