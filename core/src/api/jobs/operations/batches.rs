//! Jobs about many manifests at once.

use std::time::Duration;

use crate::api::input::Input;
use crate::api::jobs::scope::Scope;
use crate::api::operations::drift::DiffReport;
use crate::api::operations::validate::ValidationReport;
use crate::api::{Failure, Reading};
use crate::cluster::{ApplyOptions, Client, DeleteAllOptions, DeleteOptions, Report, seconds};
use crate::diagnostic::Error;
use crate::manifest::{Loaded, Manifest};
use crate::validate::{self, ValidateOptions};

requests! {
    /// Manifests.
    struct InputsRequest {
        /// The manifests.
        inputs: Vec<Input>,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
        /// Accepts an input that holds no objects. Otherwise the report has an error among its notes.
        #[serde(default)]
        allow_empty: bool,
    }

    /// What to apply.
    struct ApplyRequest {
        /// The manifests.
        inputs: Vec<Input>,
        /// How to apply them.
        #[serde(default)]
        options: ApplyOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }

    /// What to delete.
    struct DeleteAllRequest {
        /// The manifests.
        inputs: Vec<Input>,
        /// How to delete each object.
        #[serde(default)]
        options: DeleteOptions,
        /// Waits until each object is gone before those that it depends on are deleted.
        #[serde(default)]
        wait: bool,
        /// The seconds for each such wait: 240.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

pub(in crate::api::jobs) async fn apply(request: ApplyRequest, scope: &Scope) -> Result<Report, Failure> {
    let loaded = scope.load(request.inputs, &request.reading)?;
    Ok(scope.client().await?.apply(&loaded, &request.options).await?)
}

pub(in crate::api::jobs) async fn diff(request: ApplyRequest, scope: &Scope) -> Result<DiffReport, Failure> {
    let loaded = scope.load(request.inputs, &request.reading)?;
    Ok(scope.client().await?.diff(&loaded, &request.options).await?.into())
}

pub(in crate::api::jobs) async fn delete_all(
    request: DeleteAllRequest,
    scope: &Scope,
) -> Result<Report, Failure> {
    let DeleteAllRequest { inputs, options: each, wait, timeout, reading } = request;
    let (loaded, options) =
        (scope.load(inputs, &reading)?, DeleteAllOptions { each, wait, timeout, ..Default::default() });
    Ok(scope.client().await?.delete_all(&loaded, &options).await?)
}

pub(in crate::api::jobs) async fn validate(
    request: InputsRequest,
    scope: &Scope,
) -> Result<ValidationReport, Failure> {
    let loaded = scope.load(request.inputs, &request.reading)?;
    Ok(ValidationReport::of(check(&loaded, &scope.client().await?, request.allow_empty).await?, None))
}

pub(super) async fn check(
    loaded: &Loaded,
    client: &Client,
    allow_empty: bool,
) -> Result<validate::Report, Error> {
    let objects: Vec<_> = loaded.manifests().map(Manifest::object).collect();
    let crate::cluster::ClientOptions { sensitive, visible, show_secrets, .. } = client.options().clone();
    let options =
        ValidateOptions { sensitive, visible, show_secrets, allow_empty, ..ValidateOptions::default() };
    Ok(validate::validate(loaded, &client.schemas_for(&objects).await?, &options))
}
