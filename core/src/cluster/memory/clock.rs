//! Time that moves only when nothing else can.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::lock;
use crate::cluster::{BoxFuture, Clock};
use crate::gostd::time::Time;

/// The first moment of 2025.
const START: Duration = Duration::from_secs(1_735_689_600);
/// How often the earliest sleeper lets the other futures run in vain before it moves the time on.
const IDLE_POLLS: u32 = 32;

#[derive(Default)]
pub(super) struct SimulatedClock(Mutex<Timeline>);

#[derive(Default)]
struct Timeline {
    elapsed: Duration,
    /// By their end, then by their age.
    sleepers: BTreeMap<(Duration, u64), Waker>,
    sleeps: u64,
    idle_polls: u32,
    holds: usize,
}

/// The time stands still until this is dropped.
pub(super) struct Hold<'a>(&'a SimulatedClock);

impl SimulatedClock {
    pub(super) fn hold(&self) -> Hold<'_> {
        lock(&self.0).holds += 1;
        Hold(self)
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let mut timeline = lock(&self.0.0);
        timeline.holds -= 1;
        timeline.idle_polls = 0;
    }
}

impl Clock for SimulatedClock {
    fn now(&self) -> Duration {
        START.saturating_add(lock(&self.0).elapsed)
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        let mut timeline = lock(&self.0);
        timeline.sleeps += 1;
        timeline.idle_polls = 0;
        Box::pin(Sleep { clock: self, place: (timeline.elapsed.saturating_add(duration), timeline.sleeps) })
    }
}

struct Sleep<'a> {
    clock: &'a SimulatedClock,
    place: (Duration, u64),
}

impl Future for Sleep<'_> {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let (mut timeline, (end, _)) = (lock(&self.clock.0), self.place);
        timeline.sleepers.insert(self.place, context.waker().clone());
        let is_earliest = timeline.sleepers.keys().next() == Some(&self.place);
        timeline.idle_polls += u32::from(is_earliest && timeline.holds == 0);
        if end <= timeline.elapsed || (is_earliest && timeline.idle_polls > IDLE_POLLS) {
            timeline.elapsed = timeline.elapsed.max(end);
            drop(timeline);
            self.leave();
            return Poll::Ready(());
        }
        drop(timeline);
        if is_earliest {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl Sleep<'_> {
    /// Hands the watch over the time to the next sleeper.
    fn leave(&self) {
        let mut timeline = lock(&self.clock.0);
        let own = timeline.sleepers.remove(&self.place);
        let next = timeline.sleepers.values().next().filter(|_| own.is_some()).cloned();
        timeline.idle_polls = 0;
        drop(timeline);
        next.into_iter().for_each(Waker::wake);
    }
}

impl Drop for Sleep<'_> {
    fn drop(&mut self) {
        self.leave();
    }
}

/// RFC 3339, in whole seconds.
pub(in crate::cluster) fn timestamp(now: Duration) -> String {
    // The last second of the year 9999.
    Time { seconds: now.as_secs().min(253_402_300_799) as i64, ..Time::default() }.to_string()
}
