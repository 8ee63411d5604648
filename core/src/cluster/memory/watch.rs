//! Streams the changes of objects.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::stream;
use serde_json::{Value, json};

use super::call::{Call, in_version};
use super::form::Form;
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
    form: Form,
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
        // Informers ask for the present objects and a bookmark after them, in place of a list.
        let is_list = call.is_on("sendInitialEvents");
        let start = call.number::<u64>("resourceVersion")?.filter(|version| *version > 0 && !is_list);
        let starts_empty = start.is_some() || (call.query.contains_key("sendInitialEvents") && !is_list);
        let seconds = call.number("timeoutSeconds")?.filter(|it| *it > 0).unwrap_or(DEFAULT_SECONDS);
        let mut watch = Self {
            id: store.next_serial(),
            scope: call.key.clone(),
            api_version: call.resource.api_version.clone(),
            kind: call.resource.kind.clone(),
            selector: Selectors::of(store, call)?,
            form: Form::of(store, call),
            seen: start.unwrap_or(store.version),
            end: store.now.saturating_add(Duration::from_secs(seconds)),
            wants_bookmark: call.is_on("allowWatchBookmarks"),
            is_over: false,
            unsent: Vec::new(),
        };
        for (_, object) in store.within(call.key.clone()).take_while(|_| !starts_empty) {
            if watch.selector.matches(object) {
                watch.push(
                    "ADDED",
                    &watch.form.object(in_version(object, &call.resource.api_version), store.now),
                );
            }
        }
        if is_list {
            watch.push_bookmark(json!({"k8s.io/initial-events-end": "true"}), store.now);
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
            Ok(changes) => changes.for_each(|change| self.take(change, store.now)),
            Err(refusal) => {
                self.push("ERROR", &refusal.body());
                self.is_over = true;
            }
        }
        self.seen = self.seen.max(store.version);
        self.is_over |= store.schemas.resource(&self.api_version, &self.kind).is_none();
    }

    fn take(&mut self, change: &Change, now: Duration) {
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
        self.push(name, &self.form.object(object, now));
    }

    fn finish(&mut self, now: Duration) {
        self.is_over = true;
        if self.wants_bookmark {
            self.push_bookmark(Value::Null, now);
        }
    }

    fn push_bookmark(&mut self, annotations: Value, now: Duration) {
        let metadata = json!({"resourceVersion": self.seen.to_string()});
        let mut mark = json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata});
        mark.set("metadata.annotations", annotations);
        self.push("BOOKMARK", &self.form.object(mark, now));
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
                watch.finish(cluster.now());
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
