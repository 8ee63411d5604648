//! Takes manifests to a cluster.
//!
//! A preview is the same run with `dry_run`: each object gets the same [`write::Write`], which the server answers
//! and does not store. Only where the server cannot judge an object yet does [`rehearsal`] stand in.

mod admission;
mod applier;
mod changes;
mod client_side;
mod handover;
mod ignore;
mod instructions;
mod options;
mod placeholders;
mod recreate;
mod rehearsal;
mod repair;
mod run;
mod server_side;
mod subresource;
mod write;

use serde_json::Value;

use super::batch::{Batch, Purpose};
use super::{Client, Event, Report, Row, Status};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Loaded;

pub(super) use applier::set_metadata;
pub(super) use handover::{OF_KUBECTL, is_own_manager};
pub use options::{ApplyOptions, Recreate};
pub(super) use run::Results;

/// What became of one object, or would.
#[derive(Clone)]
pub(super) struct Outcome {
    pub(super) row: Row,
    /// The object as it was, if it was there.
    pub(super) before: Option<Value>,
    /// The object as it was written.
    pub(super) after: Option<Value>,
}

impl From<Row> for Outcome {
    fn from(row: Row) -> Self {
        Self { row, before: None, after: None }
    }
}

impl Outcome {
    /// Whether the object is a new one, so that nothing of its predecessor is left.
    pub(super) fn is_new(&self) -> bool {
        self.row.status == Status::Created || self.row.diagnostics.iter().any(|it| it.code == Code::Recreated)
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.row.diagnostics.iter().filter(|finding| finding.is_error())
    }

    fn fails_with(&self, code: Code) -> bool {
        self.errors().any(|error| error.code == code)
    }
}

impl Client {
    /// Validates, orders and applies manifests, then waits and prunes if asked to.
    ///
    /// An object that fails stops only those that depend on it, and has a row that says why. A masked or encrypted
    /// value, or an unfilled variable, stops all objects. The call itself fails only before anything is changed.
    /// An apply that was cut off is completed by running it again.
    pub async fn apply(&self, loaded: &Loaded, options: &ApplyOptions) -> Result<Report, Error> {
        let batch = Batch::of(self, loaded, Purpose::Apply).await?;
        let Results { applied, leftovers, notes, .. } = self.run(&batch, options).await?;
        let applied: Vec<_> = applied.into_iter().map(|outcome| outcome.row).collect();
        let mut rows = batch.rows(&applied);
        rows.extend(leftovers.into_iter().map(|outcome| outcome.row));
        Ok(Report::new(rows, notes))
    }

    pub(super) fn finished(&self, row: &Row) {
        self.tell(|| Event::Finished(Box::new(row.clone())));
    }
}
