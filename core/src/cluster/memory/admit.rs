//! The checks that a written object has to pass.

use serde_json::Value;

use super::call::Call;
use super::refusal::{Cause, Outcome, Refusal};
use super::store::{Key, Store};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::object::{Edit, Read};
use crate::path::Path;
use crate::server::{Pipeline, prune};

/// Clients know a faulty apply by these words, since its status is 500.
pub(super) const BAD_MANIFEST: &str = "failed to create typed patch object";

/// Body and path must name the same object. What the body leaves out is taken from the path.
pub(super) fn check_identity(call: &Call, key: &Key, object: &mut Value) -> Outcome<()> {
    if !object.is_object() || !(object["metadata"].is_object() || object["metadata"].is_null()) {
        return Err(Refusal::new(400, "expected an object with a map as its `metadata`"));
    }
    if key.namespace.is_empty() || object["metadata"]["namespace"] == "" {
        object.set("metadata.namespace", Value::Null);
    }
    let (api_version, kind) = (&call.resource.api_version, &call.resource.kind);
    object.fill("apiVersion", api_version.as_str());
    object.fill("kind", kind.as_str());
    object.fill("metadata.namespace", Some(key.namespace.as_str()).filter(|name| !name.is_empty()));
    let parts = [
        ("apiVersion", api_version),
        ("kind", kind),
        ("metadata.name", &key.name),
        ("metadata.namespace", &key.namespace),
    ];
    match parts.into_iter().find(|(path, wanted)| object.at(path).text() != *wanted) {
        Some((path, _)) => {
            Err(Refusal::new(400, format!("the {} of the body is not that of the path", quote(path))))
        }
        None => Ok(()),
    }
}

/// A new object needs a namespace and a kind that are not on their way out.
pub(super) fn check_place(store: &Store, key: &Key) -> Outcome<()> {
    if !key.namespace.is_empty() && store.find(&Key::of_namespace(&key.namespace))?.is_deleting() {
        let message = format!("the namespace {} is being deleted", quote(&key.namespace));
        let refusal = Refusal::about(403, key, &format!("cannot be created: {message}"));
        let cause = Cause { reason: "NamespaceTerminating", field: "metadata.namespace".to_owned(), message };
        return Err(refusal.with_causes(&[cause]));
    }
    if store.definition(key).is_some_and(Read::is_deleting) {
        return Err(Refusal::about(403, key, "cannot be created: its definition is being deleted"));
    }
    Ok(())
}

/// An apply takes no unknown field, whatever its `fieldValidation`.
pub(super) fn check_manifest(store: &Store, call: &Call, manifest: &Value) -> Outcome<()> {
    match prune(&mut manifest.clone(), call.pipeline(&store.schemas, None)?.root).first() {
        Some(field) => Err(Refusal::new(500, format!("{BAD_MANIFEST}: unknown field \"{field}\""))),
        None => Ok(()),
    }
}

/// The object with its defaults, and the warnings of decoding.
pub(super) fn decode(pipeline: Pipeline, call: &Call, object: Value) -> Outcome<(Value, Vec<String>)> {
    let (object, unknown) =
        pipeline.decode(object).ok_or_else(|| Refusal::new(413, "the defaults are too large"))?;
    let unknown: Vec<_> = unknown.iter().map(|path| format!("unknown field \"{path}\"")).collect();
    match call.parameter("fieldValidation") {
        "Strict" if !unknown.is_empty() && !call.is_apply() => Err(undecodable(call, &unknown.join(", "))),
        "Strict" | "Ignore" => Ok((object, Vec::new())),
        "Warn" | "" => Ok((object, unknown)),
        _ => Err(Refusal::new(422, "expected `Ignore`, `Strict` or `Warn` as the `fieldValidation`")),
    }
}

fn undecodable(call: &Call, fault: &str) -> Refusal {
    match call.request.method.as_str() {
        _ if call.is_apply() => Refusal::new(500, format!("{BAD_MANIFEST}: {fault}")),
        "PATCH" => Refusal::new(422, format!("the patched object cannot be read: {fault}")),
        _ => Refusal::new(400, format!("the body cannot be read as a {}: {fault}", call.resource.kind)),
    }
}

/// Brings an object into its stored form, and gives the warnings.
pub(super) fn store(pipeline: Pipeline, call: &Call, object: &mut Value) -> Outcome<Vec<String>> {
    let (findings, is_builtin) = (pipeline.store(object), pipeline.root.is_builtin);
    let is_of_decoding = |cause: &&Diagnostic| match cause.code {
        Code::WrongType => is_builtin || call.is_apply() || field(cause).starts_with("metadata"),
        code => is_builtin && matches!(code, Code::InvalidQuantity | Code::InvalidBase64 | Code::InvalidTime),
    };
    let errors = || findings.iter().filter(|finding| finding.is_error());
    if let Some(fault) = errors().find(is_of_decoding) {
        return Err(undecodable(call, &format!("{}: {}", field(fault), fault.message)));
    }
    let causes: Vec<_> = errors().map(cause).collect();
    if !causes.is_empty() {
        return Err(Refusal::invalid(&call.resource, object.name(), &causes));
    }
    let text = |finding: &Diagnostic| match finding.code {
        Code::DeprecatedApi => Some(finding.message.clone()),
        Code::ServerWarning => Some(format!("{}: {}", field(finding), finding.message)),
        _ => None,
    };
    Ok(findings.iter().filter(|it| it.severity == Severity::Warning).filter_map(text).collect())
}

fn field(finding: &Diagnostic) -> String {
    finding.path.as_ref().map(Path::to_string).unwrap_or_default()
}

fn cause(finding: &Diagnostic) -> Cause {
    let reason = match finding.code {
        Code::Required => "FieldValueRequired",
        Code::Forbidden => "FieldValueForbidden",
        Code::UnsupportedValue => "FieldValueNotSupported",
        Code::DuplicateValue => "FieldValueDuplicate",
        Code::TooLong => "FieldValueTooLong",
        Code::UnresolvedName => "FieldValueNotFound",
        Code::WrongType => "FieldValueTypeInvalid",
        _ => "FieldValueInvalid",
    };
    let preface = if finding.code == Code::Immutable { "immutable: " } else { "" };
    Cause { reason, field: field(finding), message: format!("{preface}{}", finding.message) }
}
