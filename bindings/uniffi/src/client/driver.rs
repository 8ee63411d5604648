//! The loop that polls a job, meets its needs and sleeps.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::task::{Wake, Waker};
use std::time::{Duration, Instant, SystemTime};

use kmanifest::api::Failure;
use kmanifest::api::jobs::{Job, JobState, LogRecord, Need, NeedKind};
use serde_json::{Value, json};

use super::ClientLogger;
use super::requests::{OpenRequest, Reply};
use super::transport::Transport;
use crate::call::{decode, internal};

/// Ends a driver's sleep from any thread.
pub(super) struct Signal {
    /// `None` only wakes.
    events: Sender<Option<Reply>>,
    is_cancelled: AtomicBool,
}

impl Signal {
    pub(super) fn reply(&self, reply: Reply) {
        self.send(Some(reply));
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        self.send(None);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::SeqCst)
    }

    fn send(&self, event: Option<Reply>) {
        // It fails only if the job is over.
        let _ = self.events.send(event);
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.send(None);
    }
}

pub(super) enum Progress {
    Item(Value),
    Done(Value),
    Cancelled,
}

/// Dropping it cancels the job and ends its requests.
pub(super) struct Driver {
    job: Job,
    transport: Option<Arc<dyn Transport>>,
    logger: Option<Arc<dyn ClientLogger>>,
    open: HashMap<u32, OpenRequest>,
    pub(super) signal: Arc<Signal>,
    events: Receiver<Option<Reply>>,
    /// The time since 1970 at an instant. The wall clock itself may go back.
    start: (Duration, Instant),
}

impl Driver {
    pub(super) fn new(
        job: Job,
        transport: Option<Arc<dyn Transport>>,
        logger: Option<Arc<dyn ClientLogger>>,
    ) -> Self {
        let (sender, events) = mpsc::channel();
        let signal = Arc::new(Signal { events: sender, is_cancelled: AtomicBool::new(false) });
        let start = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), Instant::now());
        Self { job, transport, logger, open: HashMap::new(), signal, events, start }
    }

    pub(super) fn finish(mut self) -> Result<Value, Failure> {
        match self.advance()? {
            Progress::Done(answer) => Ok(answer),
            Progress::Item(_) | Progress::Cancelled => Err(internal("the job gave no answer")),
        }
    }

    /// Works up to the next item, or to the end.
    pub(super) fn advance(&mut self) -> Result<Progress, Failure> {
        let (waker, mut sleep) = (Waker::from(Arc::clone(&self.signal)), Duration::ZERO);
        loop {
            let replies = self.replies_within(sleep);
            if self.signal.is_cancelled() {
                return Ok(Progress::Cancelled);
            }
            let now = (self.start.0 + self.start.1.elapsed()).as_secs_f64();
            let step = self.job.poll(json!({"now": now, "replies": replies}), &waker)?;
            step.needs.into_iter().try_for_each(|need| self.meet(need))?;
            step.logs.into_iter().for_each(|record| self.log(record));
            sleep = match step.state {
                JobState::Item => return Ok(Progress::Item(step.answer)),
                JobState::Done => return Ok(Progress::Done(step.answer)),
                JobState::Failed => return Err(step.failure.unwrap_or_else(|| internal("the job failed"))),
                JobState::Waiting => step
                    .sleep_seconds
                    .and_then(|it| Duration::try_from_secs_f64(it).ok())
                    .unwrap_or(Duration::MAX),
            };
        }
    }

    fn replies_within(&mut self, sleep: Duration) -> Vec<Reply> {
        let events = self.events.recv_timeout(sleep).into_iter().chain(self.events.try_iter());
        let replies: Vec<_> = events.flatten().collect();
        for last in replies.iter().filter(|reply| !reply.more) {
            self.open.remove(&last.id);
        }
        replies
    }

    fn meet(&mut self, need: Need) -> Result<(), Failure> {
        match need.kind {
            NeedKind::Send => {
                let transport = self.transport.clone().ok_or_else(|| internal("there is no transport"))?;
                self.open.insert(need.id, OpenRequest::send(need, transport, Arc::clone(&self.signal))?);
            }
            NeedKind::Read => self.open.get(&need.id).into_iter().for_each(OpenRequest::read),
            NeedKind::Close => drop(self.open.remove(&need.id)),
            // Only the job `render` has this need, and the client does not offer it.
            NeedKind::Call => {}
        }
        Ok(())
    }

    fn log(&self, LogRecord { level, message }: LogRecord) {
        if let (Some(logger), Ok(level)) = (&self.logger, decode(level)) {
            // A broken logger must not end an apply half-way.
            let _ = logger.log(level, message);
        }
    }
}
