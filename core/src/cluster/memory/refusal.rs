//! Failures, as `Status` objects.

use serde_json::{Value, json};

use super::store::Key;
use crate::object::Edit;
use crate::schema::Resource;

pub(super) type Outcome<T> = Result<T, Refusal>;

pub(super) struct Refusal {
    pub(super) code: u16,
    reason: &'static str,
    message: String,
    details: Box<Value>,
}

/// One fault of one field.
pub(super) struct Cause {
    pub(super) reason: &'static str,
    pub(super) field: String,
    pub(super) message: String,
}

impl Cause {
    pub(super) fn invalid(field: &str, message: impl Into<String>) -> Self {
        Self { reason: "FieldValueInvalid", field: field.to_owned(), message: message.into() }
    }
}

impl Refusal {
    pub(super) fn new(code: u16, message: impl Into<String>) -> Self {
        let reason = match code {
            400 => "BadRequest",
            403 => "Forbidden",
            404 => "NotFound",
            405 => "MethodNotAllowed",
            409 => "Conflict",
            410 => "Expired",
            413 => "RequestEntityTooLarge",
            415 => "UnsupportedMediaType",
            422 => "Invalid",
            _ => "",
        };
        Self { code, reason, message: message.into(), details: Box::new(json!({})) }
    }

    /// `words` go on from the object's name.
    pub(super) fn about(code: u16, key: &Key, words: &str) -> Self {
        let message = format!("{} \"{}\" {words}", key.collection, key.name);
        Self { details: Box::new(key.details()), ..Self::new(code, message) }
    }

    pub(super) fn not_found(key: &Key) -> Self {
        Self::about(404, key, "not found")
    }

    pub(super) fn already_exists(key: &Key) -> Self {
        Self { reason: "AlreadyExists", ..Self::about(409, key, "already exists") }
    }

    pub(super) fn no_such_path() -> Self {
        Self::new(404, "the server has nothing at this path")
    }

    pub(super) fn no_such_method() -> Self {
        Self::new(405, "the server does not take this method at this path")
    }

    pub(super) fn expired(version: u64) -> Self {
        Self::new(410, format!("the resource version {version} is too old"))
    }

    pub(super) fn invalid(resource: &Resource, name: &str, causes: &[Cause]) -> Self {
        let faults: Vec<_> =
            causes.iter().map(|cause| format!("{}: {}", cause.field, cause.message)).collect();
        let message = format!("{} \"{name}\" is invalid: {}", resource.kind, faults.join("; "));
        let details = json!({"name": name, "group": resource.group(), "kind": resource.kind});
        Self { details: Box::new(details), ..Self::new(422, message) }.with_causes(causes)
    }

    pub(super) fn with_causes(mut self, causes: &[Cause]) -> Self {
        let cause = |it: &Cause| json!({"reason": it.reason, "message": it.message, "field": it.field});
        self.details.set("causes", causes.iter().map(cause).collect::<Value>());
        self
    }

    pub(super) fn body(&self) -> Value {
        json!({
            "kind": "Status",
            "apiVersion": "v1",
            "metadata": {},
            "status": "Failure",
            "message": self.message,
            "reason": self.reason,
            "details": self.details,
            "code": self.code,
        })
    }
}
