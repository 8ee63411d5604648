//! The checks that a written object has to pass.

use serde_json::Value;

use super::call::Call;
use super::json::{fill, is_deleting, set, text};
use super::normalize::normalize;
use super::refusal::{Cause, Outcome, Refusal};
use super::store::{Key, Store};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::drift::stored::fold_string_data;
use crate::path::Path;
use crate::validate::{ValidateOptions, Validator};

/// Clients know a faulty apply by these words, since its status is 500.
pub(super) const BAD_MANIFEST: &str = "failed to create typed patch object";

/// Body and path must name the same object. What the body leaves out is taken from the path.
pub(super) fn check_identity(call: &Call, key: &Key, object: &mut Value) -> Outcome<()> {
    if !object.is_object() || !(object["metadata"].is_object() || object["metadata"].is_null()) {
        return Err(Refusal::new(400, "expected an object with a map as its `metadata`"));
    }
    if key.namespace.is_empty() || object["metadata"]["namespace"] == "" {
        set(object, "metadata.namespace", Value::Null);
    }
    let (api_version, kind) = (&call.resource.api_version, &call.resource.kind);
    fill(object, "apiVersion", api_version.as_str());
    fill(object, "kind", kind.as_str());
    fill(object, "metadata.namespace", Some(key.namespace.as_str()).filter(|name| !name.is_empty()));
    let parts = [
        ("apiVersion", api_version),
        ("kind", kind),
        ("metadata.name", &key.name),
        ("metadata.namespace", &key.namespace),
    ];
    match parts.into_iter().find(|(path, wanted)| text(object, path) != *wanted) {
        Some((path, _)) => {
            Err(Refusal::new(400, format!("the {} of the body is not that of the path", quote(path))))
        }
        None => Ok(()),
    }
}

/// A new object needs a namespace and a kind that are not on their way out.
pub(super) fn check_place(store: &Store, key: &Key) -> Outcome<()> {
    if !key.namespace.is_empty() && is_deleting(store.find(&Key::of_namespace(&key.namespace))?) {
        let message = format!("the namespace {} is being deleted", quote(&key.namespace));
        let refusal = Refusal::about(403, key, &format!("cannot be created: {message}"));
        let cause = Cause { reason: "NamespaceTerminating", field: "metadata.namespace".to_owned(), message };
        return Err(refusal.with_causes(&[cause]));
    }
    if store.definition(key).is_some_and(is_deleting) {
        return Err(Refusal::about(403, key, "cannot be created: its definition is being deleted"));
    }
    Ok(())
}

/// An apply takes no unknown field, whatever its `fieldValidation`.
pub(super) fn check_manifest(store: &Store, call: &Call, manifest: &Value) -> Outcome<()> {
    match unknown_fields(store, call, &mut manifest.clone())?.first() {
        Some(field) => Err(Refusal::new(500, format!("{BAD_MANIFEST}: {field}"))),
        None => Ok(()),
    }
}

/// Brings an object into its stored form, and gives the warnings about that.
pub(super) fn decode(store: &Store, call: &Call, object: &mut Value) -> Outcome<Vec<String>> {
    fold_string_data(object);
    let unknown = unknown_fields(store, call, object)?;
    match call.parameter("fieldValidation") {
        "Strict" if !unknown.is_empty() && !call.is_apply() => Err(undecodable(call, &unknown.join(", "))),
        "Strict" | "Ignore" => Ok(Vec::new()),
        "Warn" | "" => Ok(unknown),
        _ => Err(Refusal::new(422, "expected `Ignore`, `Strict` or `Warn` as the `fieldValidation`")),
    }
}

fn unknown_fields(store: &Store, call: &Call, object: &mut Value) -> Outcome<Vec<String>> {
    let Some(root) = store.schemas.root(&call.resource.api_version, &call.resource.kind) else {
        return Ok(Vec::new());
    };
    let unknown = normalize(object, root).ok_or_else(|| Refusal::new(413, "the defaults are too large"))?;
    Ok(unknown.iter().map(|path| format!("unknown field \"{path}\"")).collect())
}

fn undecodable(call: &Call, fault: &str) -> Refusal {
    match call.request.method.as_str() {
        _ if call.is_apply() => Refusal::new(500, format!("{BAD_MANIFEST}: {fault}")),
        "PATCH" => Refusal::new(422, format!("the patched object cannot be read: {fault}")),
        _ => Refusal::new(400, format!("the body cannot be read as a {}: {fault}", call.resource.kind)),
    }
}

/// Gives the warnings.
pub(super) fn validate(
    store: &Store,
    call: &Call,
    live: Option<&Value>,
    object: &Value,
) -> Outcome<Vec<String>> {
    let is_status = call.subresource == "status";
    let schemas = if is_status { store.schemas_with_status(&call.key) } else { store.schemas.clone() };
    let mut validator = Validator::new(&schemas, &ValidateOptions::default());
    if let Some(live) = live {
        // Against an old object that looks live, a field that is left out would count as unchanged.
        let mut old = live.clone();
        ["metadata.uid", "metadata.resourceVersion"]
            .into_iter()
            .for_each(|path| set(&mut old, path, Value::Null));
        validator.add_old(old);
    }
    let findings = validator.check_object(&super::kinds::as_authored(object).into()).diagnostics;
    let is_builtin =
        schemas.root(&call.resource.api_version, &call.resource.kind).is_some_and(|it| it.is_builtin());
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
        return Err(Refusal::invalid(&call.resource, text(object, "metadata.name"), &causes));
    }
    let is_told = |it: &&Diagnostic| it.severity == Severity::Warning && it.code == Code::DeprecatedApi;
    Ok(findings.iter().filter(is_told).map(|warning| warning.message.clone()).collect())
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
