//! Reports in the formats that CI systems read.

mod github;
mod junit;
mod sarif;

use serde::{Deserialize, Serialize};

use super::Report;
use crate::diagnostic::Diagnostic;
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
}

impl Report {
    /// The whole report as text.
    pub fn write(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Sarif => sarif::write(self),
            ReportFormat::Junit => junit::write(self),
            ReportFormat::Github => github::write(self),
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
