//! What a caller implements to carry a client's requests.
//!
//! No method is named `send` or `close`: every Ruby object has the one, and every Kotlin handle the other.

use std::fmt;
use std::sync::Arc;

use kmanifest::cluster::{self, TransportErrorKind};
use uniffi::UnexpectedUniFFICallbackError;

use crate::generated::requests::Header;

/// Carries requests to a cluster. It adds the server's address and the credentials.
#[uniffi::export(with_foreign)]
pub(crate) trait Transport: Send + Sync {
    /// Sends one request, and returns at the latest when the headers have come if its body does not end.
    /// Any status is a response. It is called on several threads at once, and may block.
    fn perform(&self, request: TransportRequest) -> Result<TransportResponse, TransportError>;
}

/// A body that comes in pieces, as those of watches and followed logs do.
#[uniffi::export(with_foreign)]
pub(crate) trait BodyStream: Send + Sync {
    /// Blocks until there is a piece. After the last one it gives null.
    fn read(&self) -> Result<Option<Vec<u8>>, TransportError>;
    /// Closes the body. It is called once, possibly while `read` blocks on another thread, and must end that.
    fn dispose(&self) -> Result<(), TransportError>;
}

/// What a transport is to send.
#[derive(uniffi::Record)]
#[uniffi::export(Debug)]
pub(crate) struct TransportRequest {
    /// Such as `GET`.
    pub(super) method: String,
    /// The escaped path and query, from the first `/`.
    pub(super) path: String,
    /// With names in lowercase.
    pub(super) headers: Vec<Header>,
    /// It is empty if there is none.
    pub(super) body: Vec<u8>,
}

impl fmt::Debug for TransportRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let path = self.path.split('?').next().unwrap_or_default();
        formatter
            .debug_struct("TransportRequest")
            .field("method", &self.method)
            .field("path", &path)
            .finish_non_exhaustive()
    }
}

/// What the server has answered.
#[derive(uniffi::Record)]
#[uniffi::export(Debug)]
pub(crate) struct TransportResponse {
    /// Such as 200.
    pub(super) status: i32,
    /// Names may be in any letter case.
    pub(super) headers: Vec<Header>,
    /// The whole body, or its start if there is a `stream`.
    #[uniffi(default = None)]
    pub(super) body: Option<Vec<u8>>,
    /// The rest of the body.
    #[uniffi(default = None)]
    pub(super) stream: Option<Arc<dyn BodyStream>>,
}

impl fmt::Debug for TransportResponse {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("TransportResponse").field("status", &self.status).finish_non_exhaustive()
    }
}

/// How far a failed request got. `reason` appears in messages, so it must hold no credential.
#[derive(Debug, uniffi::Error)]
pub(crate) enum TransportError {
    /// The server cannot have seen it, so any request can be tried again.
    NotSent { reason: String },
    /// The connection broke, and the server may have acted on it.
    Broken { reason: String },
    /// The credentials could not be obtained.
    NoCredentials { reason: String },
    /// Trying again is no use, as with a certificate that is not trusted.
    Permanent { reason: String },
}

impl fmt::Display for TransportError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self::NotSent { reason }
        | Self::Broken { reason }
        | Self::NoCredentials { reason }
        | Self::Permanent { reason }) = self;
        formatter.write_str(reason)
    }
}

impl From<TransportError> for cluster::TransportError {
    fn from(error: TransportError) -> Self {
        let kind = match error {
            TransportError::NotSent { .. } => TransportErrorKind::NotSent,
            TransportError::Broken { .. } => TransportErrorKind::Broken,
            TransportError::NoCredentials { .. } => TransportErrorKind::Credentials,
            TransportError::Permanent { .. } => TransportErrorKind::Permanent,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<UnexpectedUniFFICallbackError> for TransportError {
    fn from(thrown: UnexpectedUniFFICallbackError) -> Self {
        let name = type_name(&thrown.reason).unwrap_or("an exception");
        Self::Broken { reason: format!("the transport threw {name}") }
    }
}

/// The first word of an exception's text, if it looks like a class. The rest may hold a token.
fn type_name(text: &str) -> Option<&str> {
    let word = text.trim_start_matches("#<").split_whitespace().next()?.trim_end_matches([':', '>']);
    let is_name = word.chars().all(|it| it.is_ascii_alphanumeric() || "._$:".contains(it));
    (is_name && (word.ends_with("Exception") || word.ends_with("Error"))).then_some(word)
}
