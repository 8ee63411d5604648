//! The entry points that compare objects.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::changes::Presenter;
use super::compare::{Comparison, Finding, Purpose};
use super::ignore::Ignored;
use super::ownership::Ownership;
use super::pairing::{Match, caveats, pair, pair_with_old};
use super::prepare::Prepared;
use super::report::{Change, DiffReport, DiffStatus, ResourceDiff};
use crate::diagnostic::no_objects;
use crate::manifest::Manifest;
use crate::object::LazyValue;
use crate::path::PathRule;
use crate::redact::Redactor;
use crate::schema::{LackingSchemas, Schemas};
use crate::stored::{stored_form, without_server_fields};

/// What a diff leaves out, adds and hides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DiffOptions {
    /// Fields that are not compared.
    pub ignore: Vec<PathRule>,
    /// Also reports what other field managers added. It takes `managedFields` in the live objects.
    pub additions: bool,
    /// The manager whose additions are the manifest's own. By default, the one that owns most of its fields.
    pub field_manager: Option<String>,
    /// Fields to mask besides credentials and the values of Secrets.
    pub sensitive: Vec<PathRule>,
    /// Fields that are not masked.
    pub visible: Vec<PathRule>,
    /// Shows sensitive values as they are.
    pub show_secrets: bool,
    /// Accepts manifests that hold no objects. Otherwise the report has an error among its notes.
    pub allow_empty: bool,
}

/// Compares each manifest with the live object of the same group, kind, namespace and name.
///
/// Only what a manifest sets is compared, so defaults and other writers' fields are not drift.
/// The [module's page](super) has an example.
pub fn diff(desired: &[Manifest], live: &[Manifest], schemas: &Schemas, options: &DiffOptions) -> DiffReport {
    let Ok(report) =
        diff_against::<Infallible>(desired, Others::Live(live), schemas, options, &mut || Ok(()));
    report
}

/// Compares one manifest with a live object that the caller has already found.
pub fn diff_object(
    desired: &Manifest,
    live: &Value,
    schemas: &Schemas,
    options: &DiffOptions,
) -> ResourceDiff {
    Differ::new(schemas, options).knowing([desired.object(), live]).object(desired, live)
}

/// Compares new manifests with old ones both ways, so removed fields and objects show too.
///
/// An object that several files have, such as one for each environment, is paired by their paths.
///
/// ```
/// use kmanifest::drift::{ChangeKind, DiffOptions, diff_manifests};
/// use serde_json::json;
///
/// let map = |data| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
/// let (new, old) = ([map(json!({})).into()], [map(json!({"mode": "fast"})).into()]);
/// let report = diff_manifests(&new, &old, &Default::default(), &DiffOptions::default());
/// assert_eq!(report.resources[0].changes[0].kind, ChangeKind::Extra);
/// ```
pub fn diff_manifests(
    new: &[Manifest],
    old: &[Manifest],
    schemas: &Schemas,
    options: &DiffOptions,
) -> DiffReport {
    let Ok(report) = diff_against::<Infallible>(new, Others::Old(old), schemas, options, &mut || Ok(()));
    report
}

/// What manifests are compared with.
#[derive(Clone, Copy)]
pub enum Others<'a> {
    /// As in [`diff`].
    Live(&'a [Manifest]),
    /// As in [`diff_manifests`].
    Old(&'a [Manifest]),
}

/// Either of the two diffs. `between_objects` can end it, such as when memory runs short.
pub fn diff_against<E>(
    manifests: &[Manifest],
    others: Others,
    schemas: &Schemas,
    options: &DiffOptions,
    between_objects: &mut dyn FnMut() -> Result<(), E>,
) -> Result<DiffReport, E> {
    let is_between_manifests = matches!(others, Others::Old(_));
    let (others, (matches, removed), changes): (_, _, Changes) = match others {
        Others::Live(live) => (live, (pair(manifests, live, schemas), Vec::new()), Differ::drift),
        Others::Old(old) => (old, pair_with_old(manifests, old, schemas), Differ::edits),
    };
    let differ = Differ::new(schemas, options).knowing_inputs([manifests, others]);
    let mut rows = Vec::with_capacity(manifests.len() + removed.len());
    let present = manifests.iter().zip(matches).map(|(it, found)| differ.row(it, found, others, changes));
    for row in present.chain(removed.into_iter().map(|it| differ.unmatched(it, DiffStatus::Removed))) {
        between_objects()?;
        rows.push(ResourceDiff { is_between_manifests, ..row });
    }
    Ok(with_notes(rows.into_iter().collect(), manifests, options))
}

fn with_notes(mut report: DiffReport, manifests: &[Manifest], options: &DiffOptions) -> DiffReport {
    let mut lacking = LackingSchemas::default();
    for ResourceDiff { id, diagnostics, .. } in &mut report.resources {
        lacking.take_from(diagnostics, id.api_version.as_deref(), id.kind.as_deref());
    }
    report.notes.extend(lacking.compared_by_position());
    if manifests.is_empty() && !options.allow_empty {
        report.notes.push(no_objects());
    }
    report
}

pub(crate) struct Differ<'a> {
    schemas: &'a Schemas,
    options: &'a DiffOptions,
    /// `None` if nothing is to be hidden.
    redactor: Option<Redactor>,
    /// The objects whose secrets are masked in all others.
    neighbours: Vec<&'a Value>,
    /// More of those, which may be packed.
    inputs: [&'a [Manifest]; 2],
    /// The redactor that has learnt them, once there is something to show.
    informed: OnceCell<Option<Redactor>>,
}

type Changes<'a> = fn(&Differ<'a>, &Manifest, &Value) -> Vec<Change>;

impl<'a> Differ<'a> {
    pub(crate) fn new(schemas: &'a Schemas, options: &'a DiffOptions) -> Self {
        let redactor =
            (!options.show_secrets).then(|| Redactor::new(&options.sensitive).showing(&options.visible));
        Self {
            schemas,
            options,
            redactor,
            neighbours: Vec::new(),
            inputs: [&[], &[]],
            informed: OnceCell::new(),
        }
    }

    pub(crate) fn knowing(self, objects: impl IntoIterator<Item = &'a Value>) -> Self {
        Self { neighbours: objects.into_iter().collect(), ..self }
    }

    fn knowing_inputs(self, inputs: [&'a [Manifest]; 2]) -> Self {
        Self { inputs, ..self }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn masking_as(self, redactor: Option<Redactor>) -> Self {
        Self { redactor, ..self }
    }

    fn redactor(&self) -> Option<&Redactor> {
        let inform = || {
            let mut redactor = self.redactor.clone()?.knowing(self.neighbours.iter().copied());
            redactor.learn_all(self.inputs.into_iter().flatten());
            Some(redactor)
        };
        self.informed.get_or_init(inform).as_ref()
    }

    pub(crate) fn object(&self, desired: &Manifest, live: &Value) -> ResourceDiff {
        self.compared(desired, live, Self::drift)
    }

    /// Compares both ways the object that applying a manifest gives with the live one.
    #[cfg(feature = "cluster")]
    pub(crate) fn applied(&self, manifest: &Manifest, result: &Value, live: &Value) -> ResourceDiff {
        let changes = self.both_ways(manifest, result, live, &Ownership::of(live, live));
        ResourceDiff::of_changes(manifest.id(), changes)
    }

    fn row(
        &self,
        manifest: &Manifest,
        found: Match,
        others: &[Manifest],
        changes: Changes<'a>,
    ) -> ResourceDiff {
        let mut row = match found.live.and_then(|index| others.get(index)) {
            Some(other) => self.compared(&manifest.unpacked(), &other.lazy_object().peek(), changes),
            None => self.unmatched(manifest, DiffStatus::Missing),
        };
        row.diagnostics.extend(found.diagnostics);
        row
    }

    fn compared(&self, manifest: &Manifest, other: &Value, changes: Changes<'a>) -> ResourceDiff {
        let changes = changes(self, manifest, other);
        let diagnostics = caveats(manifest, other, self.schemas);
        ResourceDiff { diagnostics, ..ResourceDiff::of_changes(manifest.id(), changes) }
    }

    pub(crate) fn unmatched(&self, manifest: &Manifest, status: DiffStatus) -> ResourceDiff {
        let object = without_server_fields(&manifest.lazy_object().peek());
        let masked = self.redactor().map(|redactor| redactor.redact(&object)).unwrap_or(object);
        ResourceDiff {
            whole: Some(LazyValue::from(masked).pack().into()),
            ..ResourceDiff::new(manifest.id(), status)
        }
    }

    fn drift(&self, manifest: &Manifest, live: &Value) -> Vec<Change> {
        let purpose = if self.options.additions { Purpose::Additions } else { Purpose::Differences };
        let objects = Prepared::new(manifest.object(), live, self.schemas);
        let Comparison { mut findings, mut extras, agreed, .. } =
            Comparison::of(&objects, self.schemas, &self.options.ignore, purpose);
        if findings.is_empty() && extras.is_empty() {
            return Vec::new();
        }
        let ownership = Ownership::of(live, &objects.live);
        let managers = |finding: &Finding| finding.live_path().map(|path| ownership.managers(path));
        let own = self
            .options
            .field_manager
            .as_deref()
            .map_or_else(|| ownership.main_writers(&agreed), |own| vec![own]);
        let ignored = Ignored::of(&objects.live, &self.options.ignore);
        extras.retain(|extra| {
            let managers = managers(extra).unwrap_or_default();
            let is_foreign = !managers.is_empty() && !managers.iter().any(|manager| own.contains(manager));
            is_foreign && !ignored.covers(&extra.in_live)
        });
        findings.append(&mut extras);
        let presenter = Presenter::new(manifest, &objects, self.redactor());
        let change =
            |finding| presenter.change(finding, managers(finding).and_then(|all| all.first().copied()));
        findings.iter().map(change).collect()
    }

    fn edits(&self, new: &Manifest, old: &Value) -> Vec<Change> {
        self.both_ways(new, new.object(), old, &Ownership::default())
    }

    /// What the old object lacks of the new one, then what the new one lacks of the old.
    fn both_ways(&self, manifest: &Manifest, new: &Value, old: &Value, ownership: &Ownership) -> Vec<Change> {
        let compare = |objects: &Prepared| {
            Comparison::of(objects, self.schemas, &self.options.ignore, Purpose::Differences).findings
        };
        let [desired, live] = [new, old].map(|object| stored_form(object, self.schemas));
        let swapped = Prepared { desired: live, live: desired };
        let backward = compare(&swapped);
        let objects = Prepared { desired: swapped.live, live: swapped.desired };
        let mut findings = compare(&objects);
        let known: HashSet<_> = findings.iter().filter_map(Finding::live_path).cloned().collect();
        let backward = backward.into_iter().map(Finding::reversed);
        findings.extend(backward.filter(|finding| !known.contains(&finding.in_live)));
        if findings.is_empty() {
            return Vec::new();
        }
        let presenter = Presenter::new(manifest, &objects, self.redactor());
        let manager = |finding: &Finding| ownership.managers(finding.live_path()?).first().copied();
        findings.iter().map(|finding| presenter.change(finding, manager(finding))).collect()
    }
}
