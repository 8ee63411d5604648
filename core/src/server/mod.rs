//! What the API server does to one object. [`Pipeline`] has the steps in their order.

pub(crate) mod annotation_keys;
mod checks;
mod crossplane;
mod custom;
mod decode;
pub(crate) mod defaults;
mod document;
mod field;
mod field_path;
mod findings;
mod gates;
mod kind;
mod lifecycle;
mod metadata;
mod newer;
mod rules;
mod selector;
mod strategy;
mod trail;
mod update;
mod warnings;

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::path::Path;
use crate::redact::Redactor;
use crate::schema::{Node, Resource, Schemas};
use findings::{Findings, Subject};
use gates::Gates;

pub(crate) use lifecycle::successor;
#[cfg(feature = "cluster")]
pub(crate) use metadata::MOST_ANNOTATION_BYTES;
pub(crate) use rules::{in_thousandths, peak};
pub(crate) use {decode::prune, field::Field, gates::Gate, metadata::generated_name, strategy::service};

/// The way of one write, from decoding to the stored form:
///
/// ```text
/// decode -> defaults -> reset what the write cannot set -> carry over -> rules -> warnings -> complete
/// ```
///
/// A manifest can also be checked as it was written, with no copy made: the rules then look up the defaults
/// that they need, and their findings stand at the author's own fields.
#[derive(Clone, Copy)]
pub(crate) struct Pipeline<'a> {
    pub(crate) schemas: &'a Schemas,
    pub(crate) root: &'a Node,
    pub(crate) resource: &'a Resource,
    /// The object that the write replaces.
    pub(crate) old: Option<&'a Value>,
    /// Whether it is a write to the subresource `status`.
    pub(crate) writes_status: bool,
}

impl<'a> Pipeline<'a> {
    /// That of a new object, or `None` if its kind is unknown.
    pub(crate) fn new(api_version: &str, kind: &str, schemas: &'a Schemas) -> Option<Self> {
        let (root, resource) = (schemas.root(api_version, kind)?, schemas.resource(api_version, kind)?);
        Some(Self { schemas, root, resource, old: None, writes_status: false })
    }

    /// Decodes an object and fills in its defaults. Gives the unknown fields that it had too, or `None` if the
    /// defaults are too large.
    pub(crate) fn decode(self, object: Value) -> Option<(Value, Vec<Path>)> {
        decode::decoded(object, self.root)
    }

    /// Brings a decoded object into its stored form, less what has to be allocated, and gives the findings.
    pub(crate) fn store(self, object: &mut Value) -> Vec<Diagnostic> {
        self.carry_over(object);
        let manifest = strategy::as_authored(object).into();
        let found = self.findings(&manifest, false, Some(&Redactor::default()));
        self.complete(object);
        found
    }

    /// What the server would say to an apply of a manifest. Messages show no value that `redactor` hides.
    pub(crate) fn check(self, manifest: &Manifest, redactor: Option<&Redactor>) -> Vec<Diagnostic> {
        let own = self
            .schemas
            .catalogued(self.resource)
            .and_then(|it| it.in_document(|| Some(manifest.document()?.0)));
        let (root, resource) = own.unwrap_or((self.root, self.resource));
        Self { root, resource, ..self }.findings(manifest, self.old.is_some_and(is_live), redactor)
    }

    /// The findings of a check that is no rule of the object's kind, such as one of admission.
    pub(crate) fn inspect(self, manifest: &Manifest, check: impl FnOnce(Field)) -> Vec<Diagnostic> {
        let (root, gates, redactor) = (Some(self.root), Gates::of(self.schemas), Some(&Redactor::default()));
        let findings =
            Findings::new(Subject { manifest, root, old: None, old_is_live: false, gates, redactor });
        check(Field::of(&findings));
        findings.take()
    }

    fn findings(
        self,
        manifest: &Manifest,
        old_is_live: bool,
        redactor: Option<&Redactor>,
    ) -> Vec<Diagnostic> {
        let (root, old, gates) = (Some(self.root), self.old, Gates::of(self.schemas));
        let findings = Findings::new(Subject { manifest, root, old, old_is_live, gates, redactor });
        let object = Field::of(&findings);
        kind::check(object, self);
        let of_kind = findings.take();
        decode::check(object, self);
        let mut found = findings.take();
        if self.root.is_builtin {
            rules::check(object, self.resource)
        } else {
            custom::check(object, self)
        }
        let mut of_rules = findings.take();
        findings::drop_echoes(&mut of_rules, &found);
        found.extend(of_rules);
        if let Some(root) = self.schemas.newer_root(&self.resource.api_version, &self.resource.kind) {
            decode::check(object, Self { root, ..self });
            newer::overrule(&mut found, findings.take(), manifest.object(), root);
        }
        // The server warns only of what it accepts.
        if !of_kind.iter().chain(&found).any(Diagnostic::is_error) {
            warnings::check(object, self);
            found.extend(findings.take());
        }
        found.splice(..0, of_kind);
        found
    }

    /// Whether the `status` that this write has is discarded.
    fn drops_status(self) -> bool {
        self.resource.has_status() && !self.writes_status
    }
}

/// Whether an object came from a cluster.
pub(crate) fn is_live(object: &Value) -> bool {
    !(object["metadata"]["uid"].is_null() && object["metadata"]["resourceVersion"].is_null())
}

/// Why there is no [`Pipeline`] for a manifest. It is an error if no cluster can have the kind, or if `is_required`.
pub(crate) fn unknown_kind(manifest: &Manifest, schemas: &Schemas, is_required: bool) -> Vec<Diagnostic> {
    let gates = Gates::of(schemas);
    let subject = Subject { manifest, root: None, old: None, old_is_live: false, gates, redactor: None };
    let findings = Findings::new(subject);
    if !lifecycle::report_removal(Field::of(&findings), schemas) {
        kind::report_unknown(Field::of(&findings), schemas, is_required);
    }
    findings.take()
}
