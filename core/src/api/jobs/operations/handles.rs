//! The jobs behind resource handles. A handle keeps only the uid of what it has created.

use std::time::Duration;

use serde_json::Value;

use super::batches::check;
use super::objects::logged;
use super::switch::Switch;
use super::target::{Target, versioned};
use crate::api::Failure;
use crate::api::jobs::LogLevel;
use crate::api::jobs::scope::Scope;
use crate::api::operations::load::Object;
use crate::cluster::{
    ApplyOptions, DeleteOptions, Propagation, Status, Until, WaitOptions, WriteOptions, seconds,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{self, LoadOptions, Loaded};

const REUSE: &str = "KMANIFEST_REUSE_EXISTING";
const SKIP: &str = "KMANIFEST_SKIP_TEARDOWN";

requests! {
    /// What a handle is to create.
    struct SetUpRequest {
        /// Its manifest.
        object: Object,
        /// Checks it against the cluster's schemas first.
        #[serde(default)]
        validate: bool,
        /// Has the server check and answer, but store nothing.
        #[serde(default)]
        dry_run: bool,
        /// The value of `KMANIFEST_REUSE_EXISTING`.
        #[serde(default)]
        reuse_existing: Option<String>,
        /// The value of `KMANIFEST_SKIP_TEARDOWN`, so that a mistake in it shows before anything is created.
        #[serde(default)]
        skip_teardown: Option<String>,
    }

    /// What a handle is to apply.
    struct ApplyOneRequest {
        /// Its manifest.
        object: Object,
        /// How to apply it. Wait with a job of its own, so that an interruption cannot lose what was created.
        #[serde(default)]
        options: ApplyOptions,
    }

    /// What a handle has created.
    struct TearDownRequest {
        /// The object.
        target: Target,
        /// Its uid. Another object of the same name is left alone.
        uid: String,
        /// What becomes of the objects that it owns.
        #[serde(default)]
        propagation: Propagation,
        /// Waits until it is gone.
        #[serde(default)]
        wait: bool,
        /// The seconds for that wait: 240.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
        /// The value of `KMANIFEST_SKIP_TEARDOWN`.
        #[serde(default)]
        skip_teardown: Option<String>,
    }
}

answers! {
    /// A handle's object.
    struct SetUp {
        /// As the server holds it.
        #[cfg_attr(feature = "describe", schemars(with = "Object"))]
        object: Value,
        /// Its uid, if this job has stored it, and so the handle may delete it.
        created_uid: Option<String>,
    }

    /// What became of a handle's manifest.
    struct AppliedOne {
        /// Whether it was created, configured or unchanged.
        status: Status,
        /// The warnings about it.
        diagnostics: Vec<Diagnostic>,
        /// The object as the server holds it, if it does.
        #[cfg_attr(feature = "describe", schemars(with = "Option<Object>"))]
        object: Option<Value>,
        /// Its uid, if this job has stored it, and so the handle may delete it.
        created_uid: Option<String>,
    }
}

pub(in crate::api::jobs) async fn set_up(request: SetUpRequest, scope: &Scope) -> Result<SetUp, Failure> {
    let reuse = Switch::parse(request.reuse_existing.as_deref(), REUSE)?;
    Switch::parse(request.skip_teardown.as_deref(), SKIP)?;
    let client = scope.client().await?;
    let (object, target) = versioned(&client, request.object.into()).await?;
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
        && let Some(object) = client.get(&target).await?
    {
        scope.log(LogLevel::Info, format!("{target} reused, as `{REUSE}` says"));
        return Ok(SetUp { object, created_uid: None });
    }
    if request.validate {
        let findings: Vec<_> =
            check(&loaded(&object, scope), &client, false).await?.diagnostics().cloned().collect();
        Failure::of_findings(&findings).map_or(Ok(()), Err)?;
    }
    scope.log_sending(&object);
    let options = WriteOptions { dry_run: request.dry_run, ..WriteOptions::default() };
    let object = logged(scope, "created", &options, client.create(&object, &options).await?).object;
    Ok(SetUp { created_uid: uid(&object).filter(|_| !request.dry_run), object })
}

pub(in crate::api::jobs) async fn apply_one(
    request: ApplyOneRequest,
    scope: &Scope,
) -> Result<AppliedOne, Failure> {
    let client = scope.client().await?;
    let (object, target) = versioned(&client, request.object.into()).await?;
    scope.log_sending(&object);
    let report = client.apply(&loaded(&object, scope), &request.options).await?;
    let diagnostics: Vec<_> = report.diagnostics().cloned().collect();
    Failure::of_findings(&diagnostics).map_or(Ok(()), Err)?;
    let (status, object) =
        (report.resources.first().map_or(Status::Failed, |row| row.status), client.get(&target).await?);
    let is_stored = status == Status::Created && !request.options.dry_run;
    Ok(AppliedOne {
        created_uid: object.as_ref().and_then(uid).filter(|_| is_stored),
        status,
        diagnostics,
        object,
    })
}

pub(in crate::api::jobs) async fn tear_down(
    request: TearDownRequest,
    scope: &Scope,
) -> Result<Status, Failure> {
    let skip = Switch::parse(request.skip_teardown.as_deref(), SKIP)?;
    let client = scope.client().await?;
    let target = match request.target.resolve(&client).await {
        // Its CRD has gone, and has taken it along.
        Err(error) if error.code() == Code::UnknownKind => return Ok(Status::Absent),
        target => target?,
    };
    if skip.covers(&target) {
        scope.log(LogLevel::Warning, format!("{target} kept, as `{SKIP}` says"));
        return Ok(Status::Kept);
    }
    let uid = Some(request.uid);
    let options =
        DeleteOptions { uid: uid.clone(), propagation: request.propagation, ..DeleteOptions::default() };
    if !client.delete(&target, &options).await? {
        scope.log(LogLevel::Info, format!("{target} absent"));
        return Ok(Status::Absent);
    }
    scope.log(LogLevel::Info, format!("{target} deleted"));
    if request.wait {
        client.wait(&target, &WaitOptions { until: Until::Deleted, timeout: request.timeout, uid }).await?;
    }
    Ok(Status::Deleted)
}

fn loaded(object: &Value, scope: &Scope) -> Loaded {
    manifest::load(object.clone(), &LoadOptions::default(), &scope.host.schemas)
}

fn uid(object: &Value) -> Option<String> {
    object["metadata"]["uid"].as_str().filter(|uid| !uid.is_empty()).map(str::to_owned)
}
