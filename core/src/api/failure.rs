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
    /// The cluster failed, or its answer makes no sense.
    #[cfg(feature = "cluster")]
    Cluster,
    /// The cluster cannot be reached.
    #[cfg(feature = "cluster")]
    Unreachable,
    /// There is no usable kubeconfig, or its credentials cannot be obtained.
    #[cfg(feature = "cluster")]
    Credentials,
    /// The server does not take the credentials.
    #[cfg(feature = "cluster")]
    Login,
    /// The user lacks the right.
    #[cfg(feature = "cluster")]
    Denied,
    /// The cluster does not serve the kind.
    #[cfg(feature = "cluster")]
    UnknownKind,
    /// The call needs the name of an object.
    #[cfg(feature = "cluster")]
    MissingName,
    /// The object's namespace does not exist.
    #[cfg(feature = "cluster")]
    MissingNamespace,
    /// The object does not exist.
    #[cfg(feature = "cluster")]
    NotFound,
    /// An object of this name exists.
    #[cfg(feature = "cluster")]
    AlreadyExists,
    /// The object has changed, or another manager has set the field.
    #[cfg(feature = "cluster")]
    Conflict,
    /// The object is invalid.
    #[cfg(feature = "cluster")]
    Invalid,
    /// A call or a wait ran out of time.
    #[cfg(feature = "cluster")]
    Timeout,
    /// The object will not reach the state that was waited for.
    #[cfg(feature = "cluster")]
    WaitFailed,
    /// A Composition cannot be rendered.
    #[cfg(feature = "render")]
    Render,
}

impl FailureClass {
    fn of(code: Code) -> Self {
        match code {
            Code::InvalidArgument
            | Code::InvalidPath
            | Code::InvalidQuery
            | Code::InvalidFingerprint
            | Code::UnkeyedSecret
            | Code::Unsupported => Self::Argument,
            Code::LimitExceeded => Self::Limit,
            Code::UnknownVersion | Code::InvalidSchema => Self::Schema,
            Code::InvalidPatch | Code::EditRefused => Self::Patch,
            Code::Unreadable | Code::Unwritable => Self::Io,
            Code::Internal => Self::Internal,
            #[cfg(feature = "render")]
            Code::InvalidComposition
            | Code::UnknownFunction
            | Code::FunctionFailed
            | Code::FatalResult
            | Code::UnsettledRequirements
            | Code::InvalidComposed => Self::Render,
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

#[cfg(feature = "cluster")]
impl Failure {
    /// Some codes mean another thing when a cluster gives them.
    pub(super) fn on_cluster(self) -> Self {
        let class = match self.error.code {
            _ if self.class != FailureClass::Input => self.class,
            Code::Unreachable => FailureClass::Unreachable,
            Code::InvalidCredentials => FailureClass::Credentials,
            Code::Unauthorized => FailureClass::Login,
            Code::AccessDenied => FailureClass::Denied,
            Code::UnknownKind => FailureClass::UnknownKind,
            Code::MissingName => FailureClass::MissingName,
            Code::MissingNamespace => FailureClass::MissingNamespace,
            Code::NotFound => FailureClass::NotFound,
            Code::AlreadyExists => FailureClass::AlreadyExists,
            Code::Conflict | Code::FieldConflict | Code::SetConflict => FailureClass::Conflict,
            Code::Rejected | Code::Immutable => FailureClass::Invalid,
            Code::Timeout => FailureClass::Timeout,
            Code::WaitFailed => FailureClass::WaitFailed,
            Code::Expired | Code::TooManyRequests | Code::ServerError | Code::ServerWarning => {
                FailureClass::Cluster
            }
            _ => self.class,
        };
        Self { class, ..self }
    }

    /// The first error among the findings on one object, if there is one.
    pub(super) fn of_findings(findings: &[Diagnostic]) -> Option<Self> {
        let cause = findings.iter().find(|finding| finding.is_error())?;
        let failure = Self::from(Error::from(cause.clone())).on_cluster();
        let class = if failure.class == FailureClass::Input { FailureClass::Invalid } else { failure.class };
        Some(Self { class, diagnostics: findings.to_vec(), ..failure })
    }
}
