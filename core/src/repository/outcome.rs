//! Collects what the builds give, and says each thing about them once.

use std::collections::HashSet;

use super::Failure;
use super::files::Files;
use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::{Entry, Manifest};

#[derive(Default)]
pub(super) struct Entries {
    objects: Vec<Manifest>,
    findings: Vec<Diagnostic>,
}

impl Entries {
    pub(super) fn add(&mut self, objects: Vec<Manifest>) {
        self.objects.extend(objects);
    }

    pub(super) fn objects(&self) -> &[Manifest] {
        &self.objects
    }

    /// A fault in a base stops every overlay, and is one finding.
    pub(super) fn report(&mut self, finding: Diagnostic) {
        let is_same = |known: &Diagnostic| {
            (&known.file, known.line, &known.message) == (&finding.file, finding.line, &finding.message)
        };
        if !self.findings.iter().any(is_same) {
            self.findings.push(finding);
        }
    }

    /// Leaves out the objects of the files that the user's globs leave out.
    pub(super) fn finish(self, files: &Files) -> Vec<Entry> {
        let wanted: HashSet<_> = files.wanted().map(|(_, real)| real).collect();
        let walked: Vec<_> = files.repository.walked.iter().filter_map(|folder| files.real(folder)).collect();
        let is_left_out = |file: &str| {
            let is_walked = [".yaml", ".yml", ".json"].iter().any(|ending| file.ends_with(ending));
            let real = files.real(file.as_ref()).filter(|_| is_walked);
            real.is_some_and(|real| {
                walked.iter().any(|folder| real.starts_with(folder)) && !wanted.contains(&*real)
            })
        };
        let objects = self.objects.into_iter().filter(|object| !object.file().is_some_and(is_left_out));
        let findings = self.findings.into_iter().map(|finding| match finding.is_error() {
            true => Entry::broken(finding),
            false => Entry::Note(Box::new(finding)),
        });
        findings.chain(objects.map(Entry::Object)).collect()
    }
}

impl Failure {
    /// What the program said, or else a finding on why it said nothing. `file` is that of the kustomization or chart.
    pub(super) fn into_refusal(self, program: &str, file: String) -> Result<String, Box<Diagnostic>> {
        Err(Box::new(match self {
            Self::Refused(said) => return Ok(said),
            Self::Stopped(why) => {
                Diagnostic::error(Code::BuildFailed, format!("{program} {why}")).in_file(file)
            }
            Self::NoProgram if program == "helm" => {
                Diagnostic::note(Code::NotBuilt, "charts were not built, since `helm` is not on PATH")
                    .with_help("install it; without it, only the CRDs of a chart are checked")
            }
            Self::NoProgram => Diagnostic::note(
                Code::NotBuilt,
                "kustomizations were not built, since neither `kustomize` nor `kubectl` is on PATH",
            )
            .with_help("install one of them, so that patches and generators take effect"),
        }))
    }
}

/// The part of a program's error that fits on a line.
pub(super) fn shortened(message: &str) -> String {
    const LONGEST: usize = 400;
    let words = message.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = crate::diagnostic::on_one_line(&words);
    line.char_indices().nth(LONGEST).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// Whether a finding says that kustomize or Helm is not installed. It names no file, so that it is reported once.
pub fn is_missing_program(finding: &Diagnostic) -> bool {
    finding.code == Code::NotBuilt && finding.file.is_none()
}
