//! Waits for objects to reach a state.

mod clues;
mod field_value;
mod indirect;
mod matching;
mod selected;
mod shared;
mod until;

use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::order::{Key, defined_kind};
use super::{Client, Event, List, ObjectRef, Query, Report, Row, Status, Watch, WatchEvent, seconds};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Entry, Loaded, Manifest};
use crate::object::Read;
use crate::readiness::ExpectedStatus;
use until::Progress;

pub use field_value::FieldValue;
pub(crate) use selected::Selected;
pub(super) use shared::SharedWait;
pub use until::{Condition, Phase, Until};

/// Each takes a connection.
pub(super) const WAITS_AT_ONCE: usize = 16;
/// After so long with no change, a workload's Pods are looked at.
const QUIET: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// What to wait for, and how long.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaitOptions {
    /// Readiness by default.
    pub until: Until,
    /// 4 minutes; 5 for a condition, and 10 for a rollout. With zero, the object is looked at once.
    pub timeout: Option<Duration>,
    /// For [`Until::Deleted`], the object that is meant. By default, the one that is there when the wait starts.
    pub uid: Option<String>,
}

impl From<Until> for WaitOptions {
    fn from(until: Until) -> Self {
        Self { until, ..Self::default() }
    }
}

/// What a wait knows so far.
struct Waiter<'a> {
    client: &'a Client,
    target: &'a ObjectRef,
    until: &'a Until,
    expected: ExpectedStatus,
    uid: Option<String>,
    /// A Job as it was applied, which may finish and be removed before we look.
    fleeting: Option<&'a Value>,
    watch: Option<Watch>,
    seen: Option<Value>,
    state: String,
}

impl Client {
    /// Gives the object in the state that was waited for; `None` for [`Until::Deleted`].
    ///
    /// It fails with [`Code::Timeout`], or at once with [`Code::WaitFailed`] if the state will not come.
    pub async fn wait(&self, target: &ObjectRef, options: &WaitOptions) -> Result<Option<Value>, Error> {
        self.wait_since(&SharedWait::new(self), target, options, None).await
    }

    /// Waits for the object of each manifest. They share the timeout.
    pub async fn wait_all(&self, loaded: &Loaded, options: &WaitOptions) -> Result<Report, Error> {
        options.until.check_syntax()?;
        self.version().await?;
        self.check_namespaces(loaded).await?;
        let shared = SharedWait::new(self);
        let rows = loaded
            .entries
            .iter()
            .map(|entry| self.wait_row(&shared, loaded, entry, options))
            .collect::<Vec<_>>();
        let rows: Vec<_> = stream::iter(rows).buffered(WAITS_AT_ONCE).collect().await;
        Ok(Report::new(rows.into_iter().flatten().collect(), super::report::notes(loaded)))
    }

    async fn wait_row(
        &self,
        shared: &SharedWait,
        loaded: &Loaded,
        entry: &Entry,
        options: &WaitOptions,
    ) -> Option<Row> {
        let Some(manifest) = entry.manifest() else { return Row::of_broken(entry) };
        let status = if options.until == Until::Deleted { Status::Deleted } else { Status::Ready };
        let row = match self.wait_for_manifest(shared, manifest, options).await {
            Ok(()) => Row::new(manifest.id(), status),
            // The CRD shows that the kind is spelt right, so its objects have gone with it.
            Err(error)
                if error.code() == Code::UnknownKind
                    && status == Status::Deleted
                    && defines(loaded, manifest) =>
            {
                Row::new(manifest.id(), status)
            }
            Err(error) => Row::failed(manifest.id(), manifest.place(error.into())),
        };
        self.finished(&row);
        Some(row)
    }

    async fn wait_for_manifest(
        &self,
        shared: &SharedWait,
        manifest: &Manifest,
        options: &WaitOptions,
    ) -> Result<(), Error> {
        self.wait_since(shared, &ObjectRef::of(manifest.object())?, options, None).await.map(drop)
    }

    /// `written` is the object as an apply has just left it.
    pub(super) async fn wait_since(
        &self,
        shared: &SharedWait,
        target: &ObjectRef,
        WaitOptions { until, timeout, uid }: &WaitOptions,
        written: Option<&Value>,
    ) -> Result<Option<Value>, Error> {
        until.check_syntax()?;
        target.require_name()?;
        let target = match until {
            Until::Deleted => match self.resolve_in_any_version(target).await {
                // Whoever has its uid has seen the object, so its kind has gone since.
                Err(error) if error.code() == Code::UnknownKind && uid.is_some() => return Ok(None),
                resolved => resolved?,
            },
            _ => self.resolve(target).await?.1,
        };
        let timeout = timeout.unwrap_or_else(|| until.default_timeout(&target.kind));
        let expected = match until {
            Until::Ready => shared.expected_status(self, &target).await?,
            _ => ExpectedStatus::Nothing,
        };
        let mut waiter = Waiter {
            client: self,
            target: &target,
            until,
            expected,
            uid: uid.clone(),
            fleeting: written.filter(|object| indirect::is_fleeting(object)),
            watch: None,
            seen: None,
            state: String::new(),
        };
        let first_look = waiter.look().await;
        let left = shared.start.saturating_add(timeout).saturating_sub(self.now());
        let (code, message) = match self.within(left, waiter.follow(first_look)).await {
            Some(Ok(true)) => {
                if let Some(crd) = waiter
                    .seen
                    .as_ref()
                    .filter(|_| *until == Until::Ready && Key::of(&target).is_definition())
                {
                    indirect::until_listed(self, crd).await;
                }
                return Ok(waiter.seen);
            }
            Some(Ok(false)) => (Code::WaitFailed, format!("{target} will not {}", until.aim())),
            Some(Err(error)) => return Err(error),
            None => (
                Code::Timeout,
                format!("{target} did not {} within {}", until.aim(), seconds::spell(timeout)),
            ),
        };
        let mut failure = Diagnostic::error(code, waiter.censor(format!("{message}: {}", waiter.state)));
        failure.help =
            clues::all(self, &target, waiter.seen.as_ref()).await.map(|clues| waiter.censor(clues));
        Err(failure.into())
    }
}

impl Waiter<'_> {
    /// Gives whether the state came. While the cluster is away, it keeps trying.
    async fn follow(&mut self, mut looked: Result<(), Error>) -> Result<bool, Error> {
        loop {
            let progress = match looked {
                Ok(()) => Ok(self.judge().await),
                Err(error) => Err(error),
            };
            match progress {
                Ok(Progress::Done) => return Ok(true),
                Ok(Progress::Hopeless(state)) => {
                    self.state = state;
                    return Ok(false);
                }
                Ok(Progress::Pending(state)) => self.note(state),
                Err(error) if is_passing(error.code()) => {
                    self.note(error.to_string());
                    self.client.sleep(PAUSE_AFTER_FAILURE).await;
                }
                Err(error) => return Err(error),
            }
            looked = self.look().await;
        }
    }

    async fn judge(&mut self) -> Progress {
        if *self.until == Until::Deleted {
            let uid = self.seen.as_ref().and_then(|object| object["metadata"]["uid"].as_str());
            if uid.is_some_and(|uid| self.uid.get_or_insert_with(|| uid.to_owned()) != uid) {
                self.seen = None;
            }
        }
        let (client, target) = (self.client, self.target);
        match (&self.seen, self.fleeting) {
            (None, Some(job)) => indirect::end_of_job(client, target, job).await,
            (Some(seen), _)
                if *self.until == Until::Ready && indirect::awaits_consumer(client, target, seen).await =>
            {
                Progress::Done
            }
            (seen, _) => self.until.judge(seen.as_ref(), &self.expected, client.now()),
        }
    }

    /// Reads the object at first, and from then on waits for its next change.
    async fn look(&mut self) -> Result<(), Error> {
        let client = self.client;
        if let Some(watch) = &mut self.watch {
            let Some(event) = client.within(QUIET, watch.next()).await else {
                if let Some(trouble) = clues::of_pods(client, self.seen.as_ref()).await {
                    self.tell(&format!("{}; {trouble}", self.state));
                }
                return Ok(());
            };
            self.seen = match event.inspect_err(|_| self.watch = None)? {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => Some(object),
                WatchEvent::Deleted(_) => None,
            };
            return Ok(());
        }
        let query = Query::from(self.target);
        match client.list(&query).await {
            Ok(mut list) => {
                // The server remembers what became of the Job after our write.
                if let Some(job) = self.fleeting.filter(|_| list.items.is_empty()) {
                    let resource_version = job.at("metadata.resourceVersion").text().to_owned();
                    list = List { items: vec![job.clone()], resource_version };
                }
                self.watch = Some(client.watch_after(&query, &list));
                self.seen = list.items.pop();
            }
            // The right to get an object does not bring the right to list, and its CRD may have gone.
            Err(error) if matches!(error.code(), Code::AccessDenied | Code::Unsupported | Code::NotFound) => {
                if !self.state.is_empty() {
                    client.sleep(PAUSE_AFTER_FAILURE).await;
                }
                self.seen = client.get(self.target).await?;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn note(&mut self, state: String) {
        if state != self.state {
            self.tell(&state);
            self.state = state;
        }
    }

    fn tell(&self, state: &str) {
        self.client.tell(|| Event::Waiting { id: self.target.into(), state: self.censor(state.to_owned()) });
    }

    /// A controller may copy a sensitive field into a message.
    fn censor(&self, text: String) -> String {
        self.client
            .redactor()
            .zip(self.seen.as_ref())
            .map(|(redactor, seen)| redactor.scrub(&text, &[seen]))
            .unwrap_or(text)
    }
}

/// Whether the CRD of a manifest is in the input.
fn defines(loaded: &Loaded, manifest: &Manifest) -> bool {
    let Key { group, kind, .. } = Key::of_object(manifest.object());
    let mut definitions =
        loaded.manifests().map(Manifest::object).filter(|it| Key::of_object(it).is_definition());
    definitions.any(|crd| defined_kind(crd) == (&*group, &*kind))
}

fn is_passing(code: Code) -> bool {
    matches!(code, Code::Unreachable | Code::ServerError | Code::TooManyRequests | Code::Timeout)
}
