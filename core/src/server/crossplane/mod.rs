//! What Crossplane asks of its own kinds beyond their schemas.

mod composition;
mod definition;

use super::Pipeline;
use super::field::Field;
use super::findings::{Findings, Subject, drop_echoes};
use super::gates::Gates;
use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::object::Read;
use crate::redact::Redactor;
use crate::schema::Schemas;
use crate::schema::crossplane::{self, COMPOSITION, DEFINITION};

impl<'a> Pipeline<'a> {
    /// That of a new object of one of Crossplane's own kinds, by our schema of it.
    pub(crate) fn of_crossplane(api_version: &str, kind: &str, schemas: &'a Schemas) -> Option<Self> {
        let (root, resource) = crossplane::kind(api_version, kind)?;
        Some(Self { schemas, root, resource, old: None, writes_status: false })
    }

    /// The faults of a Composition or an XRD that are not among, and do not follow from, those of its schema.
    pub(crate) fn check_as_crossplane(
        self,
        manifest: &Manifest,
        redactor: Option<&Redactor>,
        of_schema: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let by_rules = |rules: fn(Field)| {
            let (root, gates) = (Some(self.root), Gates::of(self.schemas));
            let findings =
                Findings::new(Subject { manifest, root, old: None, old_is_live: false, gates, redactor });
            rules(Field::of(&findings));
            findings.take()
        };
        let mut found = match manifest.object().group_kind() {
            COMPOSITION => by_rules(composition::check),
            DEFINITION => {
                [by_rules(definition::check), definition::check_as_crd(manifest, self.schemas, redactor)]
                    .concat()
            }
            _ => return Vec::new(),
        };
        drop_echoes(&mut found, of_schema);
        found
    }
}
