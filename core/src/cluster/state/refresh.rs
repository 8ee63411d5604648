//! Whether an object is still as it was just after its apply.

use serde::{Deserialize, Serialize};

use super::Record;
use crate::cluster::{ApplyOptions, Client};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::drift::{Change, Differ};
use crate::manifest::Manifest;

/// What has become of a tracked object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum SyncStatus {
    /// The manifest's fields are as the apply left them, or as the manifest has them.
    InSync,
    /// One of them has changed since.
    Drifted,
    /// Another object has its name.
    Replaced,
    /// It is deleted, or its kind is no longer served.
    Gone,
}

/// The answer of [`Client::refresh`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refreshed {
    /// The verdict.
    pub status: SyncStatus,
    /// Where a drifted or replaced object departs from the manifest, masked.
    pub changes: Vec<Change>,
    /// Warnings and notes on how it was compared.
    pub diagnostics: Vec<Diagnostic>,
}

impl Client {
    /// Compares an object with its record, so that what a webhook rewrote during the apply is not drift. It only reads.
    ///
    /// `desired` is the manifest that was applied. Of the options, `ignore` and `record_key` count.
    pub async fn refresh(
        &self,
        record: &Record,
        desired: &Manifest,
        options: &ApplyOptions,
    ) -> Result<Refreshed, Error> {
        let just = |status| Refreshed { status, changes: Vec::new(), diagnostics: Vec::new() };
        let key = record.key(options.record_key.as_ref())?;
        let Some(live) = self.tracked(record).await? else { return Ok(just(SyncStatus::Gone)) };
        let likeness = record.compare(desired.object(), &live, key);
        if record.is_of(&live) && likeness.is_untouched {
            return Ok(just(SyncStatus::InSync));
        }
        // The diff knows the fields that controllers fill in later, and the ignore rules of today.
        let (schemas, how) =
            (self.schemas_for(&[desired.object()]).await?, self.masked_diff(&options.ignore));
        let mut diff = Differ::new(&schemas, &how).knowing([desired.object(), &live]).object(desired, &live);
        let status = match diff.changes.is_empty() {
            _ if !record.is_of(&live) => SyncStatus::Replaced,
            true => SyncStatus::InSync,
            false => SyncStatus::Drifted,
        };
        if status == SyncStatus::Drifted && !likeness.is_same_manifest {
            let message = "this is not the manifest that was applied, so its own edits may show as drift";
            diff.diagnostics.push(desired.place(Diagnostic::note(Code::NotChecked, message)));
        }
        Ok(Refreshed { status, changes: diff.changes, diagnostics: diff.diagnostics })
    }
}
