//! Validates an XR and what is composed for it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Composed;
use super::output::Composing;
use super::run::Run;
use crate::diagnostic::{Diagnostic, Error};
use crate::manifest::{Entry, Loaded, Manifest};
use crate::object::Read;
use crate::path::Path;
use crate::redact::Redactor;
use crate::schema::Schemas;
use crate::server::Pipeline;
use crate::validate::{self, Outcome, Report, Status, ValidateOptions};

/// The classic profile leaves the owner's uid empty, which no real XR's is.
const SOME_UID: &str = "00000000-0000-0000-0000-000000000000";

impl Run<'_> {
    /// `written` is the XR, or the claim that gave it.
    pub(super) async fn validate(
        &self,
        written: &Manifest,
        xr: &Manifest,
        work: Option<&Composing>,
        resources: &[Composed],
    ) -> Result<Report, Error> {
        let manifests =
            [written.clone()].into_iter().chain(resources.iter().map(|it| with_owner_uid(&it.object).into()));
        let mut loaded = Loaded { entries: manifests.map(Entry::Object).collect() };

        let inputs = self.store.inputs;
        let mut given = self.renderer.schemas.with_definitions(&inputs.required_schemas);
        let xrds = || inputs.xrds.iter().map(Manifest::object);
        for xrd in &inputs.xrds {
            given.add(xrd.object()).map_err(|error| xrd.place(error.into()))?;
        }
        let types = loaded.manifests().map(|it| (it.object().api_version(), it.object().kind()));
        let lacking: BTreeSet<_> =
            types.filter(|(version, kind)| given.root(version, kind).is_none()).map(|it| it.0).collect();
        let mut live = Vec::new();
        for api_version in lacking {
            live.extend(self.store.openapi(api_version).await?);
        }
        let mut schemas = given.with_definitions(live.iter().chain(xrds()));
        if let Some(find) = &self.renderer.finder {
            let notes = find(&Vec::from_iter(loaded.manifests()), &mut schemas);
            loaded.entries.extend(notes.into_iter().map(|note| Entry::Note(note.into())));
        }

        let super::RenderOptions { sensitive, visible, show_secrets, .. } = self.options.clone();
        let redactor = Redactor::new(&sensitive).showing(&visible);
        let options =
            ValidateOptions { sensitive, visible, show_secrets, allow_empty: true, ..Default::default() };
        let Report { resources: mut rows, notes, .. } = validate::validate(&loaded, &schemas, &options);
        if let Some((row, work)) = rows.first_mut().zip(work) {
            let status = work.composite(self.options)["status"].take();
            let errors = status_errors(xr, status, &schemas, Some(&redactor).filter(|_| !show_secrets));
            row.status = if errors.is_empty() { row.status } else { Status::Invalid };
            row.diagnostics.extend(errors);
        }
        let mut report: Report =
            rows.into_iter().map(Outcome::Verdict).chain(notes.into_iter().map(Outcome::Note)).collect();
        for finding in report.resources.iter_mut().flat_map(|row| &mut row.diagnostics) {
            finding.message = self.secrets.scrub(&finding.message);
        }
        Ok(report)
    }
}

/// What the server would say when Crossplane writes the rendered status. It is in no file.
fn status_errors(
    xr: &Manifest,
    status: Value,
    schemas: &Schemas,
    redactor: Option<&Redactor>,
) -> Vec<Diagnostic> {
    let mut object = xr.object().clone();
    let Some(mut pipeline) = Pipeline::new(object.api_version(), object.kind(), schemas) else {
        return Vec::new();
    };
    (object["status"], pipeline.writes_status) = (status, true);
    let in_status = |path: &Path| path.starts_with(&Path::of_keys(&["status"]));
    let mut found = pipeline.check(&object.into(), redactor);
    found.retain(|it| it.is_error() && it.path.as_ref().is_some_and(in_status));
    found
}

fn with_owner_uid(object: &Value) -> Value {
    let mut object = object.clone();
    let owners =
        object.pointer_mut("/metadata/ownerReferences").and_then(Value::as_array_mut).into_iter().flatten();
    owners
        .filter(|owner| owner["controller"] == true && owner["uid"] == "")
        .for_each(|owner| owner["uid"] = SOME_UID.into());
    object
}
