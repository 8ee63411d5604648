//! Waits for whichever objects a selector matches.

use std::collections::BTreeMap;

use serde_json::Value;

use super::until::Progress;
use super::{Selected, Until, WaitOptions, indirect};
use crate::cluster::order::Key;
use crate::cluster::{Client, Event, ObjectRef, Query, Report, Row, Status};
use crate::diagnostic::{Code, Error};
use crate::manifest::ObjectId;
use crate::readiness::ExpectedStatus;

impl Client {
    /// Waits until `query` selects `at_least` so many objects and all that it selects are in the state, and gives them.
    /// For [`Until::Deleted`], it waits until the query selects none.
    ///
    /// Objects may come and go meanwhile. It fails as [`Client::wait`] does.
    pub async fn wait_matching(
        &self,
        query: &Query,
        at_least: usize,
        options: &WaitOptions,
    ) -> Result<Vec<Value>, Error> {
        self.follow_matching(query, at_least, options, &mut BTreeMap::new()).await
    }

    /// A wait for deletion leaves in `awaited` each object that it has seen.
    async fn follow_matching(
        &self,
        query: &Query,
        at_least: usize,
        WaitOptions { until, timeout, uid }: &WaitOptions,
        awaited: &mut BTreeMap<Key, ObjectId>,
    ) -> Result<Vec<Value>, Error> {
        until.check_syntax()?;
        if uid.is_some() {
            return Err(Error::new(Code::InvalidArgument, "a wait on a selector takes no uid"));
        }
        let is_deletion = *until == Until::Deleted;
        let kind = self.resource(&query.api_version, &query.kind).await?.kind;
        let timeout = timeout.unwrap_or_else(|| until.default_timeout(&kind));
        let expected = match until {
            Until::Ready => {
                self.expected_status(&ObjectRef::new(&query.api_version, &query.kind, "")).await?
            }
            _ => ExpectedStatus::Nothing,
        };
        let mut selected = Selected::new(self, query.clone(), None, timeout);
        let (mut state, mut culprit) = (String::new(), None);
        loop {
            match selected.advance().await {
                Ok(true) => {}
                Ok(false) => return Err(selected.timed_out(&until.aim(), &state, culprit.as_ref()).await),
                // The objects have gone with their CRD.
                Err(error) if is_deletion && error.code() == Code::NotFound => return Ok(Vec::new()),
                Err(error) => return Err(error),
            }
            let objects = Vec::from_iter(selected.objects());
            if is_deletion {
                awaited.extend(objects.iter().map(|it| (Key::of_object(it), ObjectId::of(it))));
            }
            let (count, laggard) = (objects.len(), self.laggard(objects, until, &expected).await);
            let (id, news) = match &laggard {
                Some((object, Progress::Hopeless(why))) => {
                    let words = format!("will not {}: {}: {why}", until.aim(), ObjectId::of(object));
                    return Err(selected.failure(Code::WaitFailed, &words, Some(object)).await);
                }
                Some((object, Progress::Pending(why))) => (ObjectId::of(object), why.clone()),
                _ if is_deletion || count >= at_least => break,
                _ => {
                    let id = ObjectId { kind: Some(kind.clone()), ..ObjectId::default() };
                    (id, format!("found {count}, and expected at least {at_least}"))
                }
            };
            culprit = laggard.map(|(object, _)| object);
            let latest = if culprit.is_some() { format!("{id}: {news}") } else { news.clone() };
            if latest != state {
                self.tell(|| Event::Waiting { id, state: selected.censor(news) });
                state = latest;
            }
        }
        let objects: Vec<_> = selected.objects().cloned().collect();
        for object in &objects {
            if *until == Until::Ready && Key::of_object(object).is_definition() {
                indirect::until_listed(self, object).await;
            }
        }
        Ok(objects)
    }

    /// As [`Client::wait_matching`], with a row for each object, or one for the kind if the wait fails.
    #[doc(hidden)]
    pub async fn report_matching(
        &self,
        query: &Query,
        at_least: usize,
        options: &WaitOptions,
    ) -> Result<Report, Error> {
        let id = ObjectId::from(&ObjectRef::new(&query.api_version, &query.kind, ""));
        let mut awaited = BTreeMap::new();
        let rows = match self.follow_matching(query, at_least, options, &mut awaited).await {
            Ok(_) if options.until == Until::Deleted => {
                awaited.into_values().map(|id| Row::new(id, Status::Deleted)).collect()
            }
            Ok(objects) => objects.iter().map(|it| Row::new(ObjectId::of(it), Status::Ready)).collect(),
            Err(error) if matches!(error.code(), Code::Timeout | Code::WaitFailed) => {
                vec![Row::failed(id, error)]
            }
            Err(error) => return Err(error),
        };
        rows.iter().for_each(|row| self.finished(row));
        Ok(Report::new(rows, Vec::new()))
    }

    /// An object that will never be in the state, or else the first that is not yet.
    async fn laggard(
        &self,
        objects: Vec<&Value>,
        until: &Until,
        expected: &ExpectedStatus,
    ) -> Option<(Value, Progress)> {
        let mut pending = Vec::new();
        for object in objects {
            match until.judge(Some(object), expected, self.now()) {
                Progress::Done => {}
                hopeless @ Progress::Hopeless(_) => return Some((object.clone(), hopeless)),
                progress => pending.push((object, progress)),
            }
        }
        for (object, progress) in pending {
            let target = ObjectRef::of(object).unwrap_or_default();
            if *until != Until::Ready || !indirect::awaits_consumer(self, &target, object).await {
                return Some((object.clone(), progress));
            }
        }
        None
    }
}
