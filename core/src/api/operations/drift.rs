//! Diffs and fingerprints.

use serde_json::Value;

use super::load::Object;
use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::Diagnostic;
use crate::drift::{self, DiffOptions, DiffSummary, FingerprintOptions, FingerprintReport, ResourceDiff};
use crate::manifest::Building;
use crate::path::Path;

requests! {
    /// Manifests and live objects.
    struct DiffRequest {
        /// The manifests.
        desired: Vec<Input>,
        /// The live objects, in any order.
        live: Vec<Input>,
        /// What is left out, added and hidden.
        #[serde(default)]
        options: DiffOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }

    /// Two sets of manifests.
    struct DiffManifestsRequest {
        /// The new manifests.
        desired: Vec<Input>,
        /// The old manifests.
        old: Vec<Input>,
        /// What is left out and hidden.
        #[serde(default)]
        options: DiffOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }

    /// What to flatten.
    struct FlattenRequest {
        /// Any value.
        object: Value,
    }

    /// A manifest and its live object.
    struct FingerprintRequest {
        /// The manifest.
        desired: Object,
        /// The live object; the manifest itself by default.
        #[serde(default)]
        live: Option<Object>,
        /// The format, the key and what is left out.
        #[serde(default)]
        options: FingerprintOptions,
    }

    /// Manifests and their live objects.
    struct FingerprintsRequest {
        /// The manifests.
        desired: Vec<Input>,
        /// The live objects; the manifests themselves by default.
        #[serde(default)]
        live: Option<Vec<Input>>,
        /// The format, the key and what is left out.
        #[serde(default)]
        options: FingerprintOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

answers! {
    /// The differences of many objects.
    struct DiffReport {
        /// Whether every object is as its manifest says or is kept, and no note is an error.
        ok: bool,
        /// One row for each manifest, in input order, then one for each removed object.
        resources: Vec<ResourceDiff>,
        /// Findings that belong to no object.
        notes: Vec<Diagnostic>,
        /// How many rows have each status.
        summary: DiffSummary,
        /// The fields concerned as a unified diff, from live to desired.
        unified: String,
    }

    /// One value of an object.
    struct FlatField {
        /// Its place.
        path: Path,
        /// Its text.
        text: String,
    }
}

impl From<drift::DiffReport> for DiffReport {
    fn from(report: drift::DiffReport) -> Self {
        Self {
            ok: report.is_unchanged(),
            unified: report.unified(),
            resources: report.resources,
            notes: report.notes,
            summary: report.summary,
        }
    }
}

pub(in crate::api) fn diff(request: DiffRequest, context: &Context) -> Result<DiffReport, Failure> {
    let desired = context.load_whole(request.desired, Shape::Built(Building::Named), &request.reading)?;
    let live = context.load_whole(request.live, Shape::Manifests, &request.reading)?;
    Ok(drift::diff(&desired, &live, context.schemas, &request.options).into())
}

pub(in crate::api) fn diff_manifests(
    request: DiffManifestsRequest,
    context: &Context,
) -> Result<DiffReport, Failure> {
    let load =
        |inputs| context.load_whole(inputs, Shape::Built(Building::EverythingOrFail), &request.reading);
    Ok(drift::diff_manifests(&load(request.desired)?, &load(request.old)?, context.schemas, &request.options)
        .into())
}

pub(in crate::api) fn flatten(request: FlattenRequest, _: &Context) -> Result<Vec<FlatField>, Failure> {
    Ok(drift::flatten(&request.object).into_iter().map(|(path, text)| FlatField { path, text }).collect())
}

pub(in crate::api) fn fingerprint(request: FingerprintRequest, context: &Context) -> Result<String, Failure> {
    let (desired, live) = (Value::Object(request.desired), request.live.map(Value::Object));
    Ok(drift::fingerprint(&desired, live.as_ref().unwrap_or(&desired), context.schemas, &request.options)?)
}

pub(in crate::api) fn fingerprints(
    request: FingerprintsRequest,
    context: &Context,
) -> Result<FingerprintReport, Failure> {
    let load = |inputs| context.load_whole(inputs, Shape::Manifests, &request.reading);
    let (desired, live) = (load(request.desired)?, request.live.map(load).transpose()?);
    Ok(drift::fingerprints(&desired, live.as_deref(), context.schemas, &request.options)?)
}
