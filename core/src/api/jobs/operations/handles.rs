//! The jobs behind resource handles and temporary edits. Each takes the undos so far, and gives them back as they now are.

use std::time::Duration;

use serde_json::Value;

use super::batches::check;
use super::objects::logged;
use super::target::{Target, versioned};
use crate::api::Failure;
use crate::api::jobs::LogLevel;
use crate::api::jobs::scope::Scope;
use crate::api::operations::load::Object;
use crate::cluster::handle::{EditAction, Method, Switch, Undo, Undos};
use crate::cluster::{
    ApplyOptions, DeleteOptions, Propagation, Status, Until, WaitOptions, WriteOptions, as_object, seconds,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{self, LoadOptions, Loaded};
use crate::merge::PatchType;

const REUSE: &str = "KMANIFEST_REUSE_EXISTING";
const SKIP: &str = "KMANIFEST_SKIP_TEARDOWN";

requests! {
    /// What a handle is to create.
    struct SetUpRequest {
        /// What it has to take back.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        undos: Undos,
        /// Its manifest.
        object: Object,
        /// The name that the server made up for its last object. It serves until that is cleaned up.
        generated_name: Option<String>,
        /// Checks it against the cluster's schemas first.
        #[serde(default)]
        validate: bool,
        /// Has the server check and answer, but store nothing.
        #[serde(default)]
        dry_run: bool,
        /// The value of `KMANIFEST_REUSE_EXISTING`.
        reuse_existing: Option<String>,
        /// The value of `KMANIFEST_SKIP_TEARDOWN`, so that a mistake in it shows before anything is created.
        skip_teardown: Option<String>,
    }

    /// What a handle is to apply.
    struct ApplyOneRequest {
        /// What it has to take back.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        undos: Undos,
        /// Its manifest.
        object: Object,
        /// How to apply it. It never waits.
        #[serde(default)]
        options: ApplyOptions,
    }

    /// One change of a temporary edit.
    struct ObjectEdit {
        /// The object.
        target: Target,
        /// The patch, or for `replace` the whole object.
        patch: Object,
        /// What is sent to restore it. By default, whatever undoes the change and keeps those of others.
        backup: Option<Object>,
    }

    /// What to change.
    struct EditRequest {
        /// What the edit has to take back.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        undos: Undos,
        /// The change.
        edit: ObjectEdit,
        /// How the patches are meant.
        #[serde(default)]
        action: EditAction,
        /// `strategic`, the default, with which a patch of one container keeps the others, or `merge`.
        patch_type: Option<PatchType>,
        /// Whether the object's handle is to store nothing.
        #[serde(default)]
        dry_run: bool,
    }

    /// What to take back.
    struct UndoRequest {
        /// What the jobs so far gave.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        undos: Undos,
        /// In a roll-back, those from before the set-up that failed. They stay.
        #[serde(default)]
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        earlier: Undos,
        /// What becomes of the objects that a deleted one owns.
        #[serde(default)]
        propagation: Propagation,
        /// Keeps deleted objects among the undos, for `waitUntilGone`.
        #[serde(default)]
        wait: bool,
        /// The seconds for that wait: 240.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
        /// The value of `KMANIFEST_SKIP_TEARDOWN`.
        skip_teardown: Option<String>,
    }
}

answers! {
    /// What a job has done for a handle or an edit.
    #[derive(Default)]
    struct HandleStep {
        /// What there now is to take back. They may hold whole objects, secrets included.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Value>"))]
        undos: Undos,
        /// The object, as the server has answered.
        #[cfg_attr(feature = "describe", schemars(with = "Option<Object>"))]
        object: Option<Value>,
        /// What became of it.
        status: Option<Status>,
        /// Whether the handle has just created it.
        is_created: bool,
        /// Whether the server has made up its name.
        is_name_generated: bool,
        /// A failure that came after a change. Raise it once the undos are kept.
        failure: Option<Failure>,
    }
}

impl HandleStep {
    /// `before` are the undos as they came. While they hold, a failure is that of the job.
    fn ending(self, before: &Value, findings: &[Diagnostic], scope: &Scope) -> Result<Self, Failure> {
        let is_fatal = |it: &&Diagnostic| scope.settings.fatal_warnings && it.code == Code::ServerWarning;
        let warning = findings.iter().find(is_fatal).map(|it| Error::new(it.code, &it.message));
        let is_changed = as_value(&self.undos) != *before;
        match Failure::of_findings(findings).or(warning.map(|it| Failure::from(it).on_cluster())) {
            Some(failure) if !is_changed => Err(failure),
            failure => Ok(Self { failure, is_created: is_changed && self.object.is_some(), ..self }),
        }
    }
}

pub(in crate::api::jobs) async fn set_up(
    request: SetUpRequest,
    scope: &Scope,
) -> Result<HandleStep, Failure> {
    let reuse = Switch::parse(request.reuse_existing.as_deref(), REUSE)?;
    Switch::parse(request.skip_teardown.as_deref(), SKIP)?;
    let (client, before, mut undos) = (scope.client().await?, as_value(&request.undos), request.undos);
    let (mut object, mut target) = versioned(&client, request.object.into()).await?;
    let is_generated = request.generated_name.is_some_and(|name| name == target.name);
    if let Some(metadata) = object["metadata"].as_object_mut().filter(|_| is_generated && undos.0.is_empty())
    {
        metadata.shift_remove("name");
        target.name.clear();
    }
    let is_named = !target.name.is_empty();
    // A review, such as a TokenReview, is never stored and so needs no name.
    if !is_named && object["metadata"]["generateName"].is_null() && !target.kind.ends_with("Review") {
        let error = Error::new(Code::MissingName, format!("this {target} has no name"));
        return Err(error
            .with_help("give it a name, or a prefix from which the server generates one")
            .into());
    }
    if is_named
        && reuse.covers(&target)
        && let object @ Some(_) = client.get(&target).await?
    {
        scope.log(LogLevel::Info, format!("{target} reused, as `{REUSE}` says"));
        return Ok(HandleStep { undos, object, ..HandleStep::default() });
    }
    if request.validate {
        let findings: Vec<_> =
            check(&loaded(&object, scope), &client, false).await?.diagnostics().cloned().collect();
        Failure::of_findings(&findings).map_or(Ok(()), Err)?;
    }
    scope.log_sending(&object);
    let options = WriteOptions { dry_run: request.dry_run, ..WriteOptions::default() };
    let written = logged(scope, "created", &options, client.create_for(&mut undos, &object, &options).await?);
    let step = HandleStep { undos, object: Some(written.object), ..HandleStep::default() };
    HandleStep { is_name_generated: !is_named, ..step }.ending(&before, &written.warnings, scope)
}

pub(in crate::api::jobs) async fn apply_one(
    request: ApplyOneRequest,
    scope: &Scope,
) -> Result<HandleStep, Failure> {
    let (client, before, mut undos) = (scope.client().await?, as_value(&request.undos), request.undos);
    let (object, _) = versioned(&client, request.object.into()).await?;
    scope.log_sending(&object);
    let (rows, object) = client.apply_for(&mut undos, &loaded(&object, scope), request.options).await?;
    let status = Some(rows.first().map_or(Status::Failed, |row| row.status));
    let findings: Vec<_> = rows.into_iter().flat_map(|row| row.diagnostics).collect();
    HandleStep { undos, object, status, ..HandleStep::default() }.ending(&before, &findings, scope)
}

pub(in crate::api::jobs) async fn edit(request: EditRequest, scope: &Scope) -> Result<HandleStep, Failure> {
    let EditRequest { mut undos, edit: ObjectEdit { target, patch, backup }, action, patch_type, dry_run } =
        request;
    if dry_run {
        let error = Error::new(Code::InvalidArgument, "a handle that makes dry runs cannot be edited");
        return Err(error.with_help("use its `update`").into());
    }
    let (method, client, before) = (Method::of(action, patch_type)?, scope.client().await?, as_value(&undos));
    let (target, patch) = (target.resolve(&client).await?, Value::from(patch));
    scope.log_sending(&as_object(&patch, &target));
    let edited = client.edit(&target, (method, &patch), backup.map(Value::from), &mut undos).await;
    let edited = edited.inspect(|()| scope.log(LogLevel::Info, format!("{target} edited")));
    let failures = Vec::from_iter(edited.err().map(Diagnostic::from));
    HandleStep { undos, ..HandleStep::default() }.ending(&before, &failures, scope)
}

pub(in crate::api::jobs) async fn undo(request: UndoRequest, scope: &Scope) -> Result<HandleStep, Failure> {
    let skip = Switch::parse(request.skip_teardown.as_deref(), SKIP)?;
    let (client, before) = (scope.client().await?.tolerating_warnings(), as_value(&request.undos));
    let options = DeleteOptions { propagation: request.propagation, ..DeleteOptions::default() };
    let (mut step, mut failures) = (HandleStep::default(), Vec::new());
    for undo in request.undos.0.into_iter().rev() {
        let (target, is_edit) = (undo.target().clone(), matches!(undo, Undo::Edited(_)));
        let say = |level, words: &str| scope.log(level, format!("{target} {words}"));
        if request.earlier.0.contains(&undo) {
            step.undos.0.push(undo);
            continue;
        }
        if !is_edit && skip.covers(&target) {
            say(LogLevel::Warning, &format!("kept, as `{SKIP}` says"));
            step.undos.0.push(undo);
            continue;
        }
        match (client.undo(&undo, options.clone()).await, undo) {
            (Ok(true), Undo::Edited(_)) => say(LogLevel::Info, "restored"),
            (Ok(false), Undo::Edited(_)) => say(LogLevel::Warning, "is gone, and so was not restored"),
            (Ok(false), _) => say(LogLevel::Info, "absent"),
            (Ok(true), Undo::Created { target, uid } | Undo::Deleted { target, uid }) => {
                say(LogLevel::Info, "deleted");
                step.status = Some(Status::Deleted);
                step.undos.0.extend(request.wait.then_some(Undo::Deleted { target, uid }));
            }
            (Err(error), undo) => {
                let mut failure = Diagnostic::from(error);
                if is_edit {
                    failure.message = format!("{target} was not restored: {}", failure.message);
                }
                failures.push(failure);
                step.undos.0.push(undo);
            }
        }
    }
    step.undos.0.reverse();
    step.ending(&before, &failures, scope)
}

pub(in crate::api::jobs) async fn wait_until_gone(
    request: UndoRequest,
    scope: &Scope,
) -> Result<HandleStep, Failure> {
    let (client, mut step) = (scope.client().await?.tolerating_warnings(), HandleStep::default());
    for undo in request.undos.0 {
        match &undo {
            Undo::Deleted { target, uid } if !request.earlier.0.contains(&undo) => {
                let (timeout, uid) = (request.timeout, Some(uid.clone()));
                client.wait(target, &WaitOptions { until: Until::Deleted, timeout, uid }).await?;
            }
            _ => step.undos.0.push(undo),
        }
    }
    Ok(step)
}

fn loaded(object: &Value, scope: &Scope) -> Loaded {
    manifest::load(object.clone(), &LoadOptions::default(), &scope.host.schemas)
}

fn as_value(undos: &Undos) -> Value {
    serde_json::to_value(undos).unwrap_or_default()
}
