//! The settings of a validation.

use serde::{Deserialize, Serialize};

use super::PodSecurityLevel;
use crate::diagnostic::Code;
use crate::path::PathRule;

/// How to validate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValidateOptions {
    /// Makes an object whose kind has no schema invalid, instead of skipped.
    pub require_schemas: bool,
    /// Values that messages must not show, besides credentials and those of Secrets.
    pub sensitive: Vec<PathRule>,
    /// Values that are not masked.
    pub visible: Vec<PathRule>,
    /// Lets messages show sensitive values.
    pub show_secrets: bool,
    /// Leaves out the warnings and notes with these codes. Errors cannot be silenced.
    pub silence: Vec<Code>,
    /// Accepts an input that holds no objects. Otherwise the report has an error among its notes.
    pub allow_empty: bool,
    /// The level of Pod Security to enforce where no label of a Namespace sets one.
    pub pod_security: Option<PodSecurityLevel>,
}
