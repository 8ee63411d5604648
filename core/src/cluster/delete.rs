//! Deletes objects, without destroying those that have a keep mark.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::Value;

use super::batch::{Batch, Item, Purpose, concurrently};
use super::order::Key;
use super::snapshot::Snapshot;
use super::{
    ApplyOptions, Client, DeleteOptions, Event, ObjectRef, Propagation, Report, Row, Status, Until,
    WaitOptions, report, set,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Loaded, ObjectId};
use crate::object::Read;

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
    /// Asks for an object to be deleted, which finalizers can delay. Gives `false` if it was gone already.
    ///
    /// It refuses a Namespace or a CRD that holds an object with a keep mark, or whose contents cannot be listed.
    pub async fn delete(&self, target: &ObjectRef, options: &DeleteOptions) -> Result<bool, Error> {
        let key = Key::of(&self.resolve(target).await?.1);
        let is_meant = |live: &Value| options.uid.as_ref().is_none_or(|uid| live["metadata"]["uid"] == *uid);
        if (key.is_namespace() || key.is_definition())
            && let Some(live) = self.get(target).await?.filter(is_meant)
            && let Some(why) = set::kept_contents(self, &live).await?
        {
            let message = format!("{} cannot be deleted, because {why}", ObjectId::of(&live));
            return Err(Error::new(Code::NotPruned, message)
                .with_help("delete those objects first, or remove their keep marks"));
        }
        self.send_delete(target, options).await
    }

    /// Deletes the object of each manifest, in the reverse of the order of an apply.
    ///
    /// An object with a keep mark is kept, and so is a Namespace or a CRD that holds one.
    pub async fn delete_all(&self, loaded: &Loaded, options: &DeleteAllOptions) -> Result<Report, Error> {
        let batch = Batch::of(self, loaded, Purpose::Delete).await?;
        let before = |item: &Item| match &item.fault {
            Some(fault) => item.failed(fault.clone()),
            None => Row::new(item.id(), Status::Absent),
        };
        let mut rows: Vec<_> = batch.items.iter().map(before).collect();
        rows.iter().filter(|row| row.status == Status::Failed).for_each(|row| self.finished(row));
        let mut needed = self.owners_of_kept_objects(&batch, options).await;
        for step in batch.steps.iter().rev() {
            let work = step.iter().map(|it| self.delete_item(&batch, *it, needed[*it].clone(), options));
            for (position, row) in concurrently(options.concurrency, work.collect()).await {
                for container in batch.items[position].containers().filter(|_| row.status == Status::Kept) {
                    needed[container] = Some(format!("it holds {}, which is kept", row.id));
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
            self.send_delete(&target, &DeleteOptions { uid: uid.clone(), ..options.each.clone() }).await?;
        if was_there && options.wait && !options.each.dry_run {
            self.wait(&target, &WaitOptions { until: Until::Deleted, timeout: options.timeout, uid }).await?;
        }
        Ok(was_there)
    }

    /// For each item, the reason to keep it if the garbage collector would delete a kept item after it.
    async fn owners_of_kept_objects(
        &self,
        batch: &Batch<'_>,
        options: &DeleteAllOptions,
    ) -> Vec<Option<String>> {
        let mut reasons = vec![None; batch.items.len()];
        if batch.items.len() < 2 || options.each.propagation == Propagation::Orphan {
            return reasons;
        }
        let (client, positions) = (&self.without_warnings(), batch.steps.concat());
        let items = positions.iter().map(|position| &batch.items[*position]).collect();
        let snapshot = &Snapshot::of(client, items, options.concurrency).await;
        // An object that cannot be read fails when its turn comes.
        let read = |position: usize| async move {
            Some((position, snapshot.get(client, &batch.items[position].target).await.ok()??))
        };
        let live = concurrently(options.concurrency, positions.into_iter().map(read).collect()).await;
        let (mut staying, mut going): (Vec<_>, Vec<_>) =
            live.into_iter().flatten().partition(|(position, live)| {
                set::is_kept(live) || set::is_kept(batch.items[*position].manifest.object())
            });
        let uid = |object: &Value| object.at("metadata.uid").text().to_owned();
        let mut deleted: HashSet<_> = going.iter().map(|(_, live)| uid(live)).collect();
        while let Some((_, dependent)) = staying.pop() {
            if !set::goes_with(&dependent, &deleted) {
                continue;
            }
            let is_owner = |live: &Value| set::owners(&dependent).any(|owner| owner == uid(live));
            for (position, owner) in going.extract_if(.., |(_, live)| is_owner(live)) {
                reasons[position] = Some(format!("it owns {}, which is kept", ObjectId::of(&dependent)));
                deleted.remove(&uid(&owner));
                staying.push((position, owner));
            }
        }
        reasons
    }

    /// `needed` says why another object depends on this one staying.
    async fn delete_item(
        &self,
        batch: &Batch<'_>,
        position: usize,
        needed: Option<String>,
        options: &DeleteAllOptions,
    ) -> (usize, Row) {
        let item = &batch.items[position];
        let row = match self.delete_unless_kept(item, needed, options).await {
            Ok(row) => row,
            // The CRD shows that the kind is spelt right, so its objects have gone with it.
            Err(error) if error.code() == Code::UnknownKind && batch.definition_of(item).is_some() => {
                Row::new(item.id(), Status::Absent)
            }
            Err(error) => item.failed(error),
        };
        self.finished(&row);
        (position, row)
    }

    async fn delete_unless_kept(
        &self,
        item: &Item<'_>,
        needed: Option<String>,
        options: &DeleteAllOptions,
    ) -> Result<Row, Error> {
        let Some(live) = self.get(&self.resolve_in_any_version(&item.target).await?).await? else {
            return Ok(Row::new(item.id(), Status::Absent));
        };
        let mut reason =
            set::why_marked(&live).or_else(|| set::why_marked(item.manifest.object())).or(needed);
        if reason.is_none() {
            reason = set::kept_contents(self, &live).await?;
        }
        let Some(why) = reason else {
            return self.delete_seen(&live, options).await.map(|_| Row::new(item.id(), Status::Deleted));
        };
        let message = format!("it {} deleted, because {why}", report::was_not(options.each.dry_run));
        let note = item.place(Diagnostic::note(Code::NotPruned, message));
        Ok(Row { diagnostics: vec![note], ..Row::new(item.id(), Status::Kept) })
    }
}
