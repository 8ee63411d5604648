//! Jobs for tools that keep their own state.

use serde_json::Value;

use crate::api::input::{Input, Shape};
use crate::api::jobs::scope::Scope;
use crate::api::operations::load::Object;
use crate::api::{Failure, Reading};
use crate::cluster::{ApplyOptions, Imported, Plan, Record, Refreshed};
use crate::diagnostic::{Code, Error};
use crate::manifest::Manifest;

requests! {
    /// A tracked object.
    struct RefreshRequest {
        /// What its apply gave.
        record: Object,
        /// The one manifest that was applied.
        desired: Vec<Input>,
        /// `ignore` and `recordKey` count.
        #[serde(default)]
        options: ApplyOptions,
    }

    /// Where an object is, and where it is to be.
    struct PlanRequest {
        /// A new object has none yet.
        #[serde(default)]
        record: Option<Object>,
        /// Its one manifest, or none if it is no longer wanted.
        #[serde(default)]
        desired: Vec<Input>,
        /// How it would be applied.
        #[serde(default)]
        options: ApplyOptions,
    }

    /// What to import.
    struct ImportRequest {
        /// `apiVersion//kind//name[//namespace]`.
        id: String,
        /// `ignore`, `recordKey` and `unkeyed` count.
        #[serde(default)]
        options: ApplyOptions,
    }
}

pub(in crate::api::jobs) async fn refresh(
    request: RefreshRequest,
    scope: &Scope,
) -> Result<Refreshed, Failure> {
    let (record, desired) = (record(request.record)?, only(request.desired, scope)?);
    Ok(scope.client().await?.refresh(&record, &desired, &request.options).await?)
}

pub(in crate::api::jobs) async fn plan(request: PlanRequest, scope: &Scope) -> Result<Plan, Failure> {
    let record = request.record.map(record).transpose()?;
    let desired = (!request.desired.is_empty()).then(|| only(request.desired, scope)).transpose()?;
    Ok(scope.client().await?.plan(record.as_ref(), desired.as_ref(), &request.options).await?)
}

pub(in crate::api::jobs) async fn import(request: ImportRequest, scope: &Scope) -> Result<Imported, Failure> {
    Ok(scope.client().await?.import(&request.id, &request.options).await?)
}

fn record(stored: Object) -> Result<Record, Error> {
    Record::try_from(Value::from(stored))
}

fn only(inputs: Vec<Input>, scope: &Scope) -> Result<Manifest, Failure> {
    let manifests = scope.host.context().load_whole(inputs, Shape::Manifests, &Reading::default())?;
    let [only] = manifests.try_into().map_err(|all: Vec<_>| {
        Error::new(Code::InvalidArgument, format!("`desired` must be one object, and has {}", all.len()))
    })?;
    Ok(only)
}
