//! The severity that a team gives to a code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::validate::ValidateOptions;

/// What becomes of the findings with a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum SeverityLevel {
    /// They make their object invalid.
    Error,
    /// They are warnings.
    Warning,
    /// They are notes.
    Note,
    /// They are left out.
    Off,
}

impl SeverityLevel {
    /// Each level, with its name in settings and flags.
    #[doc(hidden)]
    pub const NAMED: [(&str, Self); 4] =
        [("error", Self::Error), ("warning", Self::Warning), ("note", Self::Note), ("off", Self::Off)];
}

/// After one of these, nobody knows what the input holds.
const UNREAD: [Code; 11] = [
    Code::Unreadable,
    Code::Encoding,
    Code::Syntax,
    Code::UnrenderedTemplate,
    Code::LimitExceeded,
    Code::NotAManifest,
    Code::MissingType,
    Code::InvalidList,
    Code::BuildFailed,
    Code::InvalidSettings,
    Code::Internal,
];

/// Whether nothing can waive the finding, or lower its severity.
pub(super) fn is_unwaivable(finding: &Diagnostic) -> bool {
    // These are mostly warnings or notes. As errors, they too mean that objects or their schemas were lost.
    let is_loss = matches!(finding.code, Code::DocumentSeparator | Code::NoObjects | Code::InvalidSchema);
    finding.is_error() && (is_loss || UNREAD.contains(&finding.code))
}

/// The error for a waiver or a severity of this code, if it can have none.
pub(super) fn refusal(code: Code) -> Option<Diagnostic> {
    UNREAD.contains(&code).then(|| {
        let message = format!("`{code}` cannot be waived or lowered, since such input was not checked");
        Diagnostic::error(Code::InvalidSettings, message)
            .with_help("fix the file, or leave it out with `exclude`")
    })
}

#[derive(Clone, Debug)]
pub(super) struct Severities {
    levels: BTreeMap<Code, SeverityLevel>,
    warnings_as_errors: bool,
}

impl Severities {
    /// Also gives an error for each level that cannot be had.
    pub(super) fn new(options: &ValidateOptions) -> (Self, Vec<Diagnostic>) {
        let lowered = options.severities.iter().filter(|(_, level)| **level != SeverityLevel::Error);
        let faults = lowered.filter_map(|(code, _)| refusal(*code)).collect();
        (Self { levels: options.severities.clone(), warnings_as_errors: options.warnings_as_errors }, faults)
    }

    pub(super) fn is_off(&self, code: Code) -> bool {
        self.levels.get(&code) == Some(&SeverityLevel::Off)
    }

    /// `None` if its code is off.
    pub(super) fn grade(&self, finding: Diagnostic) -> Option<Diagnostic> {
        let severity = match self.levels.get(&finding.code) {
            None => finding.severity,
            Some(SeverityLevel::Error) => Severity::Error,
            Some(SeverityLevel::Warning) => Severity::Warning,
            Some(SeverityLevel::Note) => Severity::Note,
            Some(SeverityLevel::Off) => return None,
        };
        let fails = self.warnings_as_errors && severity == Severity::Warning;
        Some(Diagnostic { severity: if fails { Severity::Error } else { severity }, ..finding })
    }
}
