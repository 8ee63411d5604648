//! Finds an object's schema, or says why there is none.

use serde_json::Value;

use super::field::Field;
use super::suggest;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::schema::{self, Node, Resource, Schemas};

/// What is known about an object's kind.
#[derive(Clone, Copy)]
pub(super) struct Kind<'a> {
    pub(super) root: Node<'a>,
    pub(super) resource: &'a Resource,
}

impl<'a> Kind<'a> {
    pub(super) fn of(object: &Value, schemas: &'a Schemas) -> Option<Self> {
        let (api_version, kind) = (object["apiVersion"].as_str()?, object["kind"].as_str()?);
        Some(Self { root: schemas.root(api_version, kind)?, resource: schemas.resource(api_version, kind)? })
    }
}

/// Reports a kind that is unknown or switched off.
pub(super) fn check(object: Field, known: Option<Kind>, schemas: &Schemas, required: bool) {
    let (api_version, kind) = (object.at("apiVersion"), object.at("kind"));
    let name = || format!("{} in {}", quote(kind.text()), quote(api_version.text()));
    let Some(Kind { root, resource }) = known else {
        let message = format!("there is no schema for {}", name());
        let finding = match required {
            true => Diagnostic::error(Code::UnknownKind, message),
            false => Diagnostic::note(Code::UnknownKind, message + ", so the object was not checked"),
        };
        return kind.report(finding).help(hint(api_version.text(), kind.text(), schemas));
    };
    if !resource.served {
        api_version.report(match root.is_builtin() {
            true => Diagnostic::warning(
                Code::NotServed,
                format!("{} is off unless a cluster turns it on", name()),
            ),
            false => Diagnostic::error(Code::NotServed, format!("{} has `served: false` in its CRD", name())),
        });
    }
}

fn hint(api_version: &str, kind: &str, schemas: &Schemas) -> String {
    let served = || schemas.resources().filter(|known| known.served);
    let siblings = served().filter(|known| known.api_version == api_version);
    if let Some(name) = suggest::nearest(kind, siblings.map(|known| known.kind.as_str())) {
        return format!("did you mean {}?", quote(name));
    }
    // A group with a dot may be anyone's, and its kinds have nothing to do with others of their names.
    let group = schema::group(api_version);
    let elsewhere =
        served().filter(|known| known.kind == kind && (known.group() == group || !group.contains('.')));
    let versions: Vec<String> = elsewhere.map(|known| quote(&known.api_version)).collect();
    if versions.is_empty() {
        return "give its CustomResourceDefinition as a schema, or as part of the input".to_owned();
    }
    format!("this kind is served in {}", versions.join(" and "))
}
