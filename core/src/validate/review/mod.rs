//! What a team makes of findings: severities, waivers and a baseline.
//!
//! ```
//! use kmanifest::manifest::{LoadOptions, load};
//! use kmanifest::schema::Schemas;
//! use kmanifest::validate::{ValidateOptions, validate};
//!
//! let text = "
//! apiVersion: v1
//! kind: ConfigMap
//! metadata: {name: shop}
//! colour: red # kmanifest: waive unknown-field: our own tool reads and removes it
//! ";
//! let schemas = Schemas::default();
//! let report = validate(&load(text, &LoadOptions::default(), &schemas), &schemas, &ValidateOptions::default());
//! assert!(report.ok);
//! assert_eq!(report.notes[0].message, "left out: 1 finding waived by comments");
//! ```

mod baseline;
mod comments;
mod lexer;
mod rules;
mod severity;
mod site;
mod text;
mod waiver;

use std::collections::HashMap;
use std::sync::Arc;

use super::{Outcome, Status, Verdict};
use crate::diagnostic::{Code, Diagnostic, Severity, Source};
use crate::manifest::ObjectId;
use crate::redact::markdown::counted;
use baseline::{Coverage, Key};
use comments::Comments;
use site::{Site, Sites};

pub use baseline::{Baseline, Recording};
pub(super) use rules::Rules;
pub use severity::SeverityLevel;
#[doc(hidden)]
pub use text::{SettingsText, waivable_code};
pub use waiver::Waiver;

/// Takes the outcomes of one input.
pub(super) struct Review<'a> {
    rules: &'a Rules,
    sites: Sites,
    comments: Comments,
    is_waiver_used: Vec<bool>,
    coverage: Coverage<'a>,
    left_out: HashMap<Fault, LeftOutBy>,
}

/// One mistake in a source, which comes up again with each overlay that is built from it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fault {
    key: Key,
    position: Option<(usize, Option<usize>)>,
    /// Tells apart the findings that agree in all else.
    ordinal: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum LeftOutBy {
    Comment,
    Waiver,
    Baseline,
}

impl<'a> Review<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            sites: Sites::default(),
            comments: Comments::default(),
            is_waiver_used: vec![false; rules.waivers.len()],
            coverage: Coverage::new(rules.baseline.as_ref()),
            left_out: HashMap::new(),
        }
    }

    /// A document with no finding may still have a comment that is malformed or unused.
    pub(super) fn read(&mut self, source: &Arc<Source>) {
        self.comments.of(source);
    }

    /// `None` for a note that is left out.
    pub(super) fn apply(&mut self, outcome: Outcome) -> Option<Outcome> {
        match outcome {
            Outcome::Verdict(row) => Some(Outcome::Verdict(self.row(row))),
            Outcome::Note(note) => {
                self.finding(note, &ObjectId::default(), &mut HashMap::new()).map(Outcome::Note)
            }
        }
    }

    fn row(&mut self, mut row: Verdict) -> Verdict {
        let errors = || row.diagnostics.iter().filter(|finding| finding.is_error());
        let had_errors = errors().next().is_some();
        let had_no_schema = errors().any(|error| matches!(error.code, Code::UnknownKind | Code::RemovedApi));
        let mut earlier = HashMap::new();
        let found = std::mem::take(&mut row.diagnostics).into_iter();
        row.diagnostics = found.filter_map(|finding| self.finding(finding, &row.id, &mut earlier)).collect();
        if row.diagnostics.iter().any(Diagnostic::is_error) {
            row.status = Status::Invalid;
        } else if had_errors {
            row.status = if had_no_schema { Status::Skipped } else { Status::Valid };
        }
        row
    }

    /// `earlier` counts the faults of the same row.
    fn finding(
        &mut self,
        found: Diagnostic,
        id: &ObjectId,
        earlier: &mut HashMap<Fault, usize>,
    ) -> Option<Diagnostic> {
        let comments = found.location.as_ref().map(|at| self.comments.of(&at.source)).unwrap_or_default();
        if severity::is_unwaivable(&found) {
            return Some(found);
        }
        let found = self.rules.severities.grade(found)?;
        if comments.is_empty() && self.rules.waivers.is_empty() && self.rules.baseline.is_none() {
            return Some(found);
        }
        let site = self.sites.of(&found, id, &self.rules.redactor);
        let fault = self.fault(&found, &site, earlier);
        // Each is asked, so that a waiver does not count as unused because another has come first.
        let by_comment = self.comments.waive(&comments, &found, &site);
        let cause = match self.waive(&found, id, &site) {
            _ if by_comment => LeftOutBy::Comment,
            true => LeftOutBy::Waiver,
            false if self.left_out.get(&fault) == Some(&LeftOutBy::Baseline) => return None,
            false if self.coverage.covers(&fault.key, found.severity != Severity::Note) => {
                LeftOutBy::Baseline
            }
            false => return Some(found),
        };
        // A waiver may be for one overlay, while the baseline has the same fault for the others.
        let known = self.left_out.entry(fault).or_insert(cause);
        if cause == LeftOutBy::Baseline {
            *known = cause;
        }
        None
    }

    fn fault(&self, found: &Diagnostic, site: &Site, earlier: &mut HashMap<Fault, usize>) -> Fault {
        let position = found.line.map(|line| (line, found.column));
        let fault = Fault { key: self.coverage.key(found, site), position, ordinal: 0 };
        let count = earlier.entry(fault.clone()).or_default();
        *count += 1;
        // With no position, nothing shows that two findings are one.
        Fault { ordinal: if position.is_some() { *count } else { self.left_out.len() }, ..fault }
    }

    fn waive(&mut self, found: &Diagnostic, id: &ObjectId, site: &Site) -> bool {
        let mut is_waived = false;
        for (waiver, is_used) in self.rules.waivers.iter().zip(&mut self.is_waiver_used) {
            if waiver.matches(found, id, site, &self.rules.waiver_names) {
                (*is_used, is_waived) = (true, true);
            }
        }
        is_waived
    }

    /// What is wrong with the waivers, which of them are unused, and how much was left out.
    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let Self { rules, comments, is_waiver_used, coverage, left_out, .. } = self;
        let is_judged = |code| rules.would_use(code);
        let (malformed, mut remarks) = comments.finish(is_judged);
        let unused =
            rules.waivers.iter().zip(is_waiver_used).filter(|(it, is_used)| !is_used && is_judged(it.code()));
        remarks.extend(unused.map(|(waiver, _)| waiver.unused()));
        remarks.extend(coverage.finish(is_judged));
        remarks.extend(tally(&left_out));
        let remarks = remarks.into_iter().filter(|remark| !rules.silence.contains(&remark.code));
        let remarks = remarks.filter_map(|remark| rules.severities.grade(remark));
        rules.faults.iter().cloned().chain(malformed).chain(remarks).collect()
    }
}

fn tally(left_out: &HashMap<Fault, LeftOutBy>) -> Option<Diagnostic> {
    let causes = [
        (LeftOutBy::Comment, "waived by comments"),
        (LeftOutBy::Waiver, "waived by the settings"),
        (LeftOutBy::Baseline, "in the baseline"),
    ];
    let parts = causes.into_iter().filter_map(|(cause, words)| {
        let count = left_out.values().filter(|it| **it == cause).count();
        (count > 0).then(|| format!("{} {words}", counted(count, "finding")))
    });
    let parts = parts.reduce(|all, next| format!("{all}, {next}"))?;
    Some(Diagnostic::note(Code::Waived, format!("left out: {parts}")))
}
