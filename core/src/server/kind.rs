//! Whether the server has an object's kind.

use super::field::Field;
use super::{Pipeline, lifecycle};
use crate::diagnostic::{Code, Diagnostic, quote, suggest};
use crate::object::group;
use crate::schema::{Resource, Schemas};

/// Reports a kind that is deprecated or switched off.
pub(super) fn check(object: Field, Pipeline { root, resource, schemas, .. }: Pipeline) {
    if root.is_builtin {
        lifecycle::report_deprecation(object, resource, schemas);
    } else if let Some(advice) = schemas.deprecation(resource) {
        let warning = Diagnostic::warning(Code::DeprecatedApi, format!("{} is deprecated", name(object)));
        let fallback = "use another version that its CRD serves";
        object.at("apiVersion").report(warning).help(if advice.is_empty() { fallback } else { advice });
    }
    if let Some(spelling) = schemas.catalogued(resource).and_then(|kind| kind.likelier_spelling.as_deref()) {
        let warning =
            Diagnostic::warning(Code::UnknownKind, "the schema spells this kind with other capitals");
        object.at("kind").report(warning).help(suggest::did_you_mean(spelling));
    }
    if !resource.served {
        let name = name(object);
        object.at("apiVersion").report(match root.is_builtin {
            true => {
                Diagnostic::warning(Code::NotServed, format!("{name} is off unless a cluster turns it on"))
            }
            false => Diagnostic::error(Code::NotServed, format!("{name} has `served: false` in its CRD")),
        });
    }
}

pub(super) fn report_unknown(object: Field, schemas: &Schemas, required: bool) {
    let (api_version, kind, name) = (object.at("apiVersion").text(), object.at("kind"), name(object));
    if let Some(fault) = schemas.fault(api_version, kind.text()) {
        let message = format!("the schema of {name} cannot be read: {fault}");
        kind.fail(Code::InvalidSchema, message).help("validate the file of its CRD to see the place");
        return;
    }
    let group = group(api_version);
    // No CRD can add to the groups of Kubernetes itself.
    let is_builtin = schemas.builtin_resources().any(|known| known.group() == group);
    if !is_builtin && let Some(reason) = why_no_crd_has(api_version, schemas) {
        let help = hint(api_version, kind.text(), schemas).or_else(|| {
            let near = suggest::nearest(group, schemas.resources().map(Resource::group))?;
            Some(format!("did you mean the group {}?", quote(near)))
        });
        let message = format!("Kubernetes {} has no {name}, and {reason}", schemas.version());
        let fallback = "check `apiVersion`; if an extension server has this kind, give its schema";
        object
            .at("apiVersion")
            .fail(Code::UnknownKind, message)
            .help(help.unwrap_or_else(|| fallback.to_owned()));
        return;
    }
    let message = match (is_builtin, required) {
        (true, _) => format!("Kubernetes {} has no {name}", schemas.version()),
        (false, true) => format!("there is no schema for {name}"),
        (false, false) => format!("there is no schema for {name}, so the object was not checked"),
    };
    let finding = if is_builtin || required { Diagnostic::error } else { Diagnostic::note };
    let fallback = match is_builtin {
        true => "check `apiVersion` and `kind`, or choose another Kubernetes version",
        false => schemas.how_to_get_more(),
    };
    let help = hint(api_version, kind.text(), schemas).unwrap_or_else(|| fallback.to_owned());
    kind.report(finding(Code::UnknownKind, message)).help(help);
}

/// As `ValidateCustomResourceDefinitionSpec`. A schema in the group shows that it exists all the same.
fn why_no_crd_has(api_version: &str, schemas: &Schemas) -> Option<&'static str> {
    let (group, version) = api_version.split_once('/')?;
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let is_known = schemas.resources().any(|known| known.group() == group);
    if !is_known && !group.contains('.') {
        Some("the group of a CRD must have a dot")
    } else if !is_label(version) || !(is_known || group.split('.').all(is_label)) {
        Some("the group and version of a CRD must be DNS names in lower case")
    } else {
        None
    }
}

fn name(object: Field) -> String {
    format!("{} in {}", quote(object.at("kind").text()), quote(object.at("apiVersion").text()))
}

fn hint(api_version: &str, kind: &str, schemas: &Schemas) -> Option<String> {
    let served = || schemas.resources().filter(|known| known.served);
    let siblings = served().filter(|known| known.api_version == api_version);
    if let Some(name) = suggest::nearest(kind, siblings.map(|known| known.kind.as_str())) {
        return Some(suggest::did_you_mean(name));
    }
    // A group with a dot may be anyone's, and its kinds have nothing to do with others of their names.
    let group = group(api_version);
    let elsewhere =
        served().filter(|known| known.kind == kind && (known.group() == group || !group.contains('.')));
    let versions: Vec<String> = elsewhere.map(|known| quote(&known.api_version)).collect();
    (!versions.is_empty()).then(|| format!("this kind is served in {}", versions.join(" and ")))
}
