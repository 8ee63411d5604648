//! Jobs about single objects, and lists of them.

use serde_json::Value;

use super::target::{Selection, Target};
use crate::api::Failure;
use crate::api::jobs::LogLevel;
use crate::api::jobs::scope::Scope;
use crate::api::operations::load::Object;
use crate::cluster::{DeleteOptions, Everything, List, LogOptions, WriteOptions, Written, as_object};
use crate::manifest::ObjectId;
use crate::merge::PatchType;

requests! {
    /// One object.
    struct TargetRequest {
        /// The object.
        pub(super) target: Target,
    }

    /// What to get.
    struct GetRequest {
        /// The object.
        target: Target,
        /// Fails if it does not exist.
        #[serde(default)]
        required: bool,
    }

    /// What to list.
    struct ListRequest {
        /// The objects.
        selection: Selection,
    }

    /// Where to look.
    struct EverythingRequest {
        /// The whole cluster by default.
        #[serde(default)]
        namespace: Option<String>,
        /// Such as `app=shop`.
        #[serde(default)]
        label_selector: Option<String>,
    }

    /// What to write.
    struct WriteRequest {
        /// The manifest.
        object: Object,
        /// How to write it.
        #[serde(default)]
        options: WriteOptions,
    }

    /// What to patch.
    struct PatchObjectRequest {
        /// The object.
        target: Target,
        /// The patch.
        patch: Value,
        /// By default strategic for a built-in kind, a JSON merge patch for any other, and a JSON Patch if it is a list.
        #[serde(default)]
        patch_type: Option<PatchType>,
        /// How to write it.
        #[serde(default)]
        options: WriteOptions,
    }

    /// What to delete.
    struct DeleteRequest {
        /// The object.
        target: Target,
        /// How to delete it.
        #[serde(default)]
        options: DeleteOptions,
    }

    /// Whose log to read.
    struct LogsRequest {
        /// The Pod.
        pub(super) target: Target,
        /// Which part of it.
        #[serde(default)]
        pub(super) options: LogOptions,
    }
}

answers! {
    /// An object, if there is one.
    struct Found {
        /// The object.
        #[cfg_attr(feature = "describe", schemars(with = "Option<Object>"))]
        pub(super) object: Option<Value>,
    }
}

pub(in crate::api::jobs) async fn get(request: GetRequest, scope: &Scope) -> Result<Found, Failure> {
    let client = scope.client().await?;
    let target = request.target.resolve(&client).await?;
    match client.get(&target).await? {
        None if request.required => Err(target.not_found().into()),
        object => Ok(Found { object }),
    }
}

pub(in crate::api::jobs) async fn list(request: ListRequest, scope: &Scope) -> Result<List, Failure> {
    let client = scope.client().await?;
    Ok(client.list(&request.selection.resolve(&client).await?).await?)
}

pub(in crate::api::jobs) async fn everything(
    request: EverythingRequest,
    scope: &Scope,
) -> Result<Everything, Failure> {
    Ok(scope
        .client()
        .await?
        .everything(request.namespace.as_deref(), request.label_selector.as_deref())
        .await?)
}

pub(in crate::api::jobs) async fn create(request: WriteRequest, scope: &Scope) -> Result<Written, Failure> {
    let (client, object) = (scope.client().await?, Value::from(request.object));
    scope.log_sending(&object);
    Ok(logged(scope, "created", &request.options, client.create(&object, &request.options).await?))
}

pub(in crate::api::jobs) async fn replace(request: WriteRequest, scope: &Scope) -> Result<Written, Failure> {
    let (client, object) = (scope.client().await?, Value::from(request.object));
    scope.log_sending(&object);
    Ok(logged(scope, "replaced", &request.options, client.replace(&object, &request.options).await?))
}

pub(in crate::api::jobs) async fn patch(
    request: PatchObjectRequest,
    scope: &Scope,
) -> Result<Written, Failure> {
    let PatchObjectRequest { target, patch, patch_type, options } = request;
    let client = scope.client().await?;
    let target = target.resolve(&client).await?;
    // The values of a JSON Patch cannot be matched with sensitive paths for certain.
    if patch.is_object() {
        scope.log_sending(&as_object(&patch, &target));
    }
    let patch_type = match patch_type {
        Some(chosen) => chosen,
        None => client.default_patch_type(&target, &patch).await?,
    };
    Ok(logged(scope, "patched", &options, client.patch(&target, &patch, patch_type, &options).await?))
}

pub(in crate::api::jobs) async fn delete(request: DeleteRequest, scope: &Scope) -> Result<bool, Failure> {
    let client = scope.client().await?;
    let target = request.target.resolve(&client).await?;
    let was_there = client.delete(&target, &request.options).await?;
    let deed = if was_there { "deleted" } else { "absent" };
    scope.log(LogLevel::Info, format!("{target} {deed}{}", dry_run_mark(request.options.dry_run)));
    Ok(was_there)
}

pub(in crate::api::jobs) async fn events(
    request: TargetRequest,
    scope: &Scope,
) -> Result<Vec<Value>, Failure> {
    let client = scope.client().await?;
    Ok(client.events(&request.target.typed(&client).await?).await?)
}

pub(in crate::api::jobs) async fn logs(request: LogsRequest, scope: &Scope) -> Result<String, Failure> {
    let client = scope.client().await?;
    Ok(client.logs(&request.target.typed(&client).await?, &request.options).await?)
}

pub(super) fn logged(scope: &Scope, deed: &str, options: &WriteOptions, written: Written) -> Written {
    let id = ObjectId::of(&written.object);
    scope.log(LogLevel::Info, format!("{id} {deed}{}", dry_run_mark(options.dry_run)));
    written.warnings.iter().for_each(|warning| scope.log(LogLevel::Warning, format!("{id}: {warning}")));
    written
}

fn dry_run_mark(is_dry_run: bool) -> &'static str {
    if is_dry_run { " (dry run)" } else { "" }
}
