//! A failed call, in the form from which bindings make their exceptions.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Error};

/// Why a call gave no answer.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
pub struct Failure {
    /// The sort of failure, which picks the exception class.
    pub class: FailureClass,
    /// The cause, with its code and place.
    pub error: Box<Diagnostic>,
    /// Every finding up to the failure, the cause among them.
    pub diagnostics: Vec<Diagnostic>,
}

/// The sorts of failure that callers handle differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum FailureClass {
    /// The call itself is wrong.
    Argument,
    /// A document cannot be loaded.
    Input,
    /// A limit was reached.
    Limit,
    /// A schema is missing or unusable.
    Schema,
    /// A patch is malformed or does not fit.
    Patch,
    /// A file or URL cannot be read.
    Io,
    /// A fault in the library.
    Internal,
}

impl FailureClass {
    fn of(code: Code) -> Self {
        match code {
            Code::InvalidArgument | Code::InvalidPath | Code::InvalidFingerprint | Code::Unsupported => {
                Self::Argument
            }
            Code::LimitExceeded => Self::Limit,
            Code::UnknownVersion | Code::InvalidSchema => Self::Schema,
            Code::InvalidPatch => Self::Patch,
            Code::Unreadable | Code::Unwritable => Self::Io,
            Code::Internal => Self::Internal,
            _ => Self::Input,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let error = Diagnostic::from(error);
        Self { class: FailureClass::of(error.code), diagnostics: vec![error.clone()], error: Box::new(error) }
    }
}
