//! Reports in the formats that CI systems read.

mod github;
mod junit;
mod markdown;
mod sarif;

use serde::{Deserialize, Serialize};

use super::Report;
use crate::diagnostic::{Diagnostic, Severity};
use crate::manifest::ObjectId;

/// A form of a [`Report`] for other programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum ReportFormat {
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// JUnit XML, with one test for each object.
    Junit,
    /// The workflow commands from which GitHub Actions makes annotations.
    Github,
    /// A comment for a pull request, within GitHub's size limit.
    Markdown,
}

impl Report {
    /// The whole report as text.
    pub fn write(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Sarif => sarif::write(self),
            ReportFormat::Junit => junit::write(self),
            ReportFormat::Github => github::write(self),
            ReportFormat::Markdown => markdown::write(self),
        }
    }
}

/// Every finding, with the object that it is about.
fn findings(report: &Report) -> impl Iterator<Item = (&Diagnostic, Option<&ObjectId>)> {
    let of_rows = report.resources.iter().flat_map(|row| {
        let id = Some(&row.id).filter(|id| id.kind.is_some());
        row.diagnostics.iter().map(move |finding| (finding, id))
    });
    of_rows.chain(report.notes.iter().map(|note| (note, None)))
}

/// A finding in full, but for its file and position.
fn text(finding: &Diagnostic, object: Option<&ObjectId>) -> String {
    let place = [object.map(ToString::to_string), finding.path.as_ref().map(ToString::to_string)];
    let parts: Vec<_> = place.into_iter().flatten().chain([finding.message.clone()]).collect();
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}"));
    let source = finding.source.as_ref().map(|source| format!("\nsource: {source}"));
    parts.join(": ") + &source.unwrap_or_default() + &help.unwrap_or_default()
}

/// Where a finding's text came from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    File(&'a str),
    Url(&'a str),
    /// Standard input, or a text with no name.
    Stream,
}

impl<'a> Origin<'a> {
    fn of(finding: &'a Diagnostic) -> Self {
        let is_web = |scheme: &str| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
        match finding.file.as_deref() {
            None | Some("" | "<stdin>") => Self::Stream,
            Some(pipe) if pipe.starts_with("/dev/fd/") || pipe == "/dev/stdin" => Self::Stream,
            Some(url) if url.split_once("://").is_some_and(|(scheme, _)| is_web(scheme)) => Self::Url(url),
            Some(file) => Self::File(file.strip_prefix("./").unwrap_or(file)),
        }
    }
}

/// `file:line:column: `, with as much as is known.
fn place(finding: &Diagnostic) -> String {
    let position = finding.line.zip(finding.column).map(|(line, column)| format!(":{line}:{column}"));
    match (finding.file.as_deref(), position) {
        (None, None) => String::new(),
        (file, position) => format!("{}{}: ", file.unwrap_or("input"), position.unwrap_or_default()),
    }
}

/// Errors come first where not every finding has room.
fn rank(finding: &Diagnostic) -> u8 {
    match finding.severity {
        Severity::Error => 0,
        Severity::Warning => 1,
        Severity::Note => 2,
    }
}
