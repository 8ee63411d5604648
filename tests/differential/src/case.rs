//! A valid object with some changes, and what we find in it.

use std::fmt;

use anyhow::{Context, Result};
use kmanifest::manifest::{Entry, Manifest};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Outcome, ValidateOptions, Validator};
use kmanifest::{Code, Diagnostic, Severity};
use serde_json::Value;

use crate::change::Change;
use crate::expected::{Expected, is_of_the_tests};

/// One line of an area's cases: `[update] KIND/NAME CHANGE... => FINDING...`.
#[derive(Clone, Debug)]
pub struct Case {
    /// Whether the changed object is applied over the original, instead of created.
    pub(crate) is_update: bool,
    pub(crate) original: Value,
    pub(crate) changes: Vec<Change>,
    /// The findings that the line states; `None` before they are recorded.
    pub(crate) expected: Option<Expected>,
    /// Whether the line states the server's warnings too.
    pub(crate) lists_warnings: bool,
}

impl Case {
    pub(crate) fn of(original: &Value) -> Self {
        Self {
            is_update: false,
            original: original.clone(),
            changes: Vec::new(),
            expected: None,
            lists_warnings: false,
        }
    }

    pub(crate) fn read(line: &str, originals: &[Value]) -> Result<Self> {
        let update = line.strip_prefix("update ");
        let line = update.unwrap_or(line);
        let (name, mut rest) = line.split_once(' ').unwrap_or((line, ""));
        let original =
            originals.iter().find(|object| label(object) == name).context("there is no such object")?;
        let mut case = Self { is_update: update.is_some(), ..Self::of(original) };
        while !rest.is_empty() && !rest.starts_with("=>") {
            let (change, after) = Change::read(rest)?;
            case.changes.push(change);
            rest = after.trim_start();
        }
        case.expected = rest.strip_prefix("=>").map(Expected::read).transpose()?;
        Ok(case)
    }

    pub(crate) fn object(&self) -> Value {
        let mut object = self.original.clone();
        self.changes.iter().for_each(|change| change.apply(&mut object));
        object
    }

    /// Whether this is one of the valid objects as it stands.
    pub fn is_unchanged(&self) -> bool {
        self.changes.is_empty()
    }

    /// The findings that the line states for a release such as `1.30`.
    pub fn expected(&self, release: &str) -> Option<&str> {
        self.expected.as_ref()?.of(release)
    }

    /// Whether `findings` show that an older release lacks the kind, or a field that the case sets.
    pub fn is_too_new(&self, findings: &[Diagnostic], release: &str) -> bool {
        let newest = Schemas::default().version();
        let is_meant =
            |code: Code| self.expected(newest).is_some_and(|stated| stated.contains(&code.to_string()));
        let is_lack = |code: Code| matches!(code, Code::UnknownKind | Code::UnknownField) && !is_meant(code);
        // A case that states nothing yet is recorded with the server of the tests.
        let is_first = release == newest || (self.expected.is_none() && is_of_the_tests(release));
        !is_first && findings.iter().any(|finding| is_lack(finding.code))
    }

    /// What we find, as far as a line states it.
    pub fn findings(&self, schemas: &Schemas) -> Vec<Diagnostic> {
        self.listed(self.all_findings(schemas))
    }

    pub(crate) fn listed(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        findings.retain(|it| {
            it.code != Code::DeprecatedApi && (self.lists_warnings || it.code != Code::ServerWarning)
        });
        findings
    }

    /// What a create would store.
    pub(crate) fn stored(&self, schemas: &Schemas) -> Result<Value, Vec<Diagnostic>> {
        Validator::new(schemas, &ValidateOptions::default()).stored(&self.object().into())
    }

    pub(crate) fn all_findings(&self, schemas: &Schemas) -> Vec<Diagnostic> {
        self.findings_over(self.is_update.then_some(&self.original), schemas)
    }

    pub(crate) fn findings_over(&self, old: Option<&Value>, schemas: &Schemas) -> Vec<Diagnostic> {
        let mut validator = Validator::new(schemas, &ValidateOptions::default());
        old.into_iter().for_each(|old| validator.add_old(old.clone()));
        let outcome: Outcome = validator.check(&Entry::Object(Manifest::from(self.object())));
        outcome.diagnostics().to_vec()
    }

    /// Findings as a line states them.
    pub fn notation(&self, findings: &[Diagnostic]) -> String {
        let base = self.changes.last().map(Change::place).unwrap_or_default();
        let note = |finding: &Diagnostic| {
            let path = finding.path.as_ref().map(ToString::to_string).unwrap_or_default();
            let mark = if finding.severity == Severity::Error { "" } else { "?" };
            match path.strip_prefix(&base) {
                Some("") => format!("{}{mark}", finding.code),
                Some(rest) if rest.starts_with(['.', '[']) => format!("{}{mark}@{rest}", finding.code),
                _ => format!("{}{mark}@{path}", finding.code),
            }
        };
        findings.iter().map(note).collect::<Vec<_>>().join(" ")
    }
}

/// The line, up to its findings.
impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.is_update { "update " } else { "" }, label(&self.original))?;
        self.changes.iter().try_for_each(|change| write!(out, " {change}"))
    }
}

pub(crate) fn label(object: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    format!("{}/{}", text(&object["kind"]), text(&object["metadata"]["name"]))
}
