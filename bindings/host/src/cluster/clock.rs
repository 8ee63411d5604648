//! Real time.

use std::time::{Duration, SystemTime};

use kmanifest::cluster::{BoxFuture, Clock};

/// The system's time. It sleeps on tokio's timer, and so inside a runtime only.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        Box::pin(async move { tokio::time::sleep(duration).await })
    }
}
