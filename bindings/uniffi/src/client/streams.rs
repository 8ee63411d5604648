//! Watches and followed logs.

use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;

use super::driver::{Driver, Progress, Signal};
use crate::call::{decode, guarded};
use crate::error::KmanifestError;
use crate::generated::answers::WatchEvent;

/// A job that gives one item after another.
pub(crate) struct Stream {
    /// `None` once it is over.
    driver: Mutex<Option<Driver>>,
    signal: Arc<Signal>,
}

impl Stream {
    pub(super) fn new(driver: Driver) -> Self {
        Self { signal: Arc::clone(&driver.signal), driver: Mutex::new(Some(driver)) }
    }

    fn next<A: DeserializeOwned + Send>(&self) -> Result<Option<A>, KmanifestError> {
        let item = guarded(|| {
            let mut slot = self.driver.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(mut driver) = slot.take() else { return Ok(None) };
            let Progress::Item(item) = driver.advance()? else { return Ok(None) };
            *slot = Some(driver);
            decode(item).map(Some)
        });
        self.end_if_cancelled();
        item
    }

    fn cancel(&self) {
        self.signal.cancel();
        self.end_if_cancelled();
    }

    /// Never waits, as a logger may cancel from within `next`. Whoever holds the lock comes here afterwards.
    fn end_if_cancelled(&self) {
        if self.signal.is_cancelled()
            && let Ok(mut slot) = self.driver.try_lock()
        {
            *slot = None;
        }
    }
}

macro_rules! streams {
    ($(#[doc = $doc:literal] $name:ident: $item:ident,)*) => {$(
        #[doc = $doc]
        #[derive(uniffi::Object)]
        pub(crate) struct $name(pub(crate) Stream);

        #[uniffi::export]
        impl $name {
            /// Blocks until there is an item. It gives null after the end, a failure or `cancel`.
            fn next(&self) -> Result<Option<$item>, KmanifestError> {
                self.0.next()
            }

            /// Ends it from any thread, also while `next` blocks.
            fn cancel(&self) {
                self.0.cancel();
            }
        }
    )*};
}

streams! {
    /// The changes of objects. It starts with the first `next`.
    Watch: WatchEvent,
    /// The lines of a Pod's log. It starts with the first `next`.
    LogLines: String,
}
