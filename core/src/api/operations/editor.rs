//! Completion, hover and explanations.

use crate::api::{Context, Failure};
use crate::editor::{self, Completion, Cursor, Explanation, Hover};

requests! {
    /// A place in a text that is being edited.
    struct CursorRequest {
        /// YAML, which may be half typed.
        text: String,
        /// The cursor's line, from 1.
        line: usize,
        /// The cursor's column, from 1.
        column: usize,
    }

    /// What to explain.
    struct ExplainRequest {
        /// A kind and the path of a field, such as `Deployment.spec.strategy`.
        name: String,
        /// Such as `autoscaling/v1`; the kind's most stable one by default.
        #[serde(default)]
        api_version: Option<String>,
    }
}

answers! {
    /// What is at the cursor.
    struct HoverAnswer {
        /// Null if no known field is there.
        hover: Option<Hover>,
    }
}

impl CursorRequest {
    fn cursor(&self, context: &Context) -> Cursor {
        Cursor::new(self.line, self.column, context.columns)
    }
}

pub(in crate::api) fn complete(
    request: CursorRequest,
    context: &Context,
) -> Result<Vec<Completion>, Failure> {
    Ok(editor::complete(&request.text, request.cursor(context), context.schemas))
}

pub(in crate::api) fn hover(request: CursorRequest, context: &Context) -> Result<HoverAnswer, Failure> {
    Ok(HoverAnswer { hover: editor::hover(&request.text, request.cursor(context), context.schemas) })
}

pub(in crate::api) fn explain(request: ExplainRequest, context: &Context) -> Result<Explanation, Failure> {
    Ok(editor::explain(&request.name, request.api_version.as_deref(), context.schemas)?)
}
