//! Deletes the members of a set that have left the manifests.

use serde_json::Value;

use super::keep::why_it_stays;
use super::leftovers::Leftover;
use super::{Members, Parent, set_of};
use crate::cluster::apply::Outcome;
use crate::cluster::batch::{Batch, concurrently};
use crate::cluster::order::{Order, Strays};
use crate::cluster::report::was_not;
use crate::cluster::{ApplyOptions, Client, DeleteAllOptions, DeleteOptions, ObjectRef, Row, Status};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Entry, ObjectId};
use crate::object::Read;

/// After these, only the uid guards a deletion, so that a busy controller cannot hold it off for ever.
const MOST_GUARDED_DELETES: u32 = 4;
const OVERTAKEN: &str = "a newer apply of the ApplySet has started";

impl Parent {
    /// What became of each member that has no manifest. Why nothing was pruned goes to `notes`.
    pub(in crate::cluster) async fn prune(
        &self,
        client: &Client,
        batch: &Batch<'_>,
        applied: &[Outcome],
        options: &ApplyOptions,
        notes: &mut Vec<Diagnostic>,
    ) -> Vec<Outcome> {
        let mut doubts = doubts(batch, applied, options.dry_run);
        let mut outcomes = Vec::new();
        if doubts.is_empty() {
            let pruned = self.delete_leftovers(client, batch, applied, options, &mut outcomes).await;
            doubts.extend(pruned.err().map(Diagnostic::from));
        }
        notes.append(&mut doubts);
        outcomes
    }

    async fn delete_leftovers(
        &self,
        client: &Client,
        batch: &Batch<'_>,
        applied: &[Outcome],
        options: &ApplyOptions,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Error> {
        let (leftovers, mut members) = self.leftovers(client, batch, applied, options).await?;
        // An apply records itself before it adds a member. So if it is not on record now, the lists had none of its own.
        if !options.dry_run && self.is_overtaken(client).await? {
            return Err(Diagnostic::warning(
                Code::NotPruned,
                format!("nothing was pruned, because {OVERTAKEN}"),
            )
            .into());
        }
        let how = DeleteAllOptions {
            each: DeleteOptions {
                dry_run: options.dry_run,
                propagation: options.cascade,
                ..DeleteOptions::default()
            },
            wait: options.wait,
            timeout: options.timeout,
            concurrency: options.concurrency,
        };
        let order =
            Order::of(&leftovers.iter().map(|it| (&it.key, &it.object)).collect::<Vec<_>>(), Strays::Ignore);
        let mut is_settled = true;
        for step in order.steps.iter().rev() {
            let work =
                step.iter().map(|it| self.prune_one(client, &leftovers[*it], &members, &how)).collect();
            let mut done = concurrently(how.concurrency, work).await;
            done.sort_by_cached_key(|(_, row)| row.id.to_string());
            for (leftover, row) in done {
                if row.status != Status::Pruned {
                    members.uids.remove(leftover.object.at("metadata.uid").text());
                    is_settled &= !leftover.is_postponed();
                }
                outcomes.push(Outcome { before: Some(leftover.object.clone()), ..row.into() });
            }
        }
        if is_settled && !options.dry_run {
            self.narrow(client, batch).await?;
        }
        Ok(())
    }

    async fn prune_one<'l>(
        &self,
        client: &Client,
        leftover: &'l Leftover,
        members: &Members,
        how: &DeleteAllOptions,
    ) -> (&'l Leftover, Row) {
        let id = ObjectId::of(&leftover.object);
        let spared = match &leftover.spared {
            Some(why) => Ok(Some(why.clone())),
            None => self.delete_member(client, &leftover.object, members, how).await,
        };
        let row = match spared {
            Ok(Some(why)) => {
                let message = format!("it {} pruned, because {why}", was_not(how.each.dry_run));
                let note = Diagnostic::note(Code::NotPruned, message);
                Row { diagnostics: vec![note], ..Row::new(id, Status::Kept) }
            }
            Ok(None) => Row::new(id, Status::Pruned),
            Err(error) => Row::failed(id, error),
        };
        client.finished(&row);
        (leftover, row)
    }

    /// The cluster may have moved on since we listed the object. Gives the reason if it stays.
    async fn delete_member(
        &self,
        client: &Client,
        listed: &Value,
        members: &Members,
        how: &DeleteAllOptions,
    ) -> Result<Option<String>, Error> {
        if !how.each.dry_run {
            if let Some(why) = members.clone().objection(client, listed).await {
                return Ok(Some(why));
            }
            if self.is_overtaken(client).await? {
                return Ok(Some(OVERTAKEN.to_owned()));
            }
        }
        let (mut live, mut how) = (listed.clone(), how.clone());
        for _ in 0..MOST_GUARDED_DELETES {
            how.each.resource_version = live["metadata"]["resourceVersion"].as_str().map(str::to_owned);
            match client.delete_seen(&live, &how).await {
                Err(error) if error.code() == Code::Conflict => {}
                deleted => return deleted.map(|_| None),
            }
            let now = client.get(&ObjectRef::of(listed)?).await?;
            let Some(now) = now.filter(|now| now["metadata"]["uid"] == listed["metadata"]["uid"]) else {
                return Ok(None);
            };
            if set_of(&now) != set_of(listed) || why_it_stays(&now) != why_it_stays(listed) {
                return Ok(Some(
                    "another client has just changed its owner, ApplySet or keep mark".to_owned(),
                ));
            }
            if !how.each.dry_run && self.is_overtaken(client).await? {
                return Ok(Some(OVERTAKEN.to_owned()));
            }
            live = now;
        }
        how.each.resource_version = None;
        client.delete_seen(&live, &how).await.map(|_| None)
    }
}

/// The reasons to doubt that the manifests are all that the set should have.
fn doubts(batch: &Batch, applied: &[Outcome], is_preview: bool) -> Vec<Diagnostic> {
    let was = if is_preview { "would be" } else { "was" };
    let because = |why: &str| format!("nothing {was} pruned, because {why}");
    let unread = |part: &Diagnostic| {
        let mut doubt =
            Diagnostic::error(Code::NotPruned, because("this input has no objects, and may be damaged"))
                .with_help("restore it, or leave it out with `--exclude` if it is not a manifest");
        doubt.file.clone_from(&part.file);
        doubt
    };
    let is_broken = batch.loaded.entries.iter().any(|entry| matches!(entry, Entry::Broken { .. }));
    let mut doubts: Vec<_> =
        batch.loaded.unread_parts().filter(|part| !part.is_error()).map(unread).collect();
    if is_broken || applied.iter().flat_map(|it| &it.row.diagnostics).any(Diagnostic::is_error) {
        doubts
            .push(Diagnostic::warning(Code::NotPruned, because(&format!("not every object {was} applied"))));
    } else if batch.items.is_empty() {
        doubts = vec![Diagnostic::error(Code::NotPruned, because("the input holds no objects"))];
    }
    doubts
}
