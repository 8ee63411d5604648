//! What work on many objects reports: while it runs, and at its end.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Record;
use crate::diagnostic::Diagnostic;
use crate::drift::Change;
use crate::manifest::{Entry, Loaded, ObjectId};

/// The results of an apply, a delete or a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ClusterReport"))]
#[non_exhaustive]
pub struct Report {
    /// Whether nothing failed.
    pub ok: bool,
    /// One row for each object or broken document, in input order, then one for each pruned object.
    pub resources: Vec<Row>,
    /// Findings that belong to no object, such as why nothing was pruned.
    pub notes: Vec<Diagnostic>,
}

impl Report {
    pub(super) fn new(resources: Vec<Row>, notes: Vec<Diagnostic>) -> Self {
        let report = Self { ok: false, resources, notes };
        let ok = !report.diagnostics().any(Diagnostic::is_error);
        Self { ok, ..report }
    }

    /// Every finding: those of the rows, then the notes.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.resources.iter().flat_map(|row| &row.diagnostics).chain(&self.notes)
    }
}

/// What loading had to say about no object in particular.
pub(super) fn notes(loaded: &Loaded) -> Vec<Diagnostic> {
    loaded
        .entries
        .iter()
        .filter(|entry| matches!(entry, Entry::Note(_)))
        .flat_map(Entry::diagnostics)
        .cloned()
        .collect()
}

/// The verb of a message about something left undone. A preview has done nothing yet.
pub(super) fn was_not(is_preview: bool) -> &'static str {
    if is_preview { "would not be" } else { "was not" }
}

/// What became of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ClusterRow"))]
#[non_exhaustive]
pub struct Row {
    /// Which object this is, with the namespace and name that it has in the cluster.
    #[serde(flatten)]
    pub id: ObjectId,
    /// What became of it.
    pub status: Status,
    /// Why it failed, and the warnings about it.
    pub diagnostics: Vec<Diagnostic>,
    /// In a dry run of an apply, the fields that would change, masked.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// If an apply was asked for records and wrote the object, even one that then failed to become ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<crate::object::Object>"))]
    pub record: Option<Record>,
}

impl Row {
    pub(super) fn new(id: ObjectId, status: Status) -> Self {
        Self { id, status, diagnostics: Vec::new(), changes: Vec::new(), record: None }
    }

    pub(super) fn of_broken(entry: &Entry) -> Option<Self> {
        let Entry::Broken { id, diagnostic } = entry else { return None };
        Some(Self::failed(id.clone(), (**diagnostic).clone()))
    }

    pub(super) fn failed(id: ObjectId, cause: impl Into<Diagnostic>) -> Self {
        Self { diagnostics: vec![cause.into()], ..Self::new(id, Status::Failed) }
    }
}

/// What became of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "RowStatus"))]
#[non_exhaustive]
pub enum Status {
    /// It was created.
    Created,
    /// It was there, and was changed.
    Configured,
    /// It was as its manifest says.
    Unchanged,
    /// It was deleted because its manifest has left the set.
    Pruned,
    /// It was deleted.
    Deleted,
    /// It was to be deleted, and was not there.
    Absent,
    /// It was to be deleted or recreated, and stays. Its diagnostics say why.
    Kept,
    /// It reached the state that was waited for.
    Ready,
    /// Its diagnostics say why.
    Failed,
}

/// Something that a client tells its observer. None holds a secret.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The server answered a request.
    #[non_exhaustive]
    Answered {
        /// Such as `GET`.
        method: String,
        /// With its query.
        path: String,
        /// Such as 200.
        status: u16,
    },
    /// A request failed, and will be tried again.
    #[non_exhaustive]
    Retrying {
        /// The failure.
        cause: Box<Diagnostic>,
        /// The time until then.
        delay: Duration,
    },
    /// The server sent a warning with an answer that has no place for it, such as that of a `get`.
    Warned(Box<Diagnostic>),
    /// A request that changes an object is about to be sent.
    Started(ObjectId),
    /// A wait has seen something new.
    #[non_exhaustive]
    Waiting {
        /// The object.
        id: ObjectId,
        /// Such as "2 of 3 replicas are ready".
        state: String,
    },
    /// One step for an object is over. An apply that waits tells of each object twice.
    Finished(Box<Row>),
}
