//! The one shape of every finding and failure.

mod code;
mod error;
mod fix;
mod source;
#[cfg(feature = "validate")]
pub(crate) mod suggest;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::path::Path;

pub use code::Code;
pub use error::Error;
pub use fix::{Fix, TextEdit};
pub use source::ColumnUnit;
pub(crate) use source::{Location, Position, Source};

/// How much a finding matters. Only errors change a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// The input works, but probably not as its author meant.
    Warning,
    /// Something was left out or not checked.
    Note,
}

/// A finding about the input. It never holds a sensitive value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The stable name of this kind of finding.
    pub code: Code,
    /// One line that says what is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The field concerned.
    pub path: Option<Path>,
    /// The name of the input.
    pub file: Option<String>,
    /// The kustomizations or charts in whose build it was found, or the template that a `# Source:` line names.
    pub source: Option<String>,
    /// The first line, from 1.
    pub line: Option<usize>,
    /// The first column, from 1.
    pub column: Option<usize>,
    /// The last line.
    pub end_line: Option<usize>,
    /// The column just past the end.
    pub end_column: Option<usize>,
    /// How to mend it, if that is known.
    #[serde(default)]
    pub fix: Option<Box<Fix>>,
    #[serde(skip)]
    pub(crate) location: Option<Location>,
}

impl Diagnostic {
    /// A finding that makes the input invalid.
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            help: None,
            path: None,
            file: None,
            source: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
            fix: None,
            location: None,
        }
    }

    /// A finding that leaves the verdict alone.
    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// A remark on what was left out or not checked.
    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(code, message) }
    }

    /// Adds advice.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names the field concerned.
    #[must_use]
    pub fn with_path(self, path: Path) -> Self {
        Self { path: (!path.is_root()).then_some(path), ..self }
    }

    /// Names the input concerned.
    #[must_use]
    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// Whether this finding makes the input invalid.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Self {
        let Some(location) = location.into() else { return self };
        let (start, end) = (location.start(), location.end());
        Self {
            file: location.file().map(str::to_owned),
            source: location.build.as_deref().or(location.source.template()).map(str::to_owned),
            line: Some(start.line),
            column: Some(start.column),
            end_line: Some(end.line),
            end_column: Some(end.column),
            location: Some(location),
            ..self
        }
    }
}

/// `file:line:column: path: message`, with as much of the place as is known.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line.zip(self.column)) {
            (Some(file), Some((line, column))) => write!(out, "{file}:{line}:{column}: ")?,
            (None, Some((line, column))) => write!(out, "line {line}, column {column}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, None) => {}
        }
        if let Some(path) = &self.path {
            write!(out, "{path}: ")?;
        }
        out.write_str(&self.message)?;
        self.source.iter().try_for_each(|source| write!(out, " (from {source})"))
    }
}

/// An empty input is an error, since that is what a failed `helm template` leaves in a pipe.
pub(crate) fn no_objects() -> Diagnostic {
    Diagnostic::error(Code::NoObjects, "the input holds no objects")
        .with_help("if that is expected, pass `--allow-empty`, or `allow_empty` (`allowEmpty`) in a library")
}

/// The user's text in backticks, kept short and on one line.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", on_one_line(&text[..end])),
        None => format!("`{}`", on_one_line(text)),
    }
}

/// The user's text, with escapes for line breaks and other control characters.
pub(crate) fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        match c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            true => line.extend(c.escape_default()),
            false => line.push(c),
        }
    }
    line
}

/// The kind of a value in a message's words, such as "a list".
pub(crate) fn type_name(value: &serde_json::Value) -> &'static str {
    use serde_json::Value;
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
