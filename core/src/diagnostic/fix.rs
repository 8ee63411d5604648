//! A change to the text that mends a finding.

use serde::{Deserialize, Serialize};

/// Edits of the finding's file that mend it. They never hold a sensitive value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fix {
    /// What it does, for a menu or a button.
    pub title: String,
    /// Whether nothing else can have been meant, so that it may be made unasked.
    pub safe: bool,
    /// In the order of the text, and with no overlap. All their places are those of the unchanged text.
    pub edits: Vec<TextEdit>,
}

/// Replaces a stretch of text. Lines and columns count as those of a finding do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TextEdit {
    /// The first line, from 1.
    pub line: usize,
    /// The first column, from 1.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column just past the end.
    pub end_column: usize,
    /// What takes its place, with line feeds as its line ends.
    pub text: String,
}

#[cfg(feature = "validate")]
impl TextEdit {
    pub(crate) fn new(location: &super::Location, text: String) -> Self {
        let (start, end) = (location.start(), location.end());
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column, text }
    }
}
