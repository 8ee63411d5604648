//! Time that moves only when nothing else can.

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::lock;
use crate::cluster::{BoxFuture, Clock};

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
    let seconds = now.as_secs().min(253_402_300_799);
    // Years that start in March have their leap day last.
    let days = seconds / 86_400 + 719_468;
    let (era, day) = (days / 146_097, days % 146_097);
    let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
    let day = day - (365 * year + year / 4 - year / 100);
    let month = (5 * day + 2) / 153;
    let day = day - (153 * month + 2) / 5 + 1;
    let (year, month) = (era * 400 + year + u64::from(month >= 10), (month + 2) % 12 + 1);
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
}
