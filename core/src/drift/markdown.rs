//! A diff as a comment for a pull request.

use super::report::{DiffReport, DiffStatus, ResourceDiff};
use crate::diagnostic::Diagnostic;
use crate::manifest::ObjectId;
use crate::redact::markdown::{Section, comment, counted, place, span};

/// In the order in which a reviewer needs them, which is also what stays if the room is short.
const SHOWN: [(DiffStatus, &str, &str); 5] = [
    (DiffStatus::Failed, "failed", "failed object"),
    (DiffStatus::Removed, "removed", "removed object"),
    (DiffStatus::Changed, "changed", "changed object"),
    (DiffStatus::Missing, "new", "new object"),
    (DiffStatus::Kept, "kept", "kept object"),
];

impl DiffReport {
    /// A comment for a pull request. It fits GitHub's limit of 65,536 characters, and says what it leaves out.
    pub fn markdown(&self) -> String {
        let of_rows =
            self.resources.iter().flat_map(|row| row.diagnostics.iter().map(|found| (found, Some(&row.id))));
        let (errors, remarks): (Vec<_>, Vec<_>) = self
            .notes
            .iter()
            .map(|note| (note, None))
            .chain(of_rows)
            .partition(|(found, _)| found.is_error());
        let finding = |(found, id): (&Diagnostic, Option<&ObjectId>)| Section::of_finding(found, id);
        let doubt = if errors.is_empty() { "" } else { " (incomplete, because of errors)" };
        let (mut sections, mut tally) = (Vec::from_iter(errors.into_iter().map(finding)), String::new());
        for (status, word, noun) in SHOWN {
            let is_preview = || !self.resources.iter().any(|row| row.is_between_manifests);
            let word = if status == DiffStatus::Removed && is_preview() { "to prune" } else { word };
            let before = sections.len();
            let rows = self.resources.iter().filter(|row| row.status == status);
            sections.extend(rows.map(|row| section(row, word, noun)));
            if sections.len() > before {
                tally += &format!("{} {word}, ", sections.len() - before);
            }
        }
        sections.extend(remarks.into_iter().map(finding));
        let (objects, unchanged) = (counted(self.resources.len(), "object"), self.summary.unchanged);
        comment(&format!("kmanifest diff of {objects}: {tally}{unchanged} unchanged{doubt}"), &sections)
    }
}

fn section(row: &ResourceDiff, word: &str, noun: &'static str) -> Section {
    // The first two lines name the object, as the title does.
    let block = row.unified().splitn(3, '\n').nth(2).unwrap_or_default().to_owned();
    let (object, place) = (span(&row.id.to_string()), place(row.id.file.as_deref(), row.id.line));
    let build = row.id.build.as_ref().map(|build| format!(" of {}", span(build))).unwrap_or_default();
    Section { noun, title: format!("**{word}** {object}{build}{place}"), language: "diff", block }
}
