//! Bounds the time and memory that rules take.

use super::value::{Failure, Val};

/// The server's limits on cost, which our steps follow roughly. Near them, we cannot tell its verdict.
const STEPS_PER_RULE: usize = 1_000_000;
const STEPS_PER_OBJECT: usize = 10_000_000;
const BYTES_PER_STEP: usize = 10;

pub(super) const TOO_COSTLY: Failure =
    Failure::Gap("it takes more than the limit of 1000000 steps, or of ten times that for all rules");

/// What is left for the rules of one object.
pub(crate) struct Budget {
    of_rule: usize,
    /// Less what the running rule may still take.
    of_object: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { of_rule: 0, of_object: STEPS_PER_OBJECT }
    }
}

impl Budget {
    pub(super) fn start_rule(&mut self) {
        let left = self.of_object + self.of_rule;
        self.of_rule = left.min(STEPS_PER_RULE);
        self.of_object = left - self.of_rule;
    }

    pub(super) fn is_spent(&self) -> bool {
        self.of_rule == 0
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        self.of_rule = self.of_rule.saturating_sub(steps);
        if self.is_spent() { Err(TOO_COSTLY) } else { Ok(()) }
    }

    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Result<(), Failure> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// For going through a text or a list once.
    pub(super) fn spend_on(&mut self, value: &Val) -> Result<(), Failure> {
        match value {
            Val::Text(text) => self.spend_bytes(text.len()),
            Val::Bytes(bytes) => self.spend_bytes(bytes.len()),
            Val::Url(url) => self.spend_bytes(url.len()),
            Val::Version(version) => self.spend_bytes(version.len()),
            _ => self.spend(value.len().unwrap_or(0)),
        }
    }
}
