//! A cluster that lives in memory, for tests.

mod admission;
mod admit;
mod call;
mod clock;
mod collector;
mod delete;
mod discovery;
mod form;
mod list;
mod openapi;
mod refusal;
mod routes;
mod save;
mod scale;
mod selector;
mod service;
mod status;
mod store;
mod table;
mod watch;
mod write;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::transport::{BoxFuture, Clock, Request, Response, Transport, TransportError};
use crate::diagnostic::Error;
use crate::schema::Schemas;
use clock::SimulatedClock;
pub(super) use clock::timestamp;
use routes::Answer;
use store::Store;

/// The settings of a [`MemoryCluster`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MemoryOptions {
    /// Gives workloads, Jobs, Pods, claims, load balancers, disruption budgets and APIServices the status of a ready
    /// object whenever their spec is new. Custom resources then count as ready without a status.
    pub ready_at_once: bool,
    /// The Kubernetes version, and the kinds that are served from the start: the newest bundled ones.
    pub schemas: Schemas,
    /// How many changes it remembers for watches and paged lists: 1,000.
    pub history: usize,
}

impl Default for MemoryOptions {
    fn default() -> Self {
        Self { ready_at_once: false, schemas: Schemas::default(), history: 1000 }
    }
}

/// A [`Transport`] that answers as an API server does, and runs no workloads. Clones share their objects.
///
/// Its time is simulated: it stands still while requests are answered, and jumps ahead when all that is left to do
/// is to sleep.
#[derive(Clone)]
pub struct MemoryCluster {
    store: Arc<Mutex<Store>>,
    simulated: Arc<SimulatedClock>,
    clock: Arc<dyn Clock>,
}

impl MemoryCluster {
    /// A cluster with nothing but the four namespaces that every cluster has.
    pub fn new(options: MemoryOptions) -> Self {
        let simulated = Arc::new(SimulatedClock::default());
        let store = Store::new(options, simulated.now());
        Self { store: Arc::new(Mutex::new(store)), clock: simulated.clone(), simulated }
    }

    /// A cluster for other programs. It is on their clock from the start, and a Deployment that is ready at once gets
    /// the ReplicaSet that Helm 3 waits for.
    #[doc(hidden)]
    pub fn served(options: MemoryOptions, clock: impl Clock + 'static) -> Self {
        let mut store = Store::new(options, clock.now());
        store.makes_replica_sets = true;
        Self { store: Arc::new(Mutex::new(store)), clock: Arc::new(clock), simulated: Arc::default() }
    }

    /// A cluster that has these objects as another one stored them, to try a write on.
    pub(super) fn holding(schemas: Schemas, objects: impl IntoIterator<Item = Value>) -> Self {
        let cluster = Self::new(MemoryOptions { schemas, ..MemoryOptions::default() });
        objects.into_iter().for_each(|object| lock(&cluster.store).restore(object));
        cluster
    }

    /// The same cluster on another clock, for a test whose work is spread over threads or waits for other things.
    #[must_use]
    pub fn with_clock(self, clock: impl Clock + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// Serves a kind that has no schema, and so takes any fields. It has the subresource `status`.
    ///
    /// # Errors
    /// A name is empty, or `api_version` has no group.
    pub fn register_kind(
        &self,
        api_version: &str,
        kind: &str,
        plural: &str,
        namespaced: bool,
    ) -> Result<(), Error> {
        lock(&self.store).register(api_version, kind, plural, namespaced)
    }

    fn answer(&self, request: &Request) -> Response {
        let now = self.now();
        let _busy = self.simulated.hold();
        let (answer, wakers) = {
            let mut store = lock(&self.store);
            store.now = now;
            let before = store.version;
            let answer = routes::answer(&mut store, request);
            collector::settle(&mut store);
            let wakers = (store.version != before).then(|| std::mem::take(&mut store.watchers));
            (answer, wakers.unwrap_or_default())
        };
        wakers.into_values().for_each(std::task::Waker::wake);
        match answer {
            Ok(Answer::Object { status, body, warnings }) => respond(status, &body, &warnings),
            Ok(Answer::Text { content_type, text }) => Response::new(
                200,
                vec![("content-type".to_owned(), content_type.to_owned())],
                text.into_bytes(),
            ),
            Ok(Answer::Watch(watch)) => Response::new(200, headers(&[]), watch.into_body(self.clone())),
            Err(refusal) => respond(refusal.code, &refusal.body(), &[]),
        }
    }
}

impl Default for MemoryCluster {
    fn default() -> Self {
        Self::new(MemoryOptions::default())
    }
}

impl Clock for MemoryCluster {
    fn now(&self) -> Duration {
        self.clock.now()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        self.clock.sleep(duration)
    }
}

impl Transport for MemoryCluster {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async move { Ok(self.answer(&request)) })
    }
}

/// Shows no object, since they may hold secrets.
impl fmt::Debug for MemoryCluster {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("MemoryCluster").finish_non_exhaustive()
    }
}

fn respond(status: u16, body: &Value, warnings: &[String]) -> Response {
    Response::new(status, headers(warnings), body.to_string().into_bytes())
}

fn headers(warnings: &[String]) -> Vec<(String, String)> {
    let warning = |text: &String| ("warning".to_owned(), format!("299 - {}", Value::from(text.as_str())));
    let content_type = ("content-type".to_owned(), "application/json".to_owned());
    std::iter::once(content_type).chain(warnings.iter().map(warning)).collect()
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
