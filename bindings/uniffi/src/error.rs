//! The exceptions.

use std::fmt;

use kmanifest::api::{Failure, FailureClass};
use serde_json::json;
use uniffi::UnexpectedUniFFICallbackError;

use crate::call::internal;
use crate::generated::answers::Diagnostic;

macro_rules! errors {
    ($(#[doc = $doc:literal] $class:ident,)*) => {
        /// Why a call gave no answer. `error` is the cause, and `diagnostics` every finding up to it.
        #[derive(Debug, uniffi::Error)]
        #[uniffi::export(Display)]
        pub(crate) enum KmanifestError {
            $(#[doc = $doc] $class { error: Diagnostic, diagnostics: Vec<Diagnostic> },)*
        }

        impl KmanifestError {
            fn new(class: FailureClass, error: Diagnostic, diagnostics: Vec<Diagnostic>) -> Self {
                match class {
                    $(FailureClass::$class => Self::$class { error, diagnostics },)*
                }
            }

            fn parts(&self) -> (&Diagnostic, &[Diagnostic]) {
                match self {
                    $(Self::$class { error, diagnostics } => (error, diagnostics),)*
                }
            }
        }
    };
}

errors! {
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
    /// The cluster failed, or its answer makes no sense.
    Cluster,
    /// The cluster cannot be reached.
    Unreachable,
    /// There is no usable kubeconfig, or its credentials cannot be obtained.
    Credentials,
    /// The server does not take the credentials.
    Login,
    /// The user lacks the right.
    Denied,
    /// The cluster does not serve the kind.
    UnknownKind,
    /// The call needs the name of an object.
    MissingName,
    /// The object's namespace does not exist.
    MissingNamespace,
    /// The object does not exist.
    NotFound,
    /// An object of this name exists.
    AlreadyExists,
    /// The object has changed, or another manager has set the field.
    Conflict,
    /// The object is invalid.
    Invalid,
    /// A call or a wait ran out of time.
    Timeout,
    /// The object will not reach the state that was waited for.
    WaitFailed,
    /// A Composition cannot be rendered.
    Render,
}

#[uniffi::export]
impl KmanifestError {
    /// The cause, with its code and place, whichever sort of error this is.
    fn diagnostic(&self) -> Diagnostic {
        self.parts().0.clone()
    }

    /// Every finding up to the failure, whichever sort of error this is.
    fn findings(&self) -> Vec<Diagnostic> {
        self.parts().1.to_vec()
    }
}

impl From<Failure> for KmanifestError {
    fn from(failure: Failure) -> Self {
        Self::new(failure.class, record(&failure.error), failure.diagnostics.iter().map(record).collect())
    }
}

/// Without it, UniFFI would panic and print the text of a logger's exception.
impl From<UnexpectedUniFFICallbackError> for KmanifestError {
    fn from(_: UnexpectedUniFFICallbackError) -> Self {
        internal("a callback threw an exception").into()
    }
}

fn record(diagnostic: &kmanifest::Diagnostic) -> Diagnostic {
    serde_json::from_value(json!(diagnostic)).expect("the record is generated from this type")
}

impl fmt::Display for KmanifestError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Diagnostic { file, line, column, message, code, .. } = self.parts().0;
        let numbers = [line, column].into_iter().flatten().map(i64::to_string);
        let place = file.iter().cloned().chain(numbers).collect::<Vec<_>>().join(":");
        let separator = if place.is_empty() { "" } else { ": " };
        write!(formatter, "{place}{separator}{message} [{code}]")
    }
}
