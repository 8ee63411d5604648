//! An open file.

use std::path::{Path, PathBuf};

use kmanifest::Diagnostic;

use super::findings;
use super::scope::Scope;
use super::survey::Survey;
use super::text::Text;

pub(super) struct Document {
    /// Its real path, unless it is only in the editor.
    pub(super) file: Option<PathBuf>,
    pub(super) scope: Scope,
    pub(super) text: Text,
    pub(super) version: i32,
    /// Whether the client's diagnostics are out of date.
    pub(super) is_due: bool,
}

impl Document {
    /// What it would have with this text.
    pub(super) fn findings(&self, text: &Text, survey: &Survey) -> Vec<Diagnostic> {
        let file = self.file.as_deref().unwrap_or(Path::new("untitled"));
        let mut found = findings::of_report(survey.drafts.check(file, text.as_str()));
        if let Some(saved) = survey.saved.get(file) {
            saved.correct(&mut found, text);
        }
        found
    }
}
