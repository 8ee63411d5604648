//! Deletes the objects of manifests.

use std::time::Duration;

use serde_json::Value;

use super::batch::{Batch, Item, Purpose, concurrently};
use super::{
    ApplyOptions, Client, DeleteOptions, Event, ObjectRef, Report, Row, Status, Until, WaitOptions, report,
    set,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Loaded, ObjectId};

/// How to delete the objects of manifests.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeleteAllOptions {
    /// How to delete each one. Its `uid` is always that of the object that was found.
    pub each: DeleteOptions,
    /// Waits until each object is gone before those that it depends on are deleted.
    pub wait: bool,
    /// The time for each such wait: 4 minutes.
    pub timeout: Option<Duration>,
    /// How many objects are worked on at once: 16.
    pub concurrency: usize,
}

impl Default for DeleteAllOptions {
    fn default() -> Self {
        Self {
            each: DeleteOptions::default(),
            wait: false,
            timeout: None,
            concurrency: ApplyOptions::default().concurrency,
        }
    }
}

impl Client {
    /// Deletes the object of each manifest, in the reverse of the order of an apply.
    ///
    /// One that is marked to stay is kept, and so are its Namespace and its CRD.
    pub async fn delete_all(&self, loaded: &Loaded, options: &DeleteAllOptions) -> Result<Report, Error> {
        let batch = Batch::of(self, loaded, Purpose::Delete).await?;
        let before = |item: &Item| match &item.fault {
            Some(fault) => item.failed(fault.clone()),
            None => Row::new(item.id(), Status::Absent),
        };
        let mut rows: Vec<_> = batch.items.iter().map(before).collect();
        rows.iter()
            .zip(&batch.items)
            .filter(|(_, item)| item.fault.is_some())
            .for_each(|(row, _)| self.finished(row));
        let mut is_needed = vec![false; rows.len()];
        for step in batch.steps.iter().rev() {
            let work = step.iter().map(|it| self.delete_item(&batch, *it, is_needed[*it], options)).collect();
            for (position, row) in concurrently(options.concurrency, work).await {
                if row.status == Status::Kept {
                    batch.items[position].containers().for_each(|container| is_needed[container] = true);
                }
                rows[position] = row;
            }
        }
        Ok(Report::new(batch.rows(&rows), report::notes(loaded)))
    }

    /// Deletes exactly this live object, and no later one of its name. Gives whether it was still there.
    pub(super) async fn delete_seen(&self, live: &Value, options: &DeleteAllOptions) -> Result<bool, Error> {
        let (target, uid) = (ObjectRef::of(live)?, live["metadata"]["uid"].as_str().map(str::to_owned));
        if !options.each.dry_run {
            self.tell(|| Event::Started(ObjectId::of(live)));
        }
        let was_there =
            self.delete(&target, &DeleteOptions { uid: uid.clone(), ..options.each.clone() }).await?;
        if was_there && options.wait && !options.each.dry_run {
            self.wait(&target, &WaitOptions { until: Until::Deleted, timeout: options.timeout, uid }).await?;
        }
        Ok(was_there)
    }

    async fn delete_item(
        &self,
        batch: &Batch<'_>,
        position: usize,
        is_needed: bool,
        options: &DeleteAllOptions,
    ) -> (usize, Row) {
        let item = &batch.items[position];
        let kept = |why: &str| {
            let note = Diagnostic::note(Code::NotPruned, format!("it was not deleted, because {why}"));
            Row { diagnostics: vec![item.place(note)], ..Row::new(item.id(), Status::Kept) }
        };
        let live = async { self.get(&self.resolve_in_any_version(&item.target).await?).await };
        let row = match live.await {
            Ok(None) => Row::new(item.id(), Status::Absent),
            // The CRD shows that the kind is spelt right, so its objects have gone with it.
            Err(error) if error.code() == Code::UnknownKind && batch.definition_of(item).is_some() => {
                Row::new(item.id(), Status::Absent)
            }
            Err(error) => item.failed(error),
            Ok(Some(live)) if set::is_kept(&live) || set::is_kept(item.manifest.object()) => {
                kept("it is marked to stay")
            }
            Ok(Some(_)) if is_needed => kept("that would delete an object that is marked to stay"),
            Ok(Some(live)) => match self.delete_seen(&live, options).await {
                Ok(_) => Row::new(item.id(), Status::Deleted),
                Err(error) => item.failed(error),
            },
        };
        self.finished(&row);
        (position, row)
    }
}
