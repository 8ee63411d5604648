//! Follows the changes of objects, through dropped connections and forgotten history.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::Call;
use super::failure::{self, Censor};
use super::{Client, List, Pile};
use crate::cluster::{Body, Query};
use crate::diagnostic::{Code, Error};
use crate::manifest::ObjectId;

/// The server is asked to end a watch after this long, so one that is silent for longer is dead.
const LIFETIME: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// One change of an object.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "object", rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum WatchEvent {
    /// It is new, or newly selected.
    Added(Value),
    /// It has changed.
    Modified(Value),
    /// It is gone, or no longer selected. If the watch missed the moment, this holds only its identity.
    Deleted(Value),
}

impl WatchEvent {
    /// The object.
    pub fn object(&self) -> &Value {
        let (Self::Added(object) | Self::Modified(object) | Self::Deleted(object)) = self;
        object
    }
}

/// Shows only the identity, since the object may hold secrets.
impl fmt::Debug for WatchEvent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Added(_) => "Added",
            Self::Modified(_) => "Modified",
            Self::Deleted(_) => "Deleted",
        };
        write!(out, "{name}({})", ObjectId::of(self.object()))
    }
}

/// An endless series of changes. Where the server refuses to watch, it lists once a second.
pub struct Watch {
    client: Client,
    query: Query,
    /// `None` when the objects have to be listed.
    resource_version: Option<String>,
    /// The identity and version of each object, by uid, from which a later list tells what was missed.
    known: BTreeMap<String, Value>,
    ready: VecDeque<WatchEvent>,
    connection: Option<Connection>,
    is_polling: bool,
    /// Connections in a row that brought nothing and ended early.
    failures: u32,
}

struct Connection {
    body: Body,
    unfinished_line: Pile,
    opened: Duration,
}

impl Client {
    /// Starts after `resource_version`, or else with an [`WatchEvent::Added`] for each object that exists.
    pub fn watch(&self, query: &Query, resource_version: Option<&str>) -> Watch {
        Watch {
            client: self.clone(),
            query: query.clone(),
            resource_version: resource_version.filter(|version| !version.is_empty()).map(str::to_owned),
            known: BTreeMap::new(),
            ready: VecDeque::new(),
            connection: None,
            is_polling: false,
            failures: 0,
        }
    }

    /// Gives the changes since `list`, which is an answer to `query`.
    pub fn watch_after(&self, query: &Query, list: &List) -> Watch {
        Watch {
            known: list.items.iter().map(identity).collect(),
            ..self.watch(query, Some(&list.resource_version))
        }
    }
}

impl Watch {
    /// Waits for the next change. Dropping the future loses none, and after an error it can be called again.
    pub async fn next(&mut self) -> Result<WatchEvent, Error> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(event);
            }
            if self.connection.is_some() {
                self.receive().await?;
                continue;
            }
            if self.is_polling {
                self.client.sleep(POLL_INTERVAL).await;
            } else if let Some(before) = self.failures.checked_sub(1) {
                self.client.sleep(self.client.options.retry.delay(before, self.client.now())).await;
            }
            match self.resource_version.clone().filter(|_| !self.is_polling) {
                Some(version) => self.connect(&version).await?,
                None => self.relist().await?,
            }
        }
    }

    /// The changes that have arrived already.
    pub(in crate::cluster) fn take_received(&mut self) -> VecDeque<WatchEvent> {
        std::mem::take(&mut self.ready)
    }

    async fn connect(&mut self, version: &str) -> Result<(), Error> {
        let (_, url) = self.client.selection(&self.query).await?;
        let url = url.with("watch", Some(true)).with("allowWatchBookmarks", Some(true));
        let url = url.with("resourceVersion", Some(version)).with("timeoutSeconds", Some(LIFETIME.as_secs()));
        match self.client.open(Call::get(url)).await {
            Ok(response) => {
                let opened = self.client.now();
                self.connection =
                    Some(Connection { body: response.body, unfinished_line: Pile::default(), opened });
            }
            Err(error) if matches!(error.code(), Code::AccessDenied | Code::Unsupported) => {
                self.is_polling = true
            }
            Err(error) if error.code() == Code::Expired => self.start_over(),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<(), Error> {
        let (Some(connection), options) = (&mut self.connection, &self.client.options) else { return Ok(()) };
        let patience = LIFETIME.saturating_add(options.timeout);
        let Some(Some(Ok(chunk))) = self.client.within(patience, connection.body.next()).await else {
            let ended_early = self.client.now().saturating_sub(connection.opened) < POLL_INTERVAL;
            self.failures = if ended_early { self.failures.saturating_add(1) } else { 0 };
            // Some proxies cut every streamed answer short. A list shows whether the server itself is there.
            self.resource_version.take_if(|_| self.failures > options.retry.count);
            self.connection = None;
            return Ok(());
        };
        let (ended, rest) = chunk.split_at(memchr::memrchr(b'\n', &chunk).map_or(0, |at| at + 1));
        let mut lines = Vec::new();
        if !ended.is_empty() {
            lines = connection.unfinished_line.take();
            lines.extend_from_slice(ended);
        }
        if !connection.unfinished_line.add(rest, options.max_reply_bytes) {
            self.connection = None;
            return Err(failure::too_large(options.max_reply_bytes));
        }
        let mut events = serde_json::Deserializer::from_slice(&lines).into_iter();
        let taken = events.try_for_each(|event| self.take(event.map_err(|error| failure::of_json(&error))?));
        taken.inspect_err(|_| self.connection = None)
    }

    fn take(&mut self, mut event: Value) -> Result<(), Error> {
        let object = event.get_mut("object").map(Value::take).ok_or_else(failure::foreign_reply)?;
        if event["type"] == "ERROR" {
            let status = object["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(500);
            let error = failure::of_status(status, &object, &Censor { redactor: None, sent: None });
            let can_go_on = matches!(error.code(), Code::Expired | Code::ServerError | Code::TooManyRequests);
            self.start_over();
            return if can_go_on { Ok(()) } else { Err(error) };
        }
        self.failures = 0;
        self.resource_version = object["metadata"]["resourceVersion"].as_str().map(str::to_owned);
        let (uid, identity) = identity(&object);
        let event = match event["type"].as_str() {
            Some("ADDED") => WatchEvent::Added(object),
            Some("MODIFIED") => WatchEvent::Modified(object),
            Some("DELETED") => WatchEvent::Deleted(object),
            _ => return Ok(()),
        };
        match event {
            WatchEvent::Deleted(_) => self.known.remove(&uid),
            _ => self.known.insert(uid, identity),
        };
        self.ready.push_back(event);
        Ok(())
    }

    fn start_over(&mut self) {
        (self.resource_version, self.connection) = (None, None);
        self.failures = self.failures.saturating_add(1);
    }

    async fn relist(&mut self) -> Result<(), Error> {
        let List { items, resource_version } = self.client.list(&self.query).await?;
        let mut before = std::mem::replace(&mut self.known, items.iter().map(identity).collect());
        let mut changes = Vec::new();
        for object in items {
            let (uid, identity) = identity(&object);
            match before.remove(&uid) {
                None => changes.push(WatchEvent::Added(object)),
                Some(old) if old != identity => changes.push(WatchEvent::Modified(object)),
                Some(_) => {}
            }
        }
        // Deletions come first, because an object may have been replaced by another of its name.
        self.ready.extend(before.into_values().map(WatchEvent::Deleted).chain(changes));
        self.is_polling |= resource_version.is_empty();
        self.resource_version = Some(resource_version);
        Ok(())
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Watch").field("query", &self.query).finish_non_exhaustive()
    }
}

/// An object's key among the known ones, and what is kept of it.
fn identity(object: &Value) -> (String, Value) {
    let field = |name: &'static str| Some((name, object["metadata"].get(name)?.clone()));
    let metadata: Value =
        ["name", "namespace", "uid", "resourceVersion"].into_iter().filter_map(field).collect();
    let key = format!("{} {} {}", metadata["namespace"], metadata["name"], metadata["uid"]);
    (key, json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata}))
}
