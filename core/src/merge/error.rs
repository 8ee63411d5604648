//! A failure that learns its path on the way out of a walk.

use serde_json::Value;

use super::Object;
use crate::diagnostic::{Code, Diagnostic, Error, type_name};
use crate::manifest::ObjectId;
use crate::path::Segment;

pub(super) type Outcome<T> = Result<T, MergeError>;

#[derive(Debug)]
pub(super) struct MergeError {
    code: Code,
    message: String,
    help: Option<&'static str>,
    /// Innermost first.
    trail: Vec<Segment>,
}

impl MergeError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { code: Code::InvalidPatch, message: message.into(), help: None, trail: Vec::new() }
    }

    pub(super) fn limit(message: String) -> Self {
        Self { code: Code::LimitExceeded, ..Self::new(message) }
    }

    pub(super) fn wrong_type(what: &str, wanted: &str, found: &Value) -> Self {
        Self::new(format!("{what} must be {wanted}, not {}", type_name(found)))
    }

    pub(super) fn with_help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub(super) fn under(mut self, key: &str) -> Self {
        self.trail.push(Segment::Key(key.to_owned()));
        self
    }

    pub(super) fn at(mut self, index: usize) -> Self {
        self.trail.push(Segment::Index(index));
        self
    }

    /// The error "cannot `verb` `object`: ...".
    pub(super) fn about(self, verb: &str, object: &Value) -> Error {
        let message = format!("cannot {verb} {}: {}", name_of(object), self.message);
        let path = self.trail.into_iter().rev().collect();
        let error = Error::from(Diagnostic::error(self.code, message).with_path(path));
        match self.help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

pub(super) fn name_of(object: &Value) -> String {
    let id = ObjectId::of(object);
    if id.kind.is_some() { id.to_string() } else { "the object".to_owned() }
}

pub(super) fn as_map<'a>(what: &str, value: &'a Value) -> Outcome<&'a Object> {
    value.as_object().ok_or_else(|| MergeError::wrong_type(what, "a map", value))
}
