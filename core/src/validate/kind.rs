//! Finds an object's schema, or says why there is none.

use super::findings::Findings;
use super::place::Place;
use super::suggest;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::schema::{self, Node, Resource, Schemas};

/// What is known about an object's kind.
#[derive(Clone, Copy)]
pub(super) struct Kind<'a> {
    pub(super) root: Node<'a>,
    pub(super) resource: &'a Resource,
}

pub(super) fn look_up<'a>(
    object: &Place,
    schemas: &'a Schemas,
    required: bool,
    findings: &mut Findings,
) -> Option<Kind<'a>> {
    let (version_place, kind_place) = (object.field("apiVersion"), object.field("kind"));
    let api_version = version_place.value.as_str().unwrap_or_default();
    let kind = kind_place.value.as_str().unwrap_or_default();
    let name = || format!("{} in {}", quote(kind), quote(api_version));

    let Some((root, resource)) = schemas.root(api_version, kind).zip(schemas.resource(api_version, kind))
    else {
        let message = format!("there is no schema for {}", name());
        let finding = match required {
            true => Diagnostic::error(Code::UnknownKind, message),
            false => Diagnostic::note(Code::UnknownKind, message + ", so the object was not checked"),
        };
        findings.at_value(&kind_place, finding.with_help(hint(api_version, kind, schemas)));
        return None;
    };
    if !resource.served {
        let finding = match root.is_builtin() {
            true => Diagnostic::warning(
                Code::NotServed,
                format!("{} is off unless a cluster turns it on", name()),
            ),
            false => Diagnostic::error(Code::NotServed, format!("{} has `served: false` in its CRD", name())),
        };
        findings.at_value(&version_place, finding);
    }
    Some(Kind { root, resource })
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
