//! All that the core needs from the world to work with a cluster: one request at a time, and a clock.

use std::fmt;
use std::pin::Pin;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};

pub use threads::{BoxFuture, MaybeSend, MaybeSync};

#[cfg(not(target_arch = "wasm32"))]
mod threads {
    pub use std::marker::{Send as MaybeSend, Sync as MaybeSync};

    /// A boxed future, which is `Send` except on wasm.
    pub type BoxFuture<'a, T> = futures_util::future::BoxFuture<'a, T>;
    pub(super) type Chunks<T> = dyn futures_util::Stream<Item = T> + Send;
}

#[cfg(target_arch = "wasm32")]
mod threads {
    /// `Send`, except on wasm.
    pub trait MaybeSend {}
    impl<T> MaybeSend for T {}
    /// `Sync`, except on wasm.
    pub trait MaybeSync {}
    impl<T> MaybeSync for T {}

    /// A boxed future, which is `Send` except on wasm.
    pub type BoxFuture<'a, T> = futures_util::future::LocalBoxFuture<'a, T>;
    pub(super) type Chunks<T> = dyn futures_util::Stream<Item = T>;
}

/// The source of time for deadlines, retries and waits.
pub trait Clock: MaybeSend + MaybeSync {
    /// The time since 1970.
    fn now(&self) -> Duration;

    /// Ends after `duration`. The future is often dropped before that.
    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()>;
}

/// Carries requests to one API server. It adds the address and credentials, and neither retries nor follows redirects.
pub trait Transport: Clock {
    /// Gives the response as soon as its headers are there, whatever its status. Dropping the future or the body
    /// cancels the request.
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>>;
}

/// One HTTP request.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Such as `GET`.
    pub method: String,
    /// The escaped path and query, such as `/api/v1/pods?limit=500`.
    pub path: String,
    /// Names are in lowercase.
    pub headers: Vec<(String, String)>,
    /// Empty if there is none.
    pub body: Vec<u8>,
}

impl Request {
    /// A request that accepts JSON.
    pub fn new(method: &str, path: impl Into<String>) -> Self {
        let headers = vec![("accept".to_owned(), "application/json, */*".to_owned())];
        Self { method: method.to_owned(), path: path.into(), headers, body: Vec::new() }
    }

    /// Sets a header, in place of any of that name.
    #[must_use]
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.headers.push((name.to_ascii_lowercase(), value.to_owned()));
        self
    }

    /// Sets the body and its type.
    #[must_use]
    pub fn with_body(self, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.with_header("content-type", content_type) }
    }

    /// The first header of this name.
    pub fn header(&self, name: &str) -> Option<&str> {
        values(&self.headers, name).next()
    }
}

/// Leaves out the headers and the body, which may hold secrets.
impl fmt::Debug for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Request({} {})", self.method, self.path)
    }
}

/// One HTTP response.
#[non_exhaustive]
pub struct Response {
    /// Such as 200.
    pub status: u16,
    /// Names may be in any letter case.
    pub headers: Vec<(String, String)>,
    /// It may still be arriving.
    pub body: Body,
}

impl Response {
    /// Puts a response together.
    pub fn new(status: u16, headers: Vec<(String, String)>, body: impl Into<Body>) -> Self {
        Self { status, headers, body: body.into() }
    }

    pub(super) fn header_values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        values(&self.headers, name)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Response({})", self.status)
    }
}

/// The bytes of a response, in pieces of any size.
pub struct Body(Pin<Box<threads::Chunks<Chunk>>>);

type Chunk = Result<Vec<u8>, TransportError>;

impl Body {
    /// A body that arrives bit by bit, as that of a watch does.
    pub fn streaming(
        chunks: impl Stream<Item = Result<Vec<u8>, TransportError>> + MaybeSend + 'static,
    ) -> Self {
        Self(Box::pin(chunks.fuse()))
    }

    /// The next piece, or `None` at the end.
    pub async fn next(&mut self) -> Option<Result<Vec<u8>, TransportError>> {
        self.0.next().await
    }
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        Self::streaming(stream::iter([Ok(bytes)]))
    }
}

/// Why there is no response, or only part of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TransportError {
    /// Decides whether the request is tried again.
    pub kind: TransportErrorKind,
    /// One line, with no credential in it.
    pub message: String,
}

/// How far a failed request got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum TransportErrorKind {
    /// The server cannot have seen it, so any request can be tried again.
    NotSent,
    /// The connection broke, and the server may have acted on it.
    Broken,
    /// The credentials could not be obtained.
    Credentials,
    /// Trying again is no use, as with a certificate that is not trusted.
    Permanent,
}

impl TransportError {
    /// Puts an error together.
    pub fn new(kind: TransportErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl fmt::Display for TransportError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for TransportError {}

fn values<'a>(headers: &'a [(String, String)], name: &str) -> impl Iterator<Item = &'a str> {
    headers.iter().filter(move |(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
