//! Validates an XR and what is composed for it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Composed;
use super::run::Run;
use crate::diagnostic::Error;
use crate::manifest::{Entry, Loaded, Manifest};
use crate::object::Read;
use crate::validate::{self, Report, ValidateOptions};

/// The classic profile leaves the owner's uid empty, which no real XR's is.
const SOME_UID: &str = "00000000-0000-0000-0000-000000000000";

impl Run<'_> {
    pub(super) async fn validate(&self, xr: &Manifest, resources: &[Composed]) -> Result<Report, Error> {
        let manifests =
            [xr.clone()].into_iter().chain(resources.iter().map(|it| with_owner_uid(&it.object).into()));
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
        let mut report = validate::validate(
            &loaded,
            &schemas,
            &ValidateOptions { sensitive, visible, show_secrets, allow_empty: true, ..Default::default() },
        );
        for finding in report.resources.iter_mut().flat_map(|row| &mut row.diagnostics) {
            finding.message = self.secrets.scrub(&finding.message);
        }
        Ok(report)
    }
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
