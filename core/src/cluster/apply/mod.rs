//! Takes manifests to a cluster.

mod applier;
mod client_side;
mod ignore;
mod instructions;
mod options;
mod recreate;
mod server_side;

use std::time::Duration;

use super::batch::{Batch, Item, concurrently};
use super::order::Strays;
use super::set::Parent;
use super::snapshot::Snapshot;
use super::wait::WAITS_AT_ONCE;
use super::{Client, Event, Record, Report, Row, Status, WaitOptions, report};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Loaded;
use crate::readiness::{State, readiness};

pub(super) use applier::{Applied, Applier, set_metadata};
pub use options::{ApplyOptions, Recreate};

/// Each server of a cluster starts to serve a CRD's kind a moment after the CRD is established.
const DISCOVERY_PAUSE: Duration = Duration::from_millis(100);
const DISCOVERY_TRIES: u32 = 100;

/// What has become of one item so far.
struct Progress {
    row: Row,
    /// Whether it was applied, and is not known to be ready.
    is_awaited: bool,
}

struct Run<'a> {
    applier: Applier<'a>,
    batch: &'a Batch<'a>,
    done: Vec<Option<Progress>>,
}

impl Client {
    /// Validates, orders and applies manifests, then waits and prunes if asked to.
    ///
    /// An object that fails stops only those that depend on it, and has a row that says why. The call itself fails
    /// only before anything is changed. An apply that was cut off is completed by running it again.
    pub async fn apply(&self, loaded: &Loaded, options: &ApplyOptions) -> Result<Report, Error> {
        let batch = Batch::plan(self, loaded, Strays::Refuse).await?;
        let mut parent = Parent::find(self, options).await?;
        let applier = Applier::new(self, &batch, options, parent.as_ref()).await?;
        let failed =
            |item: &Item| Some(Progress { row: item.failed(item.fault.clone()?), is_awaited: false });
        let mut run = Run { applier, done: batch.items.iter().map(failed).collect(), batch: &batch };
        run.done.iter().flatten().for_each(|progress| self.finished(&progress.row));

        if let Some(parent) = parent.as_mut().filter(|_| !options.dry_run && !batch.items.is_empty()) {
            // The record comes before the members, so that none is ever lost, but after its own Namespace.
            let home = batch.items.iter().position(|item| parent.lives_in(&item.key));
            run.step(home.as_slice()).await;
            parent.widen(self, &batch).await?;
        }
        for step in &batch.steps {
            run.step(step).await;
        }
        if options.wait {
            run.wait((0..batch.items.len()).collect()).await;
        }
        let rows: Vec<_> = run.done.into_iter().flatten().map(|progress| progress.row).collect();
        let mut report = Report::new(batch.rows(&rows), report::notes(loaded));
        if let Some(parent) = parent.filter(|_| options.prune) {
            report = parent.prune(self, &batch, report, options).await;
        }
        Ok(report)
    }

    pub(super) fn finished(&self, row: &Row) {
        self.tell(|| Event::Finished(Box::new(row.clone())));
    }
}

impl Run<'_> {
    async fn step(&mut self, positions: &[usize]) {
        let (client, options, items) = (self.applier.client, self.applier.options, &self.batch.items);
        let positions: Vec<_> =
            positions.iter().copied().filter(|position| self.done[*position].is_none()).collect();
        let dependencies = positions.iter().flat_map(|position| &items[*position].dependencies);
        let awaited =
            dependencies.filter(|it| items[it.on].key.is_definition() || (it.is_named && options.wait));
        self.wait(awaited.map(|dependency| dependency.on).collect()).await;

        let snapshot =
            Snapshot::of(client, positions.iter().map(|it| &items[*it]).collect(), options.concurrency).await;
        let work = positions.iter().map(|position| self.apply(*position, &snapshot)).collect();
        for (position, progress) in concurrently(options.concurrency, work).await {
            self.done[position] = Some(progress);
        }
    }

    async fn apply(&self, position: usize, snapshot: &Snapshot) -> (usize, Progress) {
        let (client, item) = (self.applier.client, &self.batch.items[position]);
        let status_of = |on: usize| self.done[on].as_ref().map(|progress| progress.row.status);
        let mut dependencies = item.dependencies.iter().map(|dependency| dependency.on);
        let result = match dependencies.clone().find(|on| status_of(*on) == Some(Status::Failed)) {
            Some(on) => {
                let message = format!("it was not applied, because {} failed", self.batch.items[on].target);
                Err(vec![item.place(Diagnostic::error(Code::DependencyFailed, message))])
            }
            None => self.send(item, snapshot).await,
        };
        let is_early =
            self.applier.options.dry_run && dependencies.any(|on| status_of(on) != Some(Status::Unchanged));
        let progress = match result {
            Ok(Applied { status, diagnostics, object, .. }) => {
                let is_ready =
                    self.applier.options.dry_run || readiness(&object, client.now()).state == State::Ready;
                let Applier { options, schemas, .. } = &self.applier;
                let record = (options.records && !options.dry_run)
                    .then(|| Record::new(item.manifest.object(), &object, schemas, options).ok())
                    .flatten();
                Progress { row: Row { id: item.id(), status, diagnostics, record }, is_awaited: !is_ready }
            }
            Err(findings) if is_early && lacks_home(&findings) => {
                let note = Diagnostic::note(
                    Code::NotChecked,
                    "the server cannot check it before its Namespace or CRD exists",
                );
                Progress {
                    row: Row { diagnostics: vec![item.place(note)], ..Row::new(item.id(), Status::Created) },
                    is_awaited: false,
                }
            }
            Err(diagnostics) => Progress {
                row: Row { diagnostics, ..Row::new(item.id(), Status::Failed) },
                is_awaited: false,
            },
        };
        client.finished(&progress.row);
        (position, progress)
    }

    async fn send(&self, item: &Item<'_>, snapshot: &Snapshot) -> Result<Applied, Vec<Diagnostic>> {
        let client = self.applier.client;
        let has_definition = item.dependencies.iter().any(|it| self.batch.items[it.on].key.is_definition());
        for _ in (0..DISCOVERY_TRIES).filter(|_| has_definition && !self.applier.options.dry_run) {
            match client.resolve(&item.target).await {
                Err(error) if error.code() == Code::UnknownKind => client.sleep(DISCOVERY_PAUSE).await,
                _ => break,
            }
        }
        self.applier.apply(item, snapshot).await
    }

    /// Waits until these items are ready. One that does not get there has failed.
    async fn wait(&mut self, mut positions: Vec<usize>) {
        positions.sort_unstable();
        positions.dedup();
        let (client, items) = (self.applier.client, &self.batch.items);
        let (start, options) =
            (client.now(), &WaitOptions { timeout: self.applier.options.timeout, ..WaitOptions::default() });
        let mut waits = Vec::new();
        for (position, progress) in
            self.done.iter_mut().enumerate().filter(|(it, _)| positions.binary_search(it).is_ok())
        {
            let Some(progress) = progress.as_mut().filter(|progress| progress.is_awaited) else { continue };
            waits.push(async move {
                progress.is_awaited = false;
                match client.wait_since(start, &items[position].target, options).await {
                    Ok(_) => client.finished(&Row::new(progress.row.id.clone(), Status::Ready)),
                    Err(error) => {
                        progress.row.status = Status::Failed;
                        progress.row.diagnostics.push(items[position].place(error));
                        client.finished(&progress.row);
                    }
                }
            });
        }
        concurrently(WAITS_AT_ONCE, waits).await;
    }
}

/// Whether all that the server has against an object is that its namespace or kind is not there.
pub(super) fn lacks_home(findings: &[Diagnostic]) -> bool {
    findings
        .iter()
        .all(|finding| matches!(finding.code, Code::NotFound | Code::MissingNamespace | Code::UnknownKind))
}
