//! Validation.

use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::Diagnostic;
use crate::manifest::LoadOptions;
use crate::validate::{self, Report, Summary, ValidateOptions, Verdict};

requests! {
    /// What to check.
    struct ValidateRequest {
        /// The manifests. CRDs among them count as schemas.
        inputs: Vec<Input>,
        /// How strict to be, and what to hide.
        #[serde(default)]
        options: ValidateOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

answers! {
    /// The verdicts on many objects.
    struct ValidationReport {
        /// Whether no object is invalid.
        ok: bool,
        /// Every finding, in input order.
        diagnostics: Vec<Diagnostic>,
        /// One row for each object or broken document, in input order.
        resources: Vec<Verdict>,
        /// Remarks that belong to no object, such as on a skipped file.
        notes: Vec<Diagnostic>,
        /// The totals.
        summary: Summary,
    }
}

pub(in crate::api) fn validate(
    request: ValidateRequest,
    context: &Context,
) -> Result<ValidationReport, Failure> {
    let loaded = context.load(request.inputs, Shape::Manifests, &request.reading, LoadOptions::default())?;
    let report = validate::validate(&loaded, context.schemas, &request.options);
    let diagnostics = report.diagnostics().cloned().collect();
    let Report { ok, resources, notes, summary } = report;
    Ok(ValidationReport { ok, diagnostics, resources, notes, summary })
}
