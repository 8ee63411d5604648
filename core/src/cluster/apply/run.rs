//! One pass over a batch, in dependency order. `apply`, `apply --dry-run` and `diff` are all this pass.

use super::applier::Applier;
use super::{ApplyOptions, Outcome, placeholders};
use crate::cluster::batch::{Batch, Item, concurrently};
use crate::cluster::client::DEFINITION_PAUSE;
use crate::cluster::set::Parent;
use crate::cluster::snapshot::Snapshot;
use crate::cluster::wait::{SharedWait, WAITS_AT_ONCE};
use crate::cluster::{Client, Record, Row, Status, WaitOptions, report};
use crate::diagnostic::{Code, Diagnostic, Error, no_objects};
use crate::manifest::Entry;
use crate::readiness::State;
use crate::redact::Redactor;
use crate::schema::Schemas;

/// How often an object is sent again whose new CRD the server may not have taken up yet.
const TRIES_FOR_A_SCHEMA: u32 = 10;

/// What a pass has done, or would do.
pub(in crate::cluster) struct Results {
    /// One for each item of the batch.
    pub(in crate::cluster) applied: Vec<Outcome>,
    /// One for each member that has left the set's manifests.
    pub(in crate::cluster) leftovers: Vec<Outcome>,
    pub(in crate::cluster) notes: Vec<Diagnostic>,
    pub(in crate::cluster) schemas: Schemas,
    /// Knows the secrets of the input. `None` if nothing is to be hidden.
    pub(in crate::cluster) redactor: Option<Redactor>,
}

pub(super) struct Run<'a> {
    pub(super) applier: Applier<'a>,
    pub(super) batch: &'a Batch<'a>,
    pub(super) done: Vec<Option<Outcome>>,
    /// The objects that this pass has changed, and by which the server admits others.
    pub(super) changed_rules: Vec<usize>,
    /// Whether an item was applied, and is not known to be ready.
    is_awaited: Vec<bool>,
}

impl Client {
    pub(in crate::cluster) async fn run(
        &self,
        batch: &Batch<'_>,
        options: &ApplyOptions,
    ) -> Result<Results, Error> {
        options.check_subresource()?;
        let client = self.knowing_secrets_of(batch, options).await;
        let mut parent = Parent::find(self, options).await?;
        let applier = Applier::new(&client, batch, options, parent.as_ref()).await?;
        let failed = |item: &Item| Some(item.failed(item.fault.clone()?).into());
        let refusals = placeholders::refusals(batch, options.dry_run);
        let may_write = refusals.is_none() && !batch.items.is_empty();
        let done: Vec<Option<Outcome>> = match refusals {
            Some(refusals) => refusals.into_iter().map(Some).collect(),
            None => batch.items.iter().map(failed).collect(),
        };
        done.iter().flatten().for_each(|outcome| self.finished(&outcome.row));
        let mut run =
            Run { applier, batch, is_awaited: vec![false; done.len()], done, changed_rules: Vec::new() };

        if let Some(parent) = parent.as_mut().filter(|_| may_write) {
            run.record_members(parent).await?;
        }
        for step in &batch.steps {
            run.step(step).await;
        }
        if options.wait {
            run.wait((0..batch.items.len()).collect()).await;
        }
        let (applied, mut notes) =
            (run.done.into_iter().flatten().collect::<Vec<_>>(), report::notes(batch.loaded));
        if !options.allow_empty && batch.loaded.entries.iter().all(|entry| matches!(entry, Entry::Note(_))) {
            notes.push(no_objects());
        }
        let leftovers = match parent.filter(|_| options.prune) {
            Some(parent) => parent.prune(self, batch, &applied, options, &mut notes).await,
            None => Vec::new(),
        };
        Ok(Results { applied, leftovers, notes, schemas: run.applier.schemas, redactor: client.redactor() })
    }

    /// A preview shows live values too, in which the secrets that are about to be replaced may stand.
    async fn knowing_secrets_of(&self, batch: &Batch<'_>, options: &ApplyOptions) -> Self {
        let redactor = self.redactor().filter(|_| options.dry_run);
        let has_secrets =
            |item: &&Item| redactor.as_ref().is_some_and(|it| it.concerns(item.manifest.object()));
        let holders: Vec<_> = batch.items.iter().filter(has_secrets).collect();
        let snapshot = Snapshot::of(self, holders.clone(), options.concurrency).await;
        let reads = holders.iter().map(|item| snapshot.get(self, &item.target)).collect();
        let live: Vec<_> =
            concurrently(options.concurrency, reads).await.into_iter().flatten().flatten().collect();
        self.knowing(batch.items.iter().map(|item| item.manifest.object()).chain(&live))
    }
}

impl Run<'_> {
    /// The record comes before the members, so that none is ever lost, but after its own Namespace.
    async fn record_members(&mut self, parent: &mut Parent) -> Result<(), Error> {
        parent.check_is_no_member(self.batch)?;
        let home = self.batch.items.iter().position(|item| parent.lives_in(&item.key));
        self.step(home.as_slice()).await;
        let is_dry_run = self.applier.options.dry_run;
        let lacks_home = is_dry_run && home.is_some_and(|home| self.is_new(home));
        match parent.widen(self.applier.client, self.batch, is_dry_run).await {
            Err(error) if error.code() == Code::MissingNamespace && lacks_home => Ok(()),
            recorded => recorded,
        }
    }

    async fn step(&mut self, positions: &[usize]) {
        let (client, options, items) = (self.applier.client, self.applier.options, &self.batch.items);
        let positions: Vec<_> =
            positions.iter().copied().filter(|position| self.done[*position].is_none()).collect();
        let dependencies = positions.iter().flat_map(|position| &items[*position].dependencies);
        let awaited =
            dependencies.filter(|it| items[it.on].key.is_definition() || (it.is_named && options.wait));
        self.wait(awaited.map(|dependency| dependency.on).collect()).await;
        if !options.dry_run && positions.iter().any(|position| self.has_changed_schema(&items[*position])) {
            client.sleep(DEFINITION_PAUSE).await;
        }

        let snapshot =
            Snapshot::of(client, positions.iter().map(|it| &items[*it]).collect(), options.concurrency).await;
        let work = positions.iter().map(|position| self.apply(*position, &snapshot)).collect();
        for (position, outcome) in concurrently(options.concurrency, work).await {
            self.is_awaited[position] = outcome.after.is_some() && !options.dry_run;
            self.done[position] = Some(outcome);
            self.note_rules(position);
        }
    }

    async fn apply(&self, position: usize, snapshot: &Snapshot) -> (usize, Outcome) {
        let (Applier { client, options, schemas, .. }, item) = (&self.applier, &self.batch.items[position]);
        let has_failed =
            |on: &usize| self.done[*on].as_ref().is_some_and(|it| it.row.status == Status::Failed);
        let failed_dependency = item.dependencies.iter().map(|dependency| dependency.on).find(has_failed);
        // Checked before the write, so that no object is left in the cluster that its owner has no record of.
        let key_check = options.records.then(|| Record::check_key(item.manifest.object(), options));
        let mut outcome = match (failed_dependency, key_check) {
            (Some(on), _) => {
                let message = format!("it depends on {}, which failed", self.batch.items[on].target);
                item.failed(Diagnostic::error(Code::DependencyFailed, message)).into()
            }
            (_, Some(Err(error))) => item.failed(error).into(),
            _ if options.dry_run => self.preview(item, snapshot).await,
            _ => self.send(item, snapshot).await,
        };
        if !options.dry_run {
            outcome.row.changes.clear();
            let written = outcome.after.as_ref().filter(|_| options.records);
            match written
                .map(|object| Record::new(item.manifest.object(), object, schemas, options))
                .transpose()
            {
                Ok(record) => outcome.row.record = record,
                Err(error) => {
                    outcome.row.status = Status::Failed;
                    outcome.row.diagnostics.push(item.place(error));
                }
            }
        }
        client.finished(&outcome.row);
        (position, outcome)
    }

    async fn send(&self, item: &Item<'_>, snapshot: &Snapshot) -> Outcome {
        let client = self.applier.client;
        if self.batch.definition_of(item).is_some() {
            client.await_kind(&item.target.api_version, &item.target.kind).await;
        }
        let mut outcome = self.applier.apply(item, snapshot.get(client, &item.target).await).await;
        let has_new_kind = self.batch.definition_of(item).is_some_and(|position| self.is_new(position));
        let has_changed_schema = self.has_changed_schema(item);
        for _ in 0..TRIES_FOR_A_SCHEMA {
            let is_not_served = outcome.fails_with(Code::NotFound) && (has_new_kind || has_changed_schema);
            if !(is_not_served || (outcome.fails_with(Code::Rejected) && has_changed_schema)) {
                break;
            }
            client.sleep(DEFINITION_PAUSE).await;
            outcome = self.applier.apply(item, client.get(&item.target).await).await;
        }
        outcome
    }

    pub(super) fn is_new(&self, position: usize) -> bool {
        self.done[position].as_ref().is_some_and(Outcome::is_new)
    }

    /// Whether this pass gives an existing CRD of the item other versions or schemas.
    pub(super) fn has_changed_schema(&self, item: &Item) -> bool {
        let outcome = self.batch.definition_of(item).and_then(|position| self.done[position].as_ref());
        let sides = outcome.and_then(|outcome| outcome.before.as_ref().zip(outcome.after.as_ref()));
        sides.is_some_and(|(before, after)| before["spec"]["versions"] != after["spec"]["versions"])
    }

    /// Waits until these items are ready. One that does not get there has failed.
    async fn wait(&mut self, positions: Vec<usize>) {
        let mut is_due = vec![false; self.done.len()];
        positions.into_iter().for_each(|it| is_due[it] |= std::mem::take(&mut self.is_awaited[it]));
        let client = self.applier.client;
        let shared = &SharedWait::new(client);
        let options = &WaitOptions { timeout: self.applier.options.timeout, ..WaitOptions::default() };
        let mut waits = Vec::new();
        for ((outcome, item), is_due) in self.done.iter_mut().zip(&self.batch.items).zip(is_due) {
            let Some(Outcome { row, after, .. }) = outcome.as_mut().filter(|_| is_due) else { continue };
            waits.push(async move {
                if let (Ok(expected), Some(written)) =
                    (shared.expected_status(client, &item.target).await, &after)
                    && expected.readiness(written, client.now()).state == State::Ready
                {
                    return;
                }
                match client.wait_since(shared, &item.target, options, after.as_ref()).await {
                    Ok(_) => client.finished(&Row::new(row.id.clone(), Status::Ready)),
                    Err(error) => {
                        row.status = Status::Failed;
                        row.diagnostics.push(item.place(error));
                        client.finished(row);
                    }
                }
            });
        }
        concurrently(WAITS_AT_ONCE, waits).await;
    }
}
