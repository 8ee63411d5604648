//! What completion, hover and `explain` give.

use serde::Serialize;
use serde_json::Value;

use crate::diagnostic::TextEdit;

/// One thing that can be written at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Completion {
    /// The name or value, for the menu.
    pub label: String,
    /// What it is.
    pub kind: CompletionKind,
    /// A few words to show beside it, such as a field's type.
    pub detail: String,
    /// What its schema says about it.
    pub description: Option<String>,
    /// Whether it is a field that must be there.
    pub required: bool,
    /// Replaces the word at the cursor. It starts and ends on the cursor's line.
    pub edit: TextEdit,
}

/// What a completion is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum CompletionKind {
    /// A value of `apiVersion`.
    ApiVersion,
    /// A value of `kind`.
    Kind,
    /// The name of a field.
    Field,
    /// Any other value.
    Value,
}

/// The key or value at the cursor, and what is known of its field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hover {
    /// The first line, from 1.
    pub line: usize,
    /// The first column, from 1.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column just past the end.
    pub end_column: usize,
    /// What is known of the field. It holds no value from the text.
    pub explanation: Explanation,
}

/// What is known of a kind, or of one of its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// Such as `spec.strategy`, with no step for a list's items. It is empty for the kind itself.
    pub path: String,
    /// Such as `string`, `[]Container` or `map[string]Quantity`.
    pub type_name: String,
    /// Whether the map that holds it must have it.
    pub required: bool,
    /// What the server puts in its place when it is absent, or null.
    pub default: Value,
    /// Whether the default depends on other fields or on the cluster.
    pub default_varies: bool,
    /// The only values that it takes, or its items if it is a list. Empty if the schema lists none.
    pub allowed: Vec<Value>,
    /// What else the schema asks of the value, such as `at most 63 characters`.
    pub constraints: Vec<String>,
    /// The first bundled Kubernetes version that has it in this API version. A custom kind has none.
    pub since: Option<String>,
    /// Whether `since` is the oldest bundled version, so that the field may be older still.
    pub since_or_earlier: bool,
    /// What its schema says about it. No description of a built-in kind is bundled.
    pub description: Option<String>,
    /// The fields inside it, or inside its items, by name.
    pub fields: Vec<ExplainedField>,
}

/// One of the fields inside what was explained.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ExplainedField {
    /// Such as `replicas`.
    pub name: String,
    /// Such as `int32`.
    pub type_name: String,
    /// Whether it must be there.
    pub required: bool,
    /// What its schema says about it.
    pub description: Option<String>,
}
