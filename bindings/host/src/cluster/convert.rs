//! Converts between the core's requests and responses and those of the `http` crate.

use futures_util::{Stream, StreamExt};
use http::HeaderValue;
use http::header::USER_AGENT;
use kmanifest::cluster::{Body, Request, Response, TransportError, TransportErrorKind};

use super::failure;

/// The request's path is put after `address`.
pub(super) fn request(address: &str, request: Request) -> Result<http::Request<Vec<u8>>, TransportError> {
    let Request { method, path, headers, body, .. } = request;
    let builder = http::Request::builder().method(method.as_str()).uri(format!("{address}{path}"));
    // As bytes, since the name of a user need not be ASCII.
    let builder =
        headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value.as_bytes()));
    // Without its slash, a path could lengthen the host's name.
    let mut request = builder.body(body).ok().filter(|_| path.starts_with('/')).ok_or_else(|| {
        let message = "the request's method, path or headers are not valid in HTTP";
        TransportError::new(TransportErrorKind::Permanent, message)
    })?;
    let agent = HeaderValue::from_static(concat!("kmanifest/", env!("CARGO_PKG_VERSION")));
    request.headers_mut().entry(USER_AGENT).or_insert(agent);
    Ok(request)
}

/// `peer` is what errors call the other end.
pub(super) fn response<Chunk: Into<Vec<u8>>, Fault: std::error::Error + 'static>(
    response: http::Response<impl Stream<Item = Result<Chunk, Fault>> + Send + 'static>,
    peer: String,
) -> Response {
    let (head, body) = response.into_parts();
    let headers = head.headers.iter();
    let headers =
        headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_ref()).into()));
    let chunks =
        body.map(move |chunk| chunk.map(Into::into).map_err(|error| failure::of_body(&error, &peer)));
    Response::new(head.status.as_u16(), headers.collect(), Body::streaming(chunks))
}
