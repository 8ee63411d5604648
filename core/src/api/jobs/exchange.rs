//! What passes between a job and its host: requests, replies, the time, log records and items.

use std::collections::{BTreeMap, HashMap};
use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::LogRecord;
use crate::cluster::{Body, BoxFuture, Clock, Request, Response, Transport, TransportError};
use crate::gostd::base64::Bytes;

/// Something that the host is to do for a job.
#[derive(Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Need {
    /// What is to be done.
    pub kind: NeedKind,
    /// The request that it is about. A reply repeats it.
    pub id: u32,
    /// Of a `send`, such as `GET`.
    pub method: String,
    /// Of a `send`: the escaped path and query.
    pub path: String,
    /// Of a `send`, with names in lowercase.
    pub headers: Vec<Header>,
    /// Of a `send`. It is empty if there is none.
    pub text: String,
}

/// What a host does for a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum NeedKind {
    /// Send a request, and reply with its status, its headers and any start of its body.
    Send,
    /// Reply with the next piece of the body.
    Read,
    /// Abort the request, or drop its body. No reply is expected.
    Close,
    /// Call the function that `path` names with the JSON in `text`, and reply with its JSON or with what it raised.
    Call,
}

/// One HTTP header.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
pub struct Header {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: String,
}

requests! {
    /// The outcome of a `send` or a `read`.
    struct Reply {
        /// That of the need.
        id: u32,
        /// Of a `send`.
        #[serde(default)]
        status: u16,
        /// Of a `send`.
        #[serde(default)]
        headers: Vec<Header>,
        /// A piece of the body.
        #[serde(default)]
        bytes: Option<Bytes>,
        /// A piece of the body, in place of `bytes`.
        #[serde(default)]
        text: Option<String>,
        /// Whether the body goes on.
        #[serde(default)]
        more: bool,
        /// Why there is no response, or no next piece.
        #[serde(default)]
        error: Option<TransportError>,
    }
}

impl Reply {
    fn piece(&mut self) -> Vec<u8> {
        self.bytes
            .take()
            .map(|bytes| bytes.0)
            .or(self.text.take().map(String::into_bytes))
            .unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Exchange(Mutex<State>);

#[derive(Default)]
struct State {
    now: Duration,
    last_id: u32,
    sleepers: BTreeMap<(Duration, u32), Option<Waker>>,
    open: HashMap<u32, (Option<Reply>, Option<Waker>)>,
    needs: Vec<Need>,
    logs: Vec<LogRecord>,
    item: Option<Value>,
}

impl Exchange {
    pub(super) fn receive(&self, now: Duration, replies: Vec<Reply>) {
        let mut state = self.lock();
        let now = state.now.max(now);
        state.now = now;
        let mut due: Vec<_> =
            state.sleepers.range_mut(..=(now, u32::MAX)).filter_map(|(_, waker)| waker.take()).collect();
        for reply in replies {
            if let Some((slot, waker)) = state.open.get_mut(&reply.id) {
                *slot = Some(reply);
                due.extend(waker.take());
            }
        }
        drop(state);
        due.into_iter().for_each(Waker::wake);
    }

    /// With the time until the first sleep ends.
    pub(super) fn take_output(&self) -> (Vec<LogRecord>, Vec<Need>, Option<Duration>) {
        let mut state = self.lock();
        let first_end = state.sleepers.iter().find(|(_, waker)| waker.is_some()).map(|((end, _), _)| *end);
        let sleep = first_end.map(|end| end.saturating_sub(state.now));
        (std::mem::take(&mut state.logs), std::mem::take(&mut state.needs), sleep)
    }

    pub(super) fn take_item(&self) -> Option<Value> {
        self.lock().item.take()
    }

    pub(super) fn log(&self, record: LogRecord) {
        self.lock().logs.push(record);
    }

    /// Ends when the host asks for the item after this one.
    pub(super) async fn give(&self, item: Value) {
        self.lock().item = Some(item);
        poll_fn(|_| if self.lock().item.is_some() { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    fn next_id(&self) -> u32 {
        let mut state = self.lock();
        state.last_id = state.last_id.wrapping_add(1);
        state.last_id
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The host as a clock and a transport.
#[derive(Clone)]
pub(super) struct ViaHost(pub(super) Arc<Exchange>);

#[cfg(feature = "render")]
impl ViaHost {
    pub(super) async fn call(&self, function: &str, body: Vec<u8>) -> Result<Vec<u8>, TransportError> {
        let mut open = Open { exchange: Arc::clone(&self.0), id: self.0.next_id(), has_more: true };
        Ok(open
            .ask(NeedKind::Call, Request { path: function.to_owned(), body, ..Request::default() })
            .await?
            .piece())
    }
}

impl Clock for ViaHost {
    fn now(&self) -> Duration {
        self.0.lock().now
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        let sleeper = Sleeper(&self.0, (self.now().saturating_add(duration), self.0.next_id()));
        Box::pin(poll_fn(move |context| sleeper.poll(context.waker())))
    }
}

struct Sleeper<'a>(&'a Exchange, (Duration, u32));

impl Sleeper<'_> {
    fn poll(&self, waker: &Waker) -> Poll<()> {
        let (mut state, place @ (end, _)) = (self.0.lock(), self.1);
        if end <= state.now {
            return Poll::Ready(());
        }
        state.sleepers.insert(place, Some(waker.clone()));
        Poll::Pending
    }
}

impl Drop for Sleeper<'_> {
    fn drop(&mut self) {
        self.0.lock().sleepers.remove(&self.1);
    }
}

impl Transport for ViaHost {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            let mut open = Open { exchange: Arc::clone(&self.0), id: self.0.next_id(), has_more: true };
            let mut reply = open.ask(NeedKind::Send, request).await?;
            let rest = stream::try_unfold(open, |mut open| async move {
                if !open.has_more {
                    return Ok(None);
                }
                let piece = open.ask(NeedKind::Read, Request::default()).await?.piece();
                Ok(Some((piece, open)))
            });
            let body = Body::streaming(stream::iter([Ok(reply.piece())]).chain(rest));
            let headers = reply.headers.into_iter().map(|header| (header.name, header.value)).collect();
            Ok(Response::new(reply.status, headers, body))
        })
    }
}

/// A request that the host holds resources for.
struct Open {
    exchange: Arc<Exchange>,
    id: u32,
    has_more: bool,
}

impl Open {
    async fn ask(&mut self, kind: NeedKind, request: Request) -> Result<Reply, TransportError> {
        self.tell(kind, request);
        let mut reply = poll_fn(|context| {
            let mut state = self.exchange.lock();
            let (reply, waker) = state.open.entry(self.id).or_default();
            *waker = Some(context.waker().clone());
            reply.take().map_or(Poll::Pending, Poll::Ready)
        })
        .await;
        self.has_more = reply.more && reply.error.is_none();
        reply.error.take().map_or(Ok(reply), Err)
    }

    fn tell(&self, kind: NeedKind, Request { method, path, headers, body }: Request) {
        let headers = headers.into_iter().map(|(name, value)| Header { name, value }).collect();
        let text = String::from_utf8_lossy(&body).into_owned();
        self.exchange.lock().needs.push(Need { kind, id: self.id, method, path, headers, text });
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.exchange.lock().open.remove(&self.id);
        if self.has_more {
            self.tell(NeedKind::Close, Request::default());
        }
    }
}
