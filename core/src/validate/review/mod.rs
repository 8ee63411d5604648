//! What a team makes of findings: severities, waivers and a baseline.

use super::{Outcome, ValidateOptions};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub(super) struct Rules {}

impl Rules {
    pub(super) fn new(_options: &ValidateOptions) -> Self {
        Self {}
    }
}

pub(super) struct Review<'a> {
    _rules: &'a Rules,
}

impl<'a> Review<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { _rules: rules }
    }

    /// `None` for a note that is left out.
    pub(super) fn apply(&mut self, outcome: Outcome) -> Option<Outcome> {
        Some(outcome)
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
