//! Streams the changes of objects.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::stream;
use serde_json::{Value, json};

use super::call::{Call, in_version};
use super::refusal::Outcome;
use super::selector::Selectors;
use super::store::{Change, Key, Store};
use super::{MemoryCluster, lock};
use crate::cluster::{Body, Clock};
use crate::object::Edit;

const DEFAULT_SECONDS: u64 = 1800;

pub(super) struct Watch {
    id: u64,
    scope: Key,
    api_version: String,
    kind: String,
    selector: Selectors,
    /// The version up to which changes have been looked at.
    seen: u64,
    end: Duration,
    wants_bookmark: bool,
    is_over: bool,
    /// Lines that have not been sent.
    unsent: Vec<u8>,
}

/// A watch whose body someone holds.
struct Open(Watch, MemoryCluster);

impl Watch {
    pub(super) fn open(store: &mut Store, call: &Call) -> Outcome<Self> {
        let start = call.number::<u64>("resourceVersion")?.filter(|version| *version > 0);
        let seconds = call.number("timeoutSeconds")?.filter(|it| *it > 0).unwrap_or(DEFAULT_SECONDS);
        let mut watch = Self {
            id: store.next_serial(),
            scope: call.key.clone(),
            api_version: call.resource.api_version.clone(),
            kind: call.resource.kind.clone(),
            selector: Selectors::of(store, call)?,
            seen: start.unwrap_or(store.version),
            end: store.now.saturating_add(Duration::from_secs(seconds)),
            wants_bookmark: call.is_on("allowWatchBookmarks"),
            is_over: false,
            unsent: Vec::new(),
        };
        for (_, object) in store.within(call.key.clone()).take_while(|_| start.is_none()) {
            if watch.selector.matches(object) {
                watch.push("ADDED", &in_version(object, &call.resource.api_version));
            }
        }
        Ok(watch)
    }

    pub(super) fn into_body(self, cluster: MemoryCluster) -> Body {
        Body::streaming(stream::unfold(Open(self, cluster), |mut open| async move {
            let lines = open.next().await;
            (!lines.is_empty()).then_some((Ok(lines), open))
        }))
    }

    fn catch_up(&mut self, store: &Store) {
        match store.changes_after(self.seen) {
            Ok(changes) => changes.for_each(|change| self.take(change)),
            Err(refusal) => {
                self.push("ERROR", &refusal.body());
                self.is_over = true;
            }
        }
        self.seen = self.seen.max(store.version);
        self.is_over |= store.schemas.resource(&self.api_version, &self.kind).is_none();
    }

    fn take(&mut self, change: &Change) {
        let is_shown = |object: &&Value| self.scope.covers(&change.key) && self.selector.matches(object);
        let (before, after) =
            (change.before.as_deref().filter(is_shown), change.after.as_deref().filter(is_shown));
        let (name, object) = match (before, after) {
            (None, Some(after)) => ("ADDED", after),
            (Some(_), Some(after)) => ("MODIFIED", after),
            (Some(before), None) => ("DELETED", before),
            (None, None) => return,
        };
        let mut object = in_version(object, &self.api_version);
        object.set("metadata.resourceVersion", change.version.to_string());
        self.push(name, &object);
    }

    fn finish(&mut self) {
        self.is_over = true;
        if self.wants_bookmark {
            let metadata = json!({"resourceVersion": self.seen.to_string()});
            self.push(
                "BOOKMARK",
                &json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata}),
            );
        }
    }

    fn push(&mut self, name: &str, object: &Value) {
        self.unsent.extend(format!("{{\"type\":\"{name}\",\"object\":{object}}}\n").into_bytes());
    }
}

impl Open {
    /// Empty at the end.
    async fn next(&mut self) -> Vec<u8> {
        let Self(watch, cluster) = self;
        if !watch.is_over {
            let timeout = cluster.sleep(watch.end.saturating_sub(cluster.now()));
            let news = |context: &mut Context| {
                let mut store = lock(&cluster.store);
                watch.catch_up(&store);
                if watch.is_over || !watch.unsent.is_empty() {
                    return Poll::Ready(());
                }
                store.watchers.insert(watch.id, context.waker().clone());
                Poll::Pending
            };
            let is_late = matches!(select(pin!(poll_fn(news)), timeout).await, Either::Right(_));
            if is_late {
                watch.finish();
            }
        }
        std::mem::take(&mut watch.unsent)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        // A waker may own another watch, so it must outlive the lock.
        let _waker = lock(&self.1.store).watchers.remove(&self.0.id);
    }
}
