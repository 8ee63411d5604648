//! One exchange with a login server, of OpenShift or of OIDC. No redirect is followed.

use std::time::Duration;

use http::Uri;
use kmanifest::Error;
use kmanifest::cluster::{Request, TransportError};
use serde_json::Value;

use super::connection::Connection;
use super::route::{Route, parse_address};

/// For all the exchanges of one login.
pub(super) const PATIENCE: Duration = Duration::from_secs(60);
const MOST_BYTES: usize = 1 << 20;

pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) location: Option<String>,
    /// Null unless it is JSON.
    pub(super) body: Value,
}

/// The server of an address, and its path and query.
pub(super) fn split(address: &str) -> Option<(Uri, String)> {
    let mut parts = parse_address(address)?.into_parts();
    let path = parts.path_and_query.replace("/".parse().ok()?)?;
    Some((Uri::from_parts(parts).ok()?, path.to_string()))
}

pub(super) async fn send(route: &Route, request: Request) -> Result<Result<Answer, TransportError>, Error> {
    let connection = Connection::new(route, None)?;
    let answer = async {
        let mut response = connection.send(request).await?;
        let mut body = Vec::new();
        while body.len() < MOST_BYTES
            && let Some(chunk) = response.body.next().await
        {
            body.extend(chunk?);
        }
        let location = response.headers.into_iter().find(|(name, _)| name == "location").map(|(_, to)| to);
        Ok(Answer {
            status: response.status,
            location,
            body: serde_json::from_slice(&body).unwrap_or_default(),
        })
    };
    Ok(answer.await)
}

pub(super) fn post(path: &str, fields: &[(&str, &str)]) -> Request {
    Request::new("POST", path).with_body("application/x-www-form-urlencoded", form(fields))
}

pub(super) fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}
