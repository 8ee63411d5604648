//! Bounds what rules take: their cost, as the server counts it, and our own time and memory.

use super::value::{Failure, Val};

/// As `PerCallLimit` and `RuntimeCELCostBudget`.
const COST_PER_RULE: i64 = 1_000_000;
const COST_PER_OBJECT: i64 = 10_000_000;

/// Some work is cheap by the server's count, such as comparing nested lists. Past these, we cannot tell its verdict.
const STEPS_PER_RULE: i64 = 4_000_000;
const STEPS_PER_OBJECT: i64 = 40_000_000;
const BYTES_PER_STEP: usize = 10;

const TOO_COSTLY: Failure = Failure::Error(
    "it costs more than the server's limit of 1000000 for one rule, or 10000000 for all rules",
);
const MAYBE_TOO_COSTLY: Failure = Failure::Gap("it may cost more than the server's limit");
const TOO_LONG: Failure =
    Failure::Gap("it takes more than the limit of 4000000 steps for one rule, or 40000000 for all rules");

/// What is left for the rules of one object.
pub(crate) struct Budget {
    cost: Allowance,
    steps: Allowance,
    /// Whether the running rule has no value of type `dyn`.
    pub(super) knows_types: bool,
    /// Whether the running rule has gone on where the server may have stopped.
    pub(super) may_be_too_high: bool,
}

#[derive(Clone, Copy)]
struct Allowance {
    /// Negative once it is overdrawn.
    of_rule: i64,
    /// What the running rule began with.
    granted: i64,
    /// Less what the running rule may still take.
    of_object: i64,
}

impl Allowance {
    fn start_rule(&mut self, most: i64) {
        let left = self.of_object + self.of_rule.max(0);
        self.granted = left.min(most);
        self.of_rule = self.granted;
        self.of_object = left - self.of_rule;
    }

    /// Whether there was enough.
    fn take(&mut self, amount: u64) -> bool {
        self.of_rule = self.of_rule.saturating_sub_unsigned(amount);
        self.of_rule >= 0
    }
}

impl Default for Budget {
    fn default() -> Self {
        let whole = |of_object| Allowance { of_rule: 0, granted: 0, of_object };
        Self {
            cost: whole(COST_PER_OBJECT),
            steps: whole(STEPS_PER_OBJECT),
            knows_types: false,
            may_be_too_high: false,
        }
    }
}

impl Budget {
    pub(super) fn start_rule(&mut self) {
        self.may_be_too_high = false;
        self.cost.start_rule(COST_PER_RULE);
        self.steps.start_rule(STEPS_PER_RULE);
    }

    /// Takes back the cost of the last rule, but not its steps.
    pub(super) fn refund_rule(&mut self) {
        self.cost.of_rule = self.cost.granted;
    }

    /// Whether the last rule cost too much. The server then runs no more.
    pub(crate) fn is_overdrawn(&self) -> bool {
        self.cost.of_rule < 0 && !self.may_be_too_high
    }

    pub(super) fn is_spent(&self) -> bool {
        self.cost.of_rule < 0 || self.steps.of_rule < 0
    }

    /// Counts the server's cost.
    pub(super) fn charge(&mut self, cost: u64) -> Result<(), Failure> {
        if self.cost.take(cost) {
            Ok(())
        } else {
            Err(if self.may_be_too_high { MAYBE_TOO_COSTLY } else { TOO_COSTLY })
        }
    }

    /// Makes the next unit of cost free.
    pub(super) fn waive(&mut self) {
        self.cost.of_rule += i64::from(self.cost.of_rule >= 0);
    }

    /// Counts our own work.
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        if self.steps.take(steps as u64) { Ok(()) } else { Err(TOO_LONG) }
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
