//! What it takes to get from a record to a manifest.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Record;
use crate::cluster::batch::Purpose;
use crate::cluster::{ApplyOptions, Client, ObjectRef, set};
use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::drift::{Change, ChangeKind, DiffStatus, Differ, ResourceDiff};
use crate::manifest::{Entry, Manifest, ObjectId};
use crate::object::group;
use crate::path::Path;
use crate::schema::Schemas;

/// What is to be done about one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "PlanAction"))]
#[non_exhaustive]
pub enum Action {
    /// Apply the manifest, whose object is not there.
    Create,
    /// Apply the manifest, which changes its object.
    Update,
    /// Delete the record's object, and apply the manifest.
    Replace,
    /// Delete the record's object.
    Delete,
    /// The cluster is as it should be.
    Nothing,
}

/// The answer of [`Client::plan`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Plan {
    /// What is to be done.
    pub action: Action,
    /// What that adds, changes and removes, masked.
    pub changes: Vec<Change>,
    /// An error among them says why the apply would fail.
    pub diagnostics: Vec<Diagnostic>,
}

impl Client {
    /// Says what it takes to bring a tracked object to `desired`, by the server's dry run of an apply with these options.
    ///
    /// A new object has no record yet, and one that is no longer wanted has no manifest.
    pub async fn plan(
        &self,
        record: Option<&Record>,
        desired: Option<&Manifest>,
        options: &ApplyOptions,
    ) -> Result<Plan, Error> {
        let old = match record {
            Some(record) => self.tracked(record).await?.filter(|live| record.is_of(live)),
            None => None,
        };
        let Some(desired) = desired else { return self.plan_removal(old).await };
        let row = self.diff_one(desired, options).await?;
        let moves = old.as_ref().map(|old| self.moves(&row.id, &ObjectId::of(old))).unwrap_or_default();
        let exists = old.is_some() && moves.is_empty();
        let mut plan = self.plan_apply(desired, row, exists).await?;
        if !moves.is_empty() {
            let removal = self.plan_removal(old).await?;
            plan.diagnostics.extend(removal.diagnostics);
            if removal.action == Action::Delete {
                plan.action = Action::Replace;
                plan.changes.splice(..0, moves);
            }
        }
        Ok(plan)
    }

    async fn diff_one(&self, desired: &Manifest, options: &ApplyOptions) -> Result<ResourceDiff, Error> {
        ObjectRef::of(desired.object())?.require_name()?;
        let loaded = [Entry::Object(desired.clone())].into_iter().collect();
        let report = self
            .diff_with(
                &loaded,
                &ApplyOptions { prune: false, additions: false, records: false, ..options.clone() },
                Purpose::ApplyAlone,
            )
            .await?;
        report.resources.into_iter().next().ok_or_else(|| Error::new(Code::Internal, "the diff has no row"))
    }

    /// `is_tracked` says whether the manifest's object is there, and is the record's.
    async fn plan_apply(
        &self,
        desired: &Manifest,
        row: ResourceDiff,
        is_tracked: bool,
    ) -> Result<Plan, Error> {
        let ResourceDiff { status, mut changes, mut diagnostics, .. } = row;
        let action = match status {
            DiffStatus::Failed | DiffStatus::Kept => {
                match self.get(&ObjectRef::of(desired.object())?).await {
                    Ok(Some(_)) => Action::Update,
                    Err(error) if error.code() != Code::UnknownKind || is_tracked => {
                        return Err(desired.place(error.into()).into());
                    }
                    _ => {
                        // Whatever a plan is part of may yet make the Namespace or install the CRD.
                        let is_early = |it: &&mut Diagnostic| {
                            matches!(it.code, Code::MissingNamespace | Code::UnknownKind)
                        };
                        diagnostics
                            .iter_mut()
                            .filter(is_early)
                            .for_each(|it| it.severity = Severity::Warning);
                        Action::Create
                    }
                }
            }
            DiffStatus::Missing => Action::Create,
            _ if diagnostics.iter().any(|finding| finding.code == Code::Recreated) => Action::Replace,
            DiffStatus::Unchanged => Action::Nothing,
            _ => Action::Update,
        };
        if action == Action::Create {
            changes = self.between(desired, desired.object(), &identity(desired.object()));
        } else if !is_tracked {
            let message = "the object exists but is not the one in the record; an apply would take it over";
            diagnostics.push(desired.place(Diagnostic::warning(Code::AlreadyExists, message)));
        }
        Ok(Plan { action, changes, diagnostics })
    }

    async fn plan_removal(&self, old: Option<Value>) -> Result<Plan, Error> {
        let nothing = |diagnostics| Plan { action: Action::Nothing, changes: Vec::new(), diagnostics };
        let Some(old) = old else { return Ok(nothing(Vec::new())) };
        let reason = match set::why_marked(&old) {
            None => set::kept_contents(self, &old).await?,
            marked => marked,
        };
        if let Some(why) = reason {
            let message = format!("{} would not be deleted, because {why}", ObjectId::of(&old));
            return Ok(nothing(vec![Diagnostic::note(Code::NotPruned, message)]));
        }
        let bare = Manifest::from(identity(&old));
        let changes = self.between(&bare, bare.object(), &old);
        Ok(Plan { action: Action::Delete, changes, diagnostics: Vec::new() })
    }

    /// Ignore rules hold back nothing of an object that comes or goes.
    fn between(&self, manifest: &Manifest, new: &Value, old: &Value) -> Vec<Change> {
        let (schemas, how) = (Schemas::default(), self.masked_diff(&[]));
        Differ::new(&schemas, &how).knowing([new, old]).applied(manifest, new, old).changes
    }

    /// The changes that make it another object. Another version of the same group does not.
    fn moves(&self, new: &ObjectId, old: &ObjectId) -> Vec<Change> {
        let group = |id: &ObjectId| id.api_version.as_deref().map(|it| group(it).to_owned());
        let is_same_kind = group(new) == group(old) && new.kind == old.kind;
        // The scope of a version that is not served is unknown.
        let namespace = match is_same_kind {
            true => old
                .namespace
                .as_ref()
                .map(|_| new.namespace.as_deref().unwrap_or(self.namespace()).to_owned()),
            false => new.namespace.clone(),
        };
        let version = if group(new) == group(old) { &old.api_version } else { &new.api_version };
        let fields: [(&[&str], _, _); 4] = [
            (&["apiVersion"], version, &old.api_version),
            (&["kind"], &new.kind, &old.kind),
            (&["metadata", "namespace"], &namespace, &old.namespace),
            (&["metadata", "name"], &new.name, &old.name),
        ];
        let change = |(path, new, old): (_, &Option<String>, &Option<String>)| Change {
            path: Path::of_keys(path),
            kind: ChangeKind::Changed,
            desired: new.clone().map(Value::from),
            live: old.clone().map(Value::from),
            masked: false,
            stays: false,
            manager: None,
            file: None,
            line: None,
            column: None,
        };
        fields.into_iter().filter(|(_, new, old)| new != old).map(change).collect()
    }
}

fn identity(object: &Value) -> Value {
    let metadata = json!({"name": object["metadata"]["name"], "namespace": object["metadata"]["namespace"]});
    json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata})
}
