//! The result of a diff.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::manifest::ObjectId;
use crate::object::LazyValue;
use crate::path::Path;

/// The differences of many objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DiffReport {
    /// One row for each manifest, in input order, then one for each removed object.
    pub resources: Vec<ResourceDiff>,
    /// Findings that belong to no object.
    #[serde(default)]
    pub notes: Vec<Diagnostic>,
    /// How many rows have each status.
    pub summary: DiffSummary,
}

/// The number of objects with each [`DiffStatus`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DiffSummary {
    /// Objects with no changes.
    pub unchanged: usize,
    /// Objects with changes.
    pub changed: usize,
    /// Manifests with no object.
    pub missing: usize,
    /// Old manifests with no new one.
    pub removed: usize,
    /// Manifests that an apply would fail on, or that could not be compared with a cluster.
    pub failed: usize,
    /// Objects that stay, though an apply would have pruned or recreated them.
    #[serde(default)]
    pub kept: usize,
}

/// The differences of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ResourceDiff {
    /// The manifest.
    #[serde(flatten)]
    pub id: ObjectId,
    /// The verdict.
    pub status: DiffStatus,
    /// The fields that differ, in a row that is changed or failed.
    pub changes: Vec<Change>,
    /// Warnings and notes on how the object was matched and compared.
    pub diagnostics: Vec<Diagnostic>,
    /// A missing or removed object, masked, for the unified diff.
    #[serde(skip)]
    pub(crate) whole: Option<Box<LazyValue>>,
    /// Whether the other side is an old manifest, for the unified diff.
    #[serde(skip)]
    pub(crate) is_between_manifests: bool,
}

/// How an object compares with its manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum DiffStatus {
    /// It has everything that the manifest sets.
    Unchanged,
    /// It departs from the manifest.
    Changed,
    /// There is no such live object, or no such old manifest.
    Missing,
    /// Only the old manifests have it, or an apply would prune it.
    Removed,
    /// An apply would fail on it, or it could not be compared with a cluster's object. Its diagnostics say why.
    Failed,
    /// An apply would have pruned or recreated it, but it stays. This is no difference.
    Kept,
}

/// One difference. Between two manifests, `desired` is the new one and `live` the old.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change {
    /// The field, in a form that works as an ignore rule.
    pub path: Path,
    /// What happened to it.
    pub kind: ChangeKind,
    /// The manifest's value.
    pub desired: Option<Value>,
    /// The live value.
    pub live: Option<Value>,
    /// Whether any part of the two values is masked.
    pub masked: bool,
    /// Whether it is another manager's addition, which the apply that is previewed leaves in place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stays: bool,
    /// The field manager that last wrote the live value.
    pub manager: Option<String>,
    /// The source that wrote the field, where a build took it from another file than the object's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in the manifest, from 1; for a field that the manifest lacks, that of its nearest parent.
    pub line: Option<usize>,
    /// The column in the manifest, from 1.
    pub column: Option<usize>,
}

/// What sort of difference a [`Change`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum ChangeKind {
    /// The two sides have different values.
    Changed,
    /// Only the manifest has the field.
    Missing,
    /// Only the live object, or the old manifest, has the field.
    Extra,
    /// The list has its items in another order.
    Reordered,
}

impl ResourceDiff {
    pub(super) fn new(id: ObjectId, status: DiffStatus) -> Self {
        let (changes, diagnostics) = Default::default();
        Self { id, status, changes, diagnostics, whole: None, is_between_manifests: false }
    }

    pub(super) fn of_changes(id: ObjectId, changes: Vec<Change>) -> Self {
        let status = if changes.is_empty() { DiffStatus::Unchanged } else { DiffStatus::Changed };
        Self { changes, ..Self::new(id, status) }
    }

    /// The row of an object that could not be compared, and so is not known to be unchanged.
    #[cfg(feature = "cluster")]
    pub(crate) fn unknown(id: ObjectId, diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::new(id, DiffStatus::Failed) }
    }
}

impl DiffReport {
    /// Whether every object is as its manifest says or is kept, and no note is an error.
    pub fn is_unchanged(&self) -> bool {
        self.resources.iter().all(|row| matches!(row.status, DiffStatus::Unchanged | DiffStatus::Kept))
            && !self.notes.iter().any(Diagnostic::is_error)
    }

    /// Whether a row has failed or a finding is an error, so that the report is more than a difference.
    pub fn has_errors(&self) -> bool {
        self.resources.iter().any(|row| row.status == DiffStatus::Failed)
            || self.diagnostics().any(Diagnostic::is_error)
    }

    /// Every finding: those of the rows, then the notes.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.resources.iter().flat_map(|row| &row.diagnostics).chain(&self.notes)
    }
}

impl FromIterator<ResourceDiff> for DiffReport {
    fn from_iter<I: IntoIterator<Item = ResourceDiff>>(rows: I) -> Self {
        let resources: Vec<_> = rows.into_iter().collect();
        let count = |status| resources.iter().filter(|resource| resource.status == status).count();
        let summary = DiffSummary {
            unchanged: count(DiffStatus::Unchanged),
            changed: count(DiffStatus::Changed),
            missing: count(DiffStatus::Missing),
            removed: count(DiffStatus::Removed),
            failed: count(DiffStatus::Failed),
            kept: count(DiffStatus::Kept),
        };
        Self { resources, notes: Vec::new(), summary }
    }
}
