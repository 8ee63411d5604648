//! Completion, hover and explanations.
//!
//! They give descriptions only from schemas that keep them: see [`Schemas::keeping_descriptions`].

mod answers;
mod cursor;

use crate::diagnostic::{Code, Error};
use crate::schema::Schemas;

pub use answers::{Completion, CompletionKind, ExplainedField, Explanation, Hover};
pub use cursor::Cursor;

/// What can be written at the cursor, in the order for a menu.
pub fn complete(_text: &str, _cursor: Cursor, _schemas: &Schemas) -> Vec<Completion> {
    Vec::new()
}

/// Explains the field whose key or value is at the cursor.
pub fn hover(_text: &str, _cursor: Cursor, _schemas: &Schemas) -> Option<Hover> {
    None
}

/// Explains `KIND[.FIELD]...`.
pub fn explain(_name: &str, _api_version: Option<&str>, _schemas: &Schemas) -> Result<Explanation, Error> {
    Err(Error::new(Code::Unsupported, "not written yet"))
}

impl Explanation {
    /// As Markdown for an editor's hover, without the fields inside.
    pub fn markdown(&self) -> String {
        String::new()
    }
}
