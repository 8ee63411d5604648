//! Says once which kinds were not checked.

use super::Verdict;
use crate::diagnostic::Diagnostic;
use crate::schema::LackingSchemas;

#[derive(Default)]
pub(super) struct Unchecked(LackingSchemas);

impl Unchecked {
    pub(super) fn take_from(&mut self, Verdict { id, diagnostics, .. }: &mut Verdict) {
        self.0.take_from(diagnostics, id.api_version.as_deref(), id.kind.as_deref());
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        self.0.not_checked().into_iter().collect()
    }
}
