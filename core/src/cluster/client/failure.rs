//! Turns the server's refusals into our errors, with no secret in them.

use serde_json::Value;

use crate::cluster::field_path;
use crate::cluster::transport::{TransportError, TransportErrorKind};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::object::Read;
use crate::redact::{MASK, Redactor};

pub(in crate::cluster) const CONFLICT_HELP: &str =
    "leave the field out, ignore it, or take it over with `--force-conflicts`";
const LONGEST_MESSAGE: usize = 2000;
/// The server's ways to say that an update changes what it must not.
const OF_IMMUTABLE: [&str; 6] = [
    "immutable",
    "may not change",
    "may not be changed",
    "cannot change",
    "updates to",
    "can not be changed",
];
/// The server answers these faults of a request with 500, and would on every try.
const OF_LASTING_FAULT: [&str; 11] = [
    "failed to convert new object",
    "failed to create typed",
    "failed to create manager for existing",
    "field not declared in schema",
    "duplicate entries for key",
    "associative list with keys",
    "expected map, got",
    "expected list, got",
    "request is too large",
    "message larger than max",
    "resourceVersion should not be set",
];

/// Starts the refusal of a patch whose result cannot be decoded. The whole result follows, and then the reason.
const UNREADABLE_PATCH: &str = "patch: Invalid value: ";

/// Makes the server's words safe to show.
pub(super) struct Censor<'a> {
    /// `None` if nothing is to be hidden.
    pub(super) redactor: Option<Redactor>,
    pub(super) sent: Option<&'a Value>,
}

impl Censor<'_> {
    pub(super) fn clean(&self, text: &str) -> String {
        let text = match self.redactor.as_ref().zip(self.sent) {
            Some((redactor, sent)) if redactor.concerns(sent) => {
                redactor.scrub(&without_objects(text), &[sent])
            }
            _ => text.to_owned(),
        };
        let mut line: String = text.trim().chars().take(LONGEST_MESSAGE).collect();
        if line.len() < text.trim().len() {
            line.push('…');
        }
        line.split(char::is_control).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// The server can quote the whole result of a patch, with live values that we do not know.
fn without_objects(text: &str) -> String {
    let start = ["\"{", "map["].iter().filter_map(|opening| text.find(opening)).min();
    match start.zip(text.rfind(['}', ']'])) {
        Some((start, end)) if start < end => {
            format!("{}{MASK}{}", &text[..start], text[end + 1..].trim_start_matches('"'))
        }
        _ => text.to_owned(),
    }
}

fn without_patch_result(text: &str) -> String {
    let reason = ["}\": ", "]\": "].iter().find_map(|end| text.rsplit_once(end));
    reason.map_or_else(|| text.to_owned(), |(_, reason)| format!("the patched object is invalid: {reason}"))
}

/// `body` is a `Status`, unless something else than an API server answered.
pub(super) fn of_status(status: u16, body: &Value, censor: &Censor) -> Error {
    let words = body["message"].as_str().filter(|_| body["kind"] == "Status").unwrap_or_default();
    let causes = body["details"]["causes"].items();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let code = match status {
        401 => Code::Unauthorized,
        403 => Code::AccessDenied,
        404 if lacks_namespace(body, censor.sent) => Code::MissingNamespace,
        404 => Code::NotFound,
        405 | 406 | 415 => Code::Unsupported,
        409 if body["reason"] == "AlreadyExists" => Code::AlreadyExists,
        409 if causes.iter().any(|cause| cause["reason"] == "FieldManagerConflict") => Code::FieldConflict,
        409 => Code::Conflict,
        410 => Code::Expired,
        413 => Code::LimitExceeded,
        422 if says(&OF_IMMUTABLE) && !says(&[UNREADABLE_PATCH]) => Code::Immutable,
        429 => Code::TooManyRequests,
        400..500 => Code::Rejected,
        500 if says(&OF_LASTING_FAULT) => Code::Rejected,
        _ => Code::ServerError,
    };
    let message = match words {
        "" => format!("the server answered with the status {status}"),
        _ if says(&[UNREADABLE_PATCH]) => censor.clean(&without_patch_result(words)),
        _ => censor.clean(words),
    };
    let mut finding = Diagnostic::error(code, message);
    let sent = censor.sent.unwrap_or(&Value::Null);
    finding.path = causes.iter().find_map(|cause| field_path::find(cause["field"].as_str()?, sent));
    finding.help = help(code, status).map(str::to_owned);
    finding.into()
}

fn lacks_namespace(status: &Value, sent: Option<&Value>) -> bool {
    status["details"]["kind"] == "namespaces" && sent.is_some_and(|sent| sent["kind"] != "Namespace")
}

fn help(code: Code, status: u16) -> Option<&'static str> {
    Some(match code {
        Code::Unauthorized => {
            "the server does not take these credentials; log in again, or check the kubeconfig"
        }
        Code::MissingNamespace => "create the namespace first, or name one that exists",
        Code::FieldConflict => CONFLICT_HELP,
        Code::Immutable => "keep the old value, or have the object deleted and created again",
        _ if (300..400).contains(&status) => "redirects are not followed; use the API server's own address",
        _ => return None,
    })
}

pub(super) fn of_transport(cause: &TransportError) -> Error {
    match cause.kind {
        TransportErrorKind::Credentials => Error::new(Code::InvalidCredentials, cause.to_string()),
        TransportErrorKind::Broken => Error::new(Code::Unreachable, format!("the connection broke: {cause}")),
        _ => Error::new(Code::Unreachable, format!("the cluster cannot be reached: {cause}")),
    }
}

pub(super) fn foreign_reply() -> Error {
    Error::new(Code::ServerError, "the answer is not that of a Kubernetes API server")
}

pub(super) fn too_large(limit: usize) -> Error {
    let message = format!("the server's reply is larger than the limit of {limit} bytes (`max_reply_bytes`)");
    Error::new(Code::LimitExceeded, message)
}

pub(super) fn of_json(error: &serde_json::Error) -> Error {
    match error.to_string().starts_with("recursion limit") {
        true => Error::new(
            Code::LimitExceeded,
            "the server's reply is nested deeper than the limit of 127 levels",
        ),
        false => foreign_reply(),
    }
}
