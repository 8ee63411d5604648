//! The findings of an open file: those of its text alone, corrected by what `validate` said of it when it was saved.

use std::collections::HashSet;

use gen_lsp_types::{self as lsp, DiagnosticSeverity};
use kmanifest::validate::{Report, Status};
use kmanifest::{Code, Diagnostic, Severity};

use super::text::{Encoding, Text, shared_ends};

/// Where the check of the whole scope and that of one saved text differ.
pub(super) struct Saved {
    text: Text,
    /// They need a build, or other files.
    added: Vec<Diagnostic>,
    /// A build or another file shows that they are none.
    refuted: Vec<Diagnostic>,
}

impl Saved {
    pub(super) fn new(text: String, mut alone: Vec<Diagnostic>, mut whole: Vec<Diagnostic>) -> Self {
        let [of_alone, of_whole] =
            [&alone, &whole].map(|all| all.iter().map(identity).collect::<HashSet<_>>());
        whole.retain(|finding| !of_alone.contains(&identity(finding)));
        // Of like notes, `validate` shows only the first in a repository.
        alone.retain(|finding| finding.severity != Severity::Note && !of_whole.contains(&identity(finding)));
        Self { text: Text::new(text, Encoding::default()), added: whole, refuted: alone }
    }

    /// Each difference follows its line, and ends when that line is changed.
    pub(super) fn correct(&self, findings: &mut Vec<Diagnostic>, text: &Text) {
        let lines = Lines::new(self.text.lines(), text.lines());
        let refuted: HashSet<_> =
            self.refuted.iter().filter_map(|it| lines.follow(it)).map(|it| identity(&it)).collect();
        findings.retain(|finding| !refuted.contains(&identity(finding)));
        let known: HashSet<_> = findings.iter().map(identity).collect();
        findings.extend(
            self.added.iter().filter_map(|it| lines.follow(it)).filter(|it| !known.contains(&identity(it))),
        );
    }
}

fn identity(finding: &Diagnostic) -> (Severity, Code, Option<usize>, Option<usize>) {
    (finding.severity, finding.code, finding.line, finding.column)
}

struct Lines<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    /// So many are the same at the start and at the end.
    head: usize,
    tail: usize,
}

impl<'a> Lines<'a> {
    fn new(old: Vec<&'a str>, new: Vec<&'a str>) -> Self {
        let (head, tail) = shared_ends(&old, &new);
        Self { old, new, head, tail }
    }

    fn follow(&self, finding: &Diagnostic) -> Option<Diagnostic> {
        let mut moved = finding.clone();
        if self.head < self.old.len().max(self.new.len()) {
            moved.fix = None;
        }
        if let Some(line) = finding.line {
            let now = self.now(line.checked_sub(1)?)? + 1;
            (moved.line, moved.end_line) =
                (Some(now), finding.end_line.map(|end| now + end.saturating_sub(line)));
        }
        Some(moved)
    }

    /// Between the shared ends, a line is known by its text, unless one like it has come or gone.
    fn now(&self, index: usize) -> Option<usize> {
        let text = self.old.get(index)?;
        if index < self.head {
            return Some(index);
        }
        if index >= self.old.len() - self.tail {
            return Some(index + self.new.len() - self.old.len());
        }
        let alike = |lines: &[&str]| {
            Vec::from_iter((self.head..lines.len() - self.tail).filter(|at| lines[*at] == *text))
        };
        let (old, new) = (alike(&self.old), alike(&self.new));
        (old.len() == new.len())
            .then(|| old.iter().zip(new).find(|(at, _)| **at == index))?
            .map(|(_, now)| now)
    }
}

/// The others are about a run of the command, or about a file that is not ours.
pub(super) fn is_shown(finding: &Diagnostic) -> bool {
    !matches!(finding.code, Code::NoObjects | Code::SkippedFile | Code::Waived)
}

pub(super) fn of_report(report: Report) -> Vec<Diagnostic> {
    let first_skipped =
        report.resources.iter().find(|row| row.status == Status::Skipped).and_then(|row| row.id.line);
    // One note stands for all objects that have no schema.
    let placed = |mut note: Diagnostic| {
        note.line = note.line.or(first_skipped.filter(|_| note.code == Code::UnknownKind));
        note.line.is_some().then_some(note)
    };
    let of_rows = report.resources.into_iter().flat_map(|row| row.diagnostics);
    of_rows.chain(report.notes.into_iter().filter_map(placed)).filter(is_shown).collect()
}

pub(super) fn to_protocol(finding: &Diagnostic, text: &Text) -> lsp::Diagnostic {
    let start = (finding.line.unwrap_or(1), finding.column.unwrap_or(1));
    let end = finding.end_line.zip(finding.end_column).unwrap_or((start.0, usize::MAX));
    let path = finding.path.as_ref().map(|path| format!("{path}: "));
    let build = finding.source.as_ref().filter(|it| !it.is_empty()).map(|build| format!(" (from {build})"));
    let help = finding.help.as_ref().map(|help| format!("\n{help}"));
    let message: String = [path, Some(finding.message.clone()), build, help].into_iter().flatten().collect();
    lsp::Diagnostic {
        range: text.range(start, end),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            _ => DiagnosticSeverity::Information,
        }),
        code: Some(lsp::Code::String(finding.code.as_str().to_owned())),
        code_description: None,
        source: Some("kmanifest".to_owned()),
        message: lsp::Message::String(message),
        tags: None,
        related_information: None,
        data: None,
    }
}
