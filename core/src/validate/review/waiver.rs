//! A waiver that is given in the settings.

use glob::{MatchOptions, Pattern};
use serde::{Deserialize, Serialize};

use super::rules::FileNames;
use super::severity::refusal;
use super::site::Site;
use super::text::invalid;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::ObjectId;
use crate::path::Path;

/// Leaves out the findings that agree with all that it sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Waiver {
    /// The code of the findings.
    pub code: Code,
    /// Why they are acceptable. It must not be empty.
    pub reason: String,
    /// A glob for the file of a finding or a folder above it, as in `.gitignore`.
    #[serde(default)]
    pub file: Option<String>,
    /// The kind of the object.
    #[serde(default)]
    pub kind: Option<String>,
    /// A glob for the name of the object.
    #[serde(default)]
    pub name: Option<String>,
    /// The field of a finding, or one that holds it.
    #[serde(default)]
    pub path: Option<Path>,
    /// Where it is written: the file, the line and the column.
    #[doc(hidden)]
    #[serde(skip)]
    pub place: Option<(String, usize, usize)>,
}

impl Waiver {
    /// Waives every finding with this code, until other fields are set.
    pub fn new(code: Code, reason: impl Into<String>) -> Self {
        Self { code, reason: reason.into(), file: None, kind: None, name: None, path: None, place: None }
    }

    /// Says what is wrong with it. A report does so too, among its notes.
    pub fn check(&self) -> Result<(), Error> {
        Matcher::new(self).map(drop)
    }

    fn locate(&self, finding: Diagnostic) -> Diagnostic {
        let Some((file, line, column)) = self.place.clone() else { return finding };
        let (line, column) = (Some(line), Some(column));
        Diagnostic { line, column, end_line: line, end_column: column, ..finding.in_file(file) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Matcher {
    waiver: Waiver,
    file: Option<Pattern>,
    name: Option<Pattern>,
}

impl Matcher {
    pub(super) fn new(waiver: &Waiver) -> Result<Self, Error> {
        let code = waiver.code;
        if let Some(fault) = refusal(code) {
            return Err(waiver.locate(fault).into());
        }
        if !is_reason(&waiver.reason) {
            let fault = invalid(format!("the waiver of `{code}` gives no reason"));
            return Err(waiver
                .locate(fault.with_help("say in `reason` why the finding is acceptable"))
                .into());
        }
        let pattern = |field, glob: Option<String>| {
            glob.map(|glob| Pattern::new(&glob)).transpose().map_err(|error| {
                let message =
                    format!("the `{field}` of the waiver of `{code}` is not a valid glob: {}", error.msg);
                Error::from(waiver.locate(invalid(message)))
            })
        };
        let (file, name) = (waiver.file.as_deref().map(from_the_root), waiver.name.clone());
        Ok(Self { waiver: waiver.clone(), file: pattern("file", file)?, name: pattern("name", name)? })
    }

    pub(super) fn code(&self) -> Code {
        self.waiver.code
    }

    /// An overlay may rename an object, so both its names count.
    pub(super) fn matches(
        &self,
        finding: &Diagnostic,
        id: &ObjectId,
        site: &Site,
        files: &FileNames,
    ) -> bool {
        let Waiver { code, kind, path, .. } = &self.waiver;
        let names = || id.name.iter().chain(&site.name);
        *code == finding.code
            && kind.as_ref().is_none_or(|kind| id.kind.iter().any(|own| own.eq_ignore_ascii_case(kind)))
            && self.name.as_ref().is_none_or(|glob| names().any(|name| glob.matches(name)))
            && path.as_ref().is_none_or(|path| site.is_under(path))
            && self
                .file
                .as_ref()
                .is_none_or(|glob| files.of(finding).is_some_and(|file| has_file(glob, &file)))
    }

    pub(super) fn unused(&self) -> Diagnostic {
        self.waiver.locate(unused(self.waiver.code))
    }
}

pub(super) fn is_reason(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

pub(super) fn unused(code: Code) -> Diagnostic {
    Diagnostic::warning(Code::UnusedWaiver, format!("the waiver of `{code}` matches no finding"))
        .with_help("remove it, or it will hide a later fault")
}

/// As in `.gitignore`, a glob with no `/` before its end matches at any depth.
fn from_the_root(glob: &str) -> String {
    let glob = glob.trim_end_matches('/');
    if glob.contains('/') {
        glob.trim_start_matches("./").trim_start_matches('/').into()
    } else {
        format!("**/{glob}")
    }
}

fn has_file(glob: &Pattern, file: &str) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let file = file.trim_start_matches('/');
    let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    folders.chain([file]).any(|path| glob.matches_with(path, options))
}
