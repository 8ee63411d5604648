//! The results of validation.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Severity};
use crate::manifest::ObjectId;

/// The results for a whole input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Whether nothing is invalid, and no note is an error.
    pub ok: bool,
    /// One row for each object or broken document, in input order.
    pub resources: Vec<Verdict>,
    /// Remarks that belong to no object, such as on a file that was left out.
    pub notes: Vec<Diagnostic>,
    /// The totals.
    pub summary: Summary,
}

/// The result for one object, or for a document that gave none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Verdict {
    /// Which object this is.
    #[serde(flatten)]
    pub id: ObjectId,
    /// Whether the server would take it.
    pub status: Status,
    /// Its errors, warnings and notes, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether the server would take an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ValidationStatus"))]
#[non_exhaustive]
pub enum Status {
    /// No check found an error.
    Valid,
    /// It has an error, or could not be loaded.
    Invalid,
    /// Its kind has no schema, so it was not checked.
    Skipped,
}

/// What one entry adds to a [`Report`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// A row.
    Verdict(Verdict),
    /// A remark that belongs to no object.
    Note(Diagnostic),
}

/// How many rows have each status, and how many findings there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ValidationSummary"))]
#[non_exhaustive]
pub struct Summary {
    /// Valid objects.
    pub valid: usize,
    /// Invalid objects and broken documents.
    pub invalid: usize,
    /// Objects with no schema.
    pub skipped: usize,
    /// Findings that are errors.
    pub errors: usize,
    /// Findings that are warnings.
    pub warnings: usize,
}

impl Report {
    /// Every finding: those of the rows, then the notes.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.resources.iter().flat_map(|row| &row.diagnostics).chain(&self.notes)
    }
}

impl FromIterator<Outcome> for Report {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let (mut resources, mut notes, mut summary) = (Vec::new(), Vec::new(), Summary::default());
        for outcome in outcomes {
            summary.count(&outcome);
            match outcome {
                Outcome::Verdict(row) => resources.push(row),
                Outcome::Note(note) => notes.push(note),
            }
        }
        Self { ok: summary.is_ok(), resources, notes, summary }
    }
}

impl Outcome {
    /// Its findings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Verdict(row) => &row.diagnostics,
            Self::Note(note) => std::slice::from_ref(note),
        }
    }
}

impl Summary {
    /// What [`Report::ok`] is for these totals.
    pub fn is_ok(&self) -> bool {
        self.invalid == 0 && self.errors == 0
    }

    /// Adds one outcome to the totals, for callers who stream outcomes and keep none.
    pub fn count(&mut self, outcome: &Outcome) {
        if let Outcome::Verdict(row) = outcome {
            match row.status {
                Status::Valid => self.valid += 1,
                Status::Invalid => self.invalid += 1,
                Status::Skipped => self.skipped += 1,
            }
        }
        for finding in outcome.diagnostics() {
            match finding.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Note => {}
            }
        }
    }
}
