//! Passes one HTTP request to the cluster. The token and protobuf, which the core does not know, end here.

use futures_util::stream::{self, StreamExt};
use http::header::AUTHORIZATION;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, Limited, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use kmanifest::cluster::{MemoryCluster, Request, Response, Transport, TransportError};
use serde_json::json;

use super::credentials::Credentials;
use super::protobuf;

type Reply = http::Response<UnsyncBoxBody<Bytes, TransportError>>;

const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";
/// More than the cluster takes, so that the refusal is mostly its own.
const MOST_BYTES: usize = 16 << 20;

/// kubectl insists on this document to apply a List. One with no definitions leaves the checks to the server.
const OPENAPI_V2: (&str, &[u8]) =
    ("application/com.github.proto-openapi.spec.v2.v1.0+protobuf", b"\x0a\x032.0");

pub(super) async fn answer(
    request: http::Request<Incoming>,
    credentials: &Credentials,
    cluster: &MemoryCluster,
) -> Reply {
    let authorization = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    if !authorization.is_some_and(|given| credentials.admits(given)) {
        return refusal(401, "Unauthorized", "Unauthorized");
    }
    let request = match read(request).await {
        Ok(request) => request,
        Err(refusal) => return *refusal,
    };
    if request.path.starts_with("/openapi/v2")
        && request.header("accept").is_some_and(|it| it.contains("protobuf"))
    {
        return whole(200, OPENAPI_V2.0, OPENAPI_V2.1.into());
    }
    match cluster.send(request).await {
        Ok(response) => streamed(response),
        Err(error) => refusal(500, "InternalError", &error.message),
    }
}

async fn read(request: http::Request<Incoming>) -> Result<Request, Box<Reply>> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MOST_BYTES).collect().await;
    let body =
        body.map_err(|_| refusal(413, "RequestEntityTooLarge", "the body is too large, or was cut off"))?;
    let mut request =
        Request::new(head.method.as_str(), head.uri.path_and_query().map_or("/", |it| it.as_str()));
    let headers = head.headers.iter().filter(|(name, _)| *name != AUTHORIZATION);
    request.headers = headers
        .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())))
        .collect();
    request.body = body.to_bytes().into();
    if request.body.is_empty() || !request.header("content-type").is_some_and(|it| it.starts_with(PROTOBUF)) {
        return Ok(request);
    }
    let object = protobuf::to_json(&request.body).map_err(|problem| refusal(400, "BadRequest", &problem))?;
    Ok(request.with_body("application/json", object.to_string()))
}

fn streamed(Response { status, headers, body, .. }: Response) -> Reply {
    let chunks = stream::unfold(body, |mut body| async move { Some((body.next().await?, body)) });
    let frames = chunks.map(|chunk| chunk.map(|bytes| Frame::data(Bytes::from(bytes))));
    let mut reply = with_status(status, StreamBody::new(frames).boxed_unsync());
    let headers = headers.into_iter().filter_map(|(name, value)| {
        Some((http::HeaderName::try_from(name).ok()?, http::HeaderValue::try_from(value).ok()?))
    });
    reply.headers_mut().extend(headers);
    reply
}

fn refusal(code: u16, reason: &str, message: &str) -> Reply {
    let status = json!({
        "kind": "Status", "apiVersion": "v1", "metadata": {},
        "status": "Failure", "message": message, "reason": reason, "code": code,
    });
    whole(code, "application/json", status.to_string().into())
}

fn whole(status: u16, content_type: &'static str, body: Bytes) -> Reply {
    let mut reply = with_status(status, Full::new(body).map_err(|never| match never {}).boxed_unsync());
    reply.headers_mut().insert("content-type", http::HeaderValue::from_static(content_type));
    reply
}

fn with_status(status: u16, body: UnsyncBoxBody<Bytes, TransportError>) -> Reply {
    let mut reply = Reply::new(body);
    *reply.status_mut() = status.try_into().unwrap_or(http::StatusCode::INTERNAL_SERVER_ERROR);
    reply
}
