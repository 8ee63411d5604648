//! The options of a review, checked and ready for use.

use std::fmt;
use std::sync::Arc;

use super::baseline::{Baseline, Recording, Role, Usage};
use super::severity::Severities;
use super::waiver::Matcher;
use crate::diagnostic::{Code, Diagnostic};
use crate::redact::Redactor;
use crate::validate::{ValidateOptions, Validator};

#[derive(Clone, Debug)]
pub(in crate::validate) struct Rules {
    pub(super) severities: Severities,
    pub(super) silence: Vec<Code>,
    pub(super) waivers: Vec<Matcher>,
    pub(super) waiver_names: FileNames,
    pub(super) baseline: Option<Usage>,
    /// Keeps sensitive names out of a baseline.
    pub(super) redactor: Redactor,
    /// What is wrong with the options.
    pub(super) faults: Vec<Diagnostic>,
    partial: bool,
}

impl Rules {
    pub(in crate::validate) fn new(options: &ValidateOptions) -> Self {
        let (severities, mut faults) = Severities::new(options);
        let mut waivers = Vec::new();
        for waiver in &options.waivers {
            match Matcher::new(waiver) {
                Ok(matcher) => waivers.push(matcher),
                Err(fault) => faults.push(fault.into()),
            }
        }
        Self {
            severities,
            silence: options.silence.clone(),
            waivers,
            waiver_names: FileNames::new(|file| file.trim_start_matches("./").replace('\\', "/")),
            baseline: None,
            redactor: Redactor::new(&options.sensitive),
            faults,
            partial: options.partial,
        }
    }

    /// Whether a waiver of this code has had its chance to match.
    pub(super) fn would_use(&self, code: Code) -> bool {
        !self.partial && !self.silence.contains(&code) && !self.severities.is_off(code)
    }
}

/// Gives the name that an input has from the folder of the settings or the baseline. Only a host knows folders.
#[derive(Clone)]
pub(super) struct FileNames(Arc<dyn Fn(&str) -> String + Send + Sync>);

impl FileNames {
    fn new(name: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self(Arc::new(name))
    }

    pub(super) fn of(&self, finding: &Diagnostic) -> Option<String> {
        finding.file.as_deref().map(&*self.0)
    }
}

impl fmt::Debug for FileNames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("FileNames")
    }
}

impl Validator {
    /// Matches the `file` of a waiver against what `name` makes of an input's name, and not against that name.
    pub fn name_files_for_waivers(&mut self, name: impl Fn(&str) -> String + Send + Sync + 'static) {
        self.rules.waiver_names = FileNames::new(name);
    }

    /// Leaves the findings of `baseline` out of reports. `name` gives the name that an input has in it.
    pub fn use_baseline(
        &mut self,
        baseline: Baseline,
        name: impl Fn(&str) -> String + Send + Sync + 'static,
    ) {
        self.rules.baseline = Some(Usage { role: Role::Read(baseline), names: FileNames::new(name) });
    }

    /// Puts the errors and warnings of the next report into a new baseline, and leaves them out of the report.
    pub fn record_baseline(&mut self, name: impl Fn(&str) -> String + Send + Sync + 'static) -> Recording {
        let recording = Recording::default();
        self.rules.baseline =
            Some(Usage { role: Role::Write(recording.clone()), names: FileNames::new(name) });
        recording
    }
}
