//! Tells a caller how far a long reading has come.

use std::fmt;
use std::sync::Arc;

/// What is being done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Kustomize or Helm is running. A repository may take several rounds.
    Building {
        /// How many builds of this round have ended.
        done: usize,
        /// How many it has.
        of: usize,
    },
    /// The round has ended.
    Built,
    /// So many entries have been validated.
    Checked(usize),
}

/// Who is told, from any thread. By default that is nobody.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<dyn Fn(Step) + Send + Sync>>);

impl Progress {
    /// Calls `observer` with each step.
    pub fn new(observer: impl Fn(Step) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(observer)))
    }

    pub(crate) fn tell(&self, step: Step) {
        self.0.iter().for_each(|observer| observer(step));
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

/// Who watches makes no difference to what is read.
impl PartialEq for Progress {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Progress {}
