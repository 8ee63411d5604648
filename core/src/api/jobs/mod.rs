//! Operations that take time. The host language runs each in a short loop of its own: it polls the job, meets
//! its needs, and sleeps until a reply comes, the job's waker is called or its time is up. No future crosses over.

mod connection;
mod exchange;
mod log;
mod operations;
mod scope;
mod table;

use std::sync::Arc;
use std::task::{self, Poll, Waker};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::{Context, Failure, Files, request};
use crate::cluster::{BoxFuture, ClientOptions};
use crate::diagnostic::{Code, ColumnUnit, Error};
use crate::schema::Schemas;
use exchange::{Exchange, Reply};
use scope::Scope;

pub use connection::{Connection, Credentials, Link, Network};
pub use exchange::{Header, Need, NeedKind};
pub use log::{LogLevel, LogRecord};

/// What a binding brings to every job.
#[derive(Clone)]
pub struct Host {
    /// The caller's prepared schemas, or the default ones.
    pub schemas: Schemas,
    /// `None` where there are no files, as in a browser.
    pub files: Option<&'static dyn Files>,
    /// `None` where all requests go through the host language, as in a browser.
    pub network: Option<&'static dyn Network>,
    /// What the host language counts in a string.
    pub columns: ColumnUnit,
}

impl Host {
    fn context(&self) -> Context<'_> {
        Context { schemas: &self.schemas, files: self.files, columns: self.columns }
    }
}

requests! {
    /// What has happened since a job was last polled.
    struct PollRequest {
        /// The seconds since 1970. It must not go back.
        now: f64,
        /// The replies to its needs.
        #[serde(default)]
        replies: Vec<Reply>,
    }
}

/// How far one poll has brought a job.
#[derive(Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// What the host is to do next.
    pub state: JobState,
    /// The answer, or the next item of a stream.
    pub answer: Value,
    /// Why it failed.
    pub failure: Option<Failure>,
    /// For the host's own logging. None holds a secret.
    pub logs: Vec<LogRecord>,
    /// What the host is to start, in this order.
    pub needs: Vec<Need>,
    /// After so many seconds it is to be polled even if nothing has happened.
    pub sleep_seconds: Option<f64>,
}

/// The state of a job after a poll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum JobState {
    /// Poll again after a reply, a call of the waker, or `sleepSeconds`.
    Waiting,
    /// `answer` is an item of a stream. Poll again for the next.
    Item,
    /// It is over, with its `answer` unless it is a stream.
    Done,
    /// It is over, with a `failure`.
    Failed,
}

/// A running operation. Dropping it cancels it; the host then stops what it has started for it.
pub struct Job {
    work: Option<BoxFuture<'static, Result<Value, Failure>>>,
    exchange: Arc<Exchange>,
}

impl Job {
    /// Does nothing yet. `settings` are the client's options.
    pub fn start(
        connection: &Connection,
        settings: Value,
        operation: &str,
        request: Value,
        host: Host,
    ) -> Result<Self, Failure> {
        let (exchange, settings) = (Arc::<Exchange>::default(), request::decode::<ClientOptions>(settings)?);
        settings.impersonation()?;
        let scope = Scope { host, connection: connection.clone(), settings, exchange: Arc::clone(&exchange) };
        Ok(Self { work: Some(table::start(operation, request, scope)?), exchange })
    }

    /// Works until there is something to wait for. `waker` may be called from any thread, also during the poll.
    pub fn poll(&mut self, request: Value, waker: &Waker) -> Result<Step, Failure> {
        let PollRequest { now, replies } = request::decode(request)?;
        let work = self.work.as_mut().ok_or_else(|| Error::new(Code::InvalidArgument, "the job is over"))?;
        self.exchange.receive(Duration::try_from_secs_f64(now).unwrap_or_default(), replies);
        let (state, answer, failure) = match work.as_mut().poll(&mut task::Context::from_waker(waker)) {
            Poll::Ready(Ok(answer)) => (JobState::Done, answer, None),
            Poll::Ready(Err(failure)) => (JobState::Failed, Value::Null, Some(failure.on_cluster())),
            Poll::Pending => match self.exchange.take_item() {
                Some(item) => (JobState::Item, item, None),
                None => (JobState::Waiting, Value::Null, None),
            },
        };
        self.work.take_if(|_| matches!(state, JobState::Done | JobState::Failed));
        let (logs, needs, sleep) = self.exchange.take_output();
        Ok(Step { state, answer, failure, logs, needs, sleep_seconds: sleep.map(|it| it.as_secs_f64()) })
    }
}

#[cfg(feature = "describe")]
pub(super) fn describe(description: &mut super::description::Description) {
    description.add_exchange::<PollRequest, Step>();
    description.add_exchange::<connection::ConnectionRequest, Step>();
    description.add_exchange::<ClientOptions, Step>();
    table::describe(description);
}
