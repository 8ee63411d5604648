//! The settings of a validation.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PodSecurityLevel;
use super::review::{SeverityLevel, Waiver};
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
    /// The severity that the findings with a code get, in place of their own.
    #[cfg_attr(feature = "describe", schemars(with = "BTreeMap<String, SeverityLevel>"))]
    pub severities: BTreeMap<Code, SeverityLevel>,
    /// Makes an error of every warning that is not waived.
    pub warnings_as_errors: bool,
    /// Findings to leave out, each for a reason.
    pub waivers: Vec<Waiver>,
    /// Says that the input is only some of the files, so that a waiver which matches nothing is not reported.
    pub partial: bool,
}
