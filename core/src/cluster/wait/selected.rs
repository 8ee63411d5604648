//! The objects that a query selects, kept up to date until a deadline.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use super::{PAUSE_AFTER_FAILURE, clues, is_passing};
use crate::cluster::{Client, ObjectRef, Query, Watch, WatchEvent, seconds};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::object::Read;

pub(crate) struct Selected<'a> {
    client: &'a Client,
    query: Query,
    /// The one object that the query is for, which can be read without the right to list.
    named: Option<ObjectRef>,
    start: Duration,
    timeout: Duration,
    watch: Option<Watch>,
    has_looked: bool,
    /// Why the last look failed.
    outage: Option<Error>,
    /// By namespace and name.
    objects: BTreeMap<(String, String), Value>,
}

impl<'a> Selected<'a> {
    pub(crate) fn new(client: &'a Client, query: Query, named: Option<ObjectRef>, timeout: Duration) -> Self {
        let (start, objects) = (client.now(), BTreeMap::new());
        Self { client, query, named, start, timeout, watch: None, has_looked: false, outage: None, objects }
    }

    pub(crate) fn objects(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.objects.values()
    }

    /// Reads the objects at first, and from then on waits for a change. Gives `false` once the time is up.
    pub(crate) async fn advance(&mut self) -> Result<bool, Error> {
        let client = self.client;
        loop {
            let left = self.start.saturating_add(self.timeout).saturating_sub(client.now());
            let looked = match std::mem::replace(&mut self.has_looked, true) {
                false => Some(self.read().await),
                true if left.is_zero() => None,
                true => client.within(left, self.follow()).await,
            };
            match looked {
                None => return Ok(false),
                Some(Ok(())) => {
                    self.outage = None;
                    return Ok(true);
                }
                Some(Err(error)) if is_passing(error.code()) => self.outage = Some(error),
                Some(Err(error)) => return Err(error),
            }
        }
    }

    async fn follow(&mut self) -> Result<(), Error> {
        let Some(watch) = &mut self.watch else {
            self.client.sleep(PAUSE_AFTER_FAILURE).await;
            return self.read().await;
        };
        let first = watch.next().await;
        // A new list comes as many events, and only all of them together show a state that the cluster was in.
        let rest = watch.take_received();
        for event in std::iter::once(first.inspect_err(|_| self.watch = None)?).chain(rest) {
            let key = key(event.object());
            match event {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => self.objects.insert(key, object),
                WatchEvent::Deleted(_) => self.objects.remove(&key),
            };
        }
        Ok(())
    }

    async fn read(&mut self) -> Result<(), Error> {
        let objects = match (self.client.list(&self.query).await, &self.named) {
            (Ok(list), _) => {
                self.watch = Some(self.client.watch_after(&self.query, &list));
                list.items
            }
            (Err(error), Some(target)) if matches!(error.code(), Code::AccessDenied | Code::Unsupported) => {
                Vec::from_iter(self.client.get(target).await?)
            }
            (Err(error), _) => return Err(error),
        };
        self.objects = objects.into_iter().map(|object| (key(&object), object)).collect();
        Ok(())
    }

    /// The error of a wait whose time is up. `culprit` is the object that held it up.
    pub(crate) async fn timed_out(self, aim: &str, state: &str, culprit: Option<&Value>) -> Error {
        let state = self.outage.as_ref().map_or_else(|| state.to_owned(), Error::to_string);
        let message = format!("did not {aim} within {}: {state}", seconds::spell(self.timeout));
        self.failure(Code::Timeout, &message, culprit).await
    }

    pub(super) async fn failure(self, code: Code, words: &str, culprit: Option<&Value>) -> Error {
        let mut failure = Diagnostic::error(code, self.censor(format!("{} {words}", self.subject())));
        if let Some(target) = culprit.and_then(|object| ObjectRef::of(object).ok()) {
            failure.help = clues::all(self.client, &target, culprit).await.map(|clues| self.censor(clues));
        }
        failure.into()
    }

    fn subject(&self) -> String {
        let Query { kind, label_selector, field_selector, .. } = &self.query;
        let terms: Vec<_> = label_selector.iter().chain(field_selector).map(|it| quote(it)).collect();
        match &self.named {
            Some(target) => target.to_string(),
            None if terms.is_empty() => format!("the {kind} objects"),
            None => format!("the {kind} objects with {}", terms.join(" and ")),
        }
    }

    /// A controller may copy a sensitive field into a message.
    pub(super) fn censor(&self, text: String) -> String {
        self.client.redactor().map(|it| it.scrub(&text, &Vec::from_iter(self.objects()))).unwrap_or(text)
    }
}

fn key(object: &Value) -> (String, String) {
    (object.namespace().to_owned(), object.name().to_owned())
}
