//! Failure to do a job.

use std::fmt;

use super::{Code, Diagnostic};
use crate::path::PathError;

/// The job could not be done. Problems in the input are a list of [`Diagnostic`]s instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Diagnostic>);

impl Error {
    /// A failure with no place in the input.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Diagnostic::error(code, message).into()
    }

    /// The stable name of this kind of failure.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The message, help and place.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// Adds advice.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.0.with_help(help).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        *error.0
    }
}

impl From<PathError> for Error {
    fn from(error: PathError) -> Self {
        Self::new(Code::InvalidPath, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}
