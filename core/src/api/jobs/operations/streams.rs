//! Jobs that give one item after another.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::objects::LogsRequest;
use super::target::{Selection, Target};
use crate::api::Failure;
use crate::api::jobs::scope::Scope;
use crate::cluster::{self, Client, Pile, Watch, seconds};
use crate::diagnostic::{Code, Error};

requests! {
    /// What to watch.
    struct WatchRequest {
        /// The objects.
        selection: Selection,
        /// Starts after this version. By default, it starts with an `ADDED` for each object that exists.
        #[serde(default)]
        resource_version: Option<String>,
        /// The seconds after which it ends. By default, it never does.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
    }

    /// Whose Events to watch.
    struct WatchEventsRequest {
        /// The object.
        target: Target,
        /// The seconds after which it ends. By default, it never does.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
    }
}

/// What has happened to an object.
#[derive(Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
enum WatchEventType {
    /// It is new, or newly selected.
    Added,
    /// It has changed.
    Modified,
    /// It is gone, or no longer selected.
    Deleted,
}

answers! {
    /// One change of an object.
    struct WatchEvent {
        /// What has happened.
        r#type: WatchEventType,
        /// The object. If the watch missed the moment of its deletion, only its identity.
        #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
        object: Value,
    }
}

pub(in crate::api::jobs) async fn watch(request: WatchRequest, scope: &Scope) -> Result<(), Failure> {
    let client = scope.client().await?;
    let watch = client.watch(&request.selection.resolve(&client).await?, request.resource_version.as_deref());
    follow(watch, request.timeout, &client, scope).await
}

pub(in crate::api::jobs) async fn watch_events(
    request: WatchEventsRequest,
    scope: &Scope,
) -> Result<(), Failure> {
    let client = scope.client().await?;
    let query = client.events_query(&request.target.typed(&client).await?).await?;
    follow(client.watch(&query, None), request.timeout, &client, scope).await
}

async fn follow(
    mut watch: Watch,
    timeout: Option<Duration>,
    client: &Client,
    scope: &Scope,
) -> Result<(), Failure> {
    let end = timeout.map(|timeout| client.now().saturating_add(timeout));
    loop {
        let event = match end {
            Some(end) => client.within(end.saturating_sub(client.now()), watch.next()).await,
            None => Some(watch.next().await),
        };
        let (r#type, object) = match event.transpose()? {
            Some(cluster::WatchEvent::Added(object)) => (WatchEventType::Added, object),
            Some(cluster::WatchEvent::Modified(object)) => (WatchEventType::Modified, object),
            Some(cluster::WatchEvent::Deleted(object)) => (WatchEventType::Deleted, object),
            None => return Ok(()),
        };
        scope.give(WatchEvent { r#type, object }).await?;
    }
}

pub(in crate::api::jobs) async fn follow_logs(request: LogsRequest, scope: &Scope) -> Result<(), Failure> {
    let client = scope.client().await?;
    let mut body = client.follow_logs(&request.target.typed(&client).await?, &request.options).await?;
    let (mut line, limit) = (Pile::default(), scope.settings.max_reply_bytes);
    while let Some(piece) = body.next().await {
        let piece =
            piece.map_err(|cause| Error::new(Code::Unreachable, format!("the connection broke: {cause}")))?;
        for part in piece.split_inclusive(|byte| *byte == b'\n') {
            let ended = part.strip_suffix(b"\n");
            if !line.add(ended.unwrap_or(part), limit) {
                let message = format!(
                    "a line of the log is longer than the limit of {limit} bytes (`max_reply_bytes`)"
                );
                return Err(Error::new(Code::LimitExceeded, message).into());
            }
            if ended.is_some() {
                scope.give(String::from_utf8_lossy(&line.take()).into_owned()).await?;
            }
        }
    }
    let line = line.take();
    if line.is_empty() { Ok(()) } else { scope.give(String::from_utf8_lossy(&line).into_owned()).await }
}
