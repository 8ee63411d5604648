//! Validation.

use crate::api::input::{Input, Shape, fail_on, no_files};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::{Building, Entry, LoadOptions};
use crate::validate::{Report, ReportFormat, Summary, ValidateOptions, Validator, Verdict};

requests! {
    /// What to check.
    struct ValidateRequest {
        /// The manifests. CRDs among them count as schemas.
        inputs: Vec<Input>,
        /// Live objects or earlier manifests. A manifest of one of them is checked as its update.
        #[serde(default)]
        old: Vec<Input>,
        /// Also gives the report as text in this format.
        #[serde(default)]
        output: Option<ReportFormat>,
        /// How strict to be, and what to hide.
        #[serde(default)]
        options: ValidateOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
        /// Objects that the cluster already has, such as policies, their parameters, Namespaces and CRDs.
        #[serde(default)]
        existing: Vec<Input>,
        /// Where to look for the schemas that are lacking: folders, URL templates, or `datreeio/CRDs-catalog`.
        #[serde(default)]
        catalogs: Vec<String>,
    }
}

answers! {
    /// The verdicts on many objects.
    struct ValidationReport {
        /// Whether no object is invalid, and no note is an error.
        ok: bool,
        /// Every finding, in input order.
        diagnostics: Vec<Diagnostic>,
        /// One row for each object or broken document, in input order.
        resources: Vec<Verdict>,
        /// Remarks that belong to no object, such as on a skipped file.
        notes: Vec<Diagnostic>,
        /// The totals.
        summary: Summary,
        /// The report as text, if a format was asked for.
        output: Option<String>,
    }
}

pub(in crate::api) fn validate(
    request: ValidateRequest,
    context: &Context,
) -> Result<ValidationReport, Failure> {
    let mut loaded = context.load(
        request.inputs,
        Shape::Built(Building::Everything),
        &request.reading,
        LoadOptions::default(),
    )?;
    let mut validator = validator(&request.options, request.existing, &request.reading, context)?;
    for old in context.load_whole(request.old, Shape::Built(Building::Everything), &request.reading)? {
        validator.add_old_manifest(old);
    }
    if !request.catalogs.is_empty() {
        let (files, manifests) = (context.files.ok_or_else(no_files)?, Vec::from_iter(loaded.manifests()));
        let schemas = validator.schemas_mut();
        *schemas = schemas.with_definitions(manifests.iter().map(|manifest| manifest.object()));
        let found = files.find_schemas(&request.catalogs, &request.reading, &manifests, schemas)?;
        loaded.entries.extend(found.into_iter().map(|note| Entry::Note(note.into())));
        fail_on(&loaded, |code| code == Code::Unreadable)?;
    }
    Ok(ValidationReport::of(validator.report(&loaded), request.output))
}

pub(super) fn validator(
    options: &ValidateOptions,
    existing: Vec<Input>,
    reading: &Reading,
    context: &Context,
) -> Result<Validator, Failure> {
    let mut validator = Validator::new(context.schemas, options);
    for existing in context.load_whole(existing, Shape::Built(Building::Everything), reading)? {
        validator.add_existing(existing)?;
    }
    Ok(validator)
}

impl ValidationReport {
    pub(in crate::api) fn of(report: Report, format: Option<ReportFormat>) -> Self {
        let output = format.map(|format| report.write(format));
        let diagnostics = report.diagnostics().cloned().collect();
        let Report { ok, resources, notes, summary } = report;
        Self { ok, diagnostics, resources, notes, summary, output }
    }
}
