//! What an apply would change, by the server's own dry run.

use super::apply::{Applied, Applier};
use super::batch::{Batch, Item, concurrently, stops_all};
use super::order::Strays;
use super::set::Parent;
use super::snapshot::Snapshot;
use super::{ApplyOptions, Client, Row};
use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::drift::{DiffOptions, DiffReport, DiffStatus, Differ, ResourceDiff};
use crate::manifest::{Loaded, Manifest};

struct Comparer<'a> {
    applier: Applier<'a>,
    /// For a second try after a conflict, which shows what forcing it would do.
    forcing: Applier<'a>,
    snapshot: Snapshot,
    options: DiffOptions,
}

impl Client {
    /// Shows what [`Client::apply`] would change with these options, removed fields and pruned objects included.
    ///
    /// Where the server would refuse a manifest, its row has the error, and the fields that differ from the manifest.
    pub async fn diff(&self, loaded: &Loaded, options: &ApplyOptions) -> Result<DiffReport, Error> {
        self.diff_with(loaded, options, Strays::Refuse).await
    }

    pub(super) async fn diff_with(
        &self,
        loaded: &Loaded,
        options: &ApplyOptions,
        strays: Strays,
    ) -> Result<DiffReport, Error> {
        let options = ApplyOptions { dry_run: true, ..options.clone() };
        let forced = ApplyOptions { force_conflicts: true, ..options.clone() };
        let batch = Batch::plan(self, loaded, strays).await?;
        let parent = Parent::find(self, &options).await?;
        let applier = Applier::new(self, &batch, &options, parent.as_ref()).await?;
        let sound = batch.items.iter().filter(|item| item.fault.is_none()).collect();
        let comparer = Comparer {
            forcing: applier.with_options(&forced),
            applier,
            snapshot: Snapshot::of(self, sound, options.concurrency).await,
            options: DiffOptions {
                ignore: options.ignore.clone(),
                sensitive: self.options().sensitive.clone(),
                show_secrets: self.options().show_secrets,
                ..DiffOptions::default()
            },
        };
        let work =
            batch.items.iter().enumerate().map(|(position, item)| comparer.row(position, item)).collect();
        let mut rows =
            concurrently(options.concurrency, work).await.into_iter().collect::<Result<Vec<_>, _>>()?;
        rows.sort_by_key(|(position, _)| *position);
        let rows: Vec<_> = rows.into_iter().map(|(_, row)| row).collect();
        let of_broken = |Row { id, diagnostics, .. }| ResourceDiff::unknown(id, diagnostics);
        let mut rows = batch.in_input_order(&rows, of_broken, |row| (&mut row.id, &mut row.diagnostics));

        let is_sound =
            !rows.is_empty() && !rows.iter().flat_map(|row| &row.diagnostics).any(Diagnostic::is_error);
        if let Some(parent) = parent.filter(|_| options.prune && is_sound) {
            let pruned = parent.leftovers(self, &batch).await?.into_iter().filter(|it| it.spared.is_none());
            rows.extend(
                pruned.map(|it| comparer.differ().unmatched(&Manifest::from(it.object), DiffStatus::Removed)),
            );
        }
        Ok(rows.into_iter().collect())
    }
}

impl Comparer<'_> {
    fn differ(&self) -> Differ<'_> {
        Differ::new(&self.applier.schemas, &self.options)
    }

    async fn row(&self, position: usize, item: &Item<'_>) -> Result<(usize, ResourceDiff), Error> {
        let missing = |diagnostics| ResourceDiff {
            diagnostics,
            ..self.differ().unmatched(item.manifest, DiffStatus::Missing)
        };
        let live = match &item.fault {
            Some(fault) => Err(fault.clone().into()),
            None => self.snapshot.get(self.applier.client, &item.target).await,
        };
        let row = match live {
            Ok(Some(live)) => {
                match self.dry_run(item, Snapshot::with(&item.target, Some(live.clone()))).await {
                    Ok(Applied { object, before, diagnostics, .. }) => ResourceDiff {
                        diagnostics,
                        ..self.differ().applied(item.manifest, &object, &before.unwrap_or(live))
                    },
                    Err(diagnostics) => ResourceDiff {
                        diagnostics,
                        status: DiffStatus::Changed,
                        ..self.differ().object(item.manifest, &live)
                    },
                }
            }
            Ok(None) => missing(self.faults_of_new(item).await),
            // Its CRD is among the manifests.
            Err(error) if error.code() == Code::UnknownKind && item.fault.is_none() => {
                missing(self.faults_of_new(item).await)
            }
            Err(error) => ResourceDiff::unknown(item.id(), vec![item.place(error)]),
        };
        match row.diagnostics.iter().find(|finding| stops_all(finding.code)) {
            Some(failure) => Err(failure.clone().into()),
            None => Ok((position, ResourceDiff { id: item.id(), ..row })),
        }
    }

    /// The server is asked only if validation has its doubts.
    async fn faults_of_new(&self, item: &Item<'_>) -> Vec<Diagnostic> {
        if self.applier.faults(item, None).is_empty() {
            return Vec::new();
        }
        self.applier.apply(item, &Snapshot::with(&item.target, None)).await.err().unwrap_or_default()
    }

    async fn dry_run(&self, item: &Item<'_>, live: Snapshot) -> Result<Applied, Vec<Diagnostic>> {
        match self.applier.apply(item, &live).await {
            Err(conflicts) if conflicts.iter().all(|finding| finding.code == Code::FieldConflict) => {
                let mut forced = self.forcing.apply(item, &live).await?;
                forced
                    .diagnostics
                    .extend(conflicts.into_iter().map(|it| Diagnostic { severity: Severity::Warning, ..it }));
                Ok(forced)
            }
            result => result,
        }
    }
}
