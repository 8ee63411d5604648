//! Tells whoever ends a render for lack of time which step it was in.

use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Code, Error};

/// Clones share the step.
#[derive(Clone, Default)]
pub struct RunningStep(Arc<Mutex<Option<String>>>);

impl RunningStep {
    pub(super) fn set(&self, step: Option<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = step;
    }

    /// The error of a render that was ended after `limit`.
    pub fn timeout_error(&self, limit: &str) -> Error {
        let step = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let awaited = step.unwrap_or_else(|| "the cluster".to_owned());
        Error::new(
            Code::Timeout,
            format!("the render took longer than the limit of {limit}, and was waiting for {awaited}"),
        )
    }
}
