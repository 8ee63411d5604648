//! What a built-in function finds wrong, and where in its input.

use crate::diagnostic::Code;
use crate::path::Path;

/// The cause of a built-in function's result.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct InputError {
    pub(super) code: Code,
    pub(super) message: String,
    pub(super) help: Option<String>,
    /// From the step's `input`, such as `resources[0].patches[2]` or `inline.template`.
    pub(super) path: Path,
    /// If `path` leads to a text: the line in it, from 1.
    pub(super) line: Option<usize>,
    /// In place of `path`: the template file that `line` is in.
    pub(super) file: Option<String>,
}

impl InputError {
    pub(super) fn new(path: Path, message: impl Into<String>) -> Self {
        Self { code: Code::FatalResult, message: message.into(), help: None, path, line: None, file: None }
    }
}
