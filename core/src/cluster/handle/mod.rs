//! The life of resource handles, groups and temporary edits: what each has done, and what it takes back.
//!
//! A handle keeps its [`Undos`] between calls without looking into them. Each write adds to them in the step that
//! gets the server's answer, and a wait is a step of its own, so that an interruption loses nothing.

mod edit;
mod switch;
mod undo;

use serde_json::Value;

use super::batch::{Batch, Purpose};
use super::{ApplyOptions, Client, ClientOptions, Row, Status, WriteOptions, Written};
use crate::diagnostic::Error;
use crate::manifest::Loaded;

pub(crate) use edit::{EditAction, Method};
pub(crate) use switch::Switch;
pub(crate) use undo::{Member, Occasion, Undo, Undos};

impl Client {
    /// A write that fails for its warning has happened all the same, and no warning may stop a clean-up.
    pub(crate) fn tolerating_warnings(&self) -> Self {
        self.with_options(ClientOptions { fatal_warnings: false, ..self.options().clone() })
    }

    /// With its answer lost, a creation is not recorded: the object that has its name may be somebody else's.
    pub(crate) async fn create_for(
        &self,
        undos: &mut Undos,
        object: &Value,
        options: &WriteOptions,
    ) -> Result<Written, Error> {
        let written = self.tolerating_warnings().create(object, options).await?;
        if !options.dry_run {
            undos.add_creation(&written.object);
        }
        Ok(written)
    }

    /// Gives the rows, and the object as it was written. A recreated one belongs to whoever had its predecessor.
    pub(crate) async fn apply_for(
        &self,
        undos: &mut Undos,
        loaded: &Loaded,
        options: ApplyOptions,
    ) -> Result<(Vec<Row>, Option<Value>), Error> {
        let (client, options) = (self.tolerating_warnings(), ApplyOptions { wait: false, ..options });
        let batch = Batch::of(&client, loaded, Purpose::Apply).await?;
        let results = client.run(&batch, &options).await?;
        let applied: Vec<_> = results.applied.iter().map(|outcome| outcome.row.clone()).collect();
        let mut rows = batch.rows(&applied);
        rows.extend(results.leftovers.into_iter().map(|outcome| outcome.row));
        rows.iter_mut().take(1).for_each(|row| row.diagnostics.extend_from_slice(&results.notes));
        let Some(outcome) = results.applied.into_iter().next().filter(|_| !options.dry_run) else {
            return Ok((rows, None));
        };
        let is_successor = outcome.is_new() && outcome.before.as_ref().is_some_and(|old| undos.created(old));
        if let Some(object) = &outcome.after
            && (outcome.row.status == Status::Created || is_successor)
        {
            undos.add_creation(object);
        }
        Ok((rows, outcome.after))
    }
}
