//! Prints outcomes as they come, and keeps only what a format needs at its end.

use std::collections::HashMap;
use std::path::Path;

use anstyle::AnsiColor;
use clap::ValueEnum;
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::validate::{Outcome, Report, ReportFormat, Summary, Verdict};
use serde_json::json;

use crate::console::{Console, counted};
use crate::rows::RowPrinter;
use crate::{finding, folders};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// Each finding with its source line
    Text,
    /// The whole report, for scripts
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// A comment for a pull request
    Markdown,
}

pub(super) struct Printer<'a> {
    format: Format,
    console: &'a mut Console,
    snippets: Snippets<'a>,
    summary: Summary,
    rows: usize,
    json: RowPrinter,
    kept: Vec<Outcome>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(format: Format, redactor: &'a Redactor, console: &'a mut Console) -> Self {
        let snippets = Snippets::new(redactor);
        Self {
            format,
            console,
            snippets,
            summary: Summary::default(),
            rows: 0,
            json: RowPrinter::default(),
            kept: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        self.summary.count(&outcome);
        outcome.diagnostics().iter().for_each(|found| self.console.account_for(found));
        let is_kept = match &outcome {
            Outcome::Verdict(row) => self.add_row(row),
            note => {
                self.console.report(note.diagnostics());
                true
            }
        };
        self.kept.extend(is_kept.then_some(outcome));
    }

    /// Gives whether the row is needed at the end.
    fn add_row(&mut self, row: &Verdict) -> bool {
        self.rows += 1;
        match self.format {
            Format::Text => {
                for found in &row.diagnostics {
                    self.console.say(finding::render(found, Some(&row.id), &mut self.snippets));
                }
            }
            Format::Json => self.json.add(row, self.console),
            Format::Sarif | Format::Github | Format::Markdown => return !row.diagnostics.is_empty(),
            Format::Junit => return true,
        }
        false
    }

    pub(super) fn finish(self) {
        let Self { format, console, summary, rows, json, kept, .. } = self;
        let (kept, ok) = (Report::from_iter(kept), summary.is_ok());
        match format {
            Format::Text => {
                let style = if ok { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
                let Summary { valid, invalid, skipped, .. } = summary;
                let objects = counted(rows, "object");
                console.say(format_args!(
                    "{style}{objects}: {valid} valid, {invalid} invalid, {skipped} skipped{style:#}"
                ));
            }
            Format::Json => json.finish(&json!({"notes": kept.notes, "summary": summary, "ok": ok}), console),
            Format::Sarif => console.print(for_ci(kept, summary).write(ReportFormat::Sarif)),
            Format::Junit => console.print(for_ci(kept, summary).write(ReportFormat::Junit)),
            Format::Github => console.print(for_ci(kept, summary).write(ReportFormat::Github)),
            Format::Markdown => console.print(for_ci(kept, summary).write(ReportFormat::Markdown)),
        }
    }
}

/// CI systems find a file by its path from the root of the repository, and follow no links.
fn for_ci(mut report: Report, summary: Summary) -> Report {
    (report.summary, report.ok) = (summary, summary.is_ok());
    let working = folders::real(Path::new("."));
    let root = working.ancestors().find(|folder| folders::is_repository(folder)).unwrap_or(&working);
    let mut names = HashMap::new();
    let mut rename = |file: &mut Option<String>| {
        let Some(name) = file else { return };
        let from_root = names.entry(name.clone()).or_insert_with(|| {
            let real = Some(Path::new(name)).filter(|path| path.exists()).map(folders::real)?;
            Some(folders::with_slashes(&folders::or_dot(real.strip_prefix(root).ok()?.to_owned())))
        });
        from_root.iter().for_each(|from_root| name.clone_from(from_root));
    };
    for row in &mut report.resources {
        rename(&mut row.id.file);
        row.diagnostics.iter_mut().for_each(|found| rename(&mut found.file));
    }
    report.notes.iter_mut().for_each(|note| rename(&mut note.file));
    report
}
