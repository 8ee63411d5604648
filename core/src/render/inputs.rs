//! What a render is given.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cluster::{ObjectRef, seconds};
use crate::manifest::Manifest;
use crate::path::PathRule;

/// The objects of a render. With a cluster, what is given here wins, and the cluster fills the gaps.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RenderInputs {
    /// The XR, or a claim, which gives its XR.
    pub composite: Option<Manifest>,
    /// In place of `composite`, an XR of the cluster.
    pub composite_ref: Option<ObjectRef>,
    /// The XR selects its own among these. The others render the XRs among the composed resources.
    pub compositions: Vec<Manifest>,
    /// In place of a Composition: Python source or the path of a class, as the one step of function-pythonic.
    pub python: Option<String>,
    /// The Functions that steps refer to. With none, a step's input or name tells which is meant.
    pub functions: Vec<Manifest>,
    /// The composed resources that exist.
    pub observed: Vec<Manifest>,
    /// Objects that functions may ask for.
    pub required: Vec<Manifest>,
    /// Secrets for the credentials of steps.
    pub credentials: Vec<Manifest>,
    /// OpenAPI v3 documents with the schemas that functions may ask for.
    pub required_schemas: Vec<Value>,
    /// XRDs, for the defaults and the layout of XRs.
    pub xrds: Vec<Manifest>,
    /// The context of the first step.
    pub context: Map<String, Value>,
    /// The texts of files by their paths, for templates whose source is `FileSystem`.
    pub template_files: BTreeMap<String, String>,
}

impl RenderInputs {
    /// An XR and its Composition.
    pub fn new(composite: impl Into<Manifest>, composition: impl Into<Manifest>) -> Self {
        Self { composite: Some(composite.into()), compositions: vec![composition.into()], ..Self::default() }
    }
}

/// Leaves out all that may hold secrets.
impl fmt::Debug for RenderInputs {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("RenderInputs").field("composite", &self.composite).finish_non_exhaustive()
    }
}

/// How to render.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RenderOptions {
    /// Which releases of `crossplane render` to agree with.
    pub profile: Profile,
    /// Gives the XR's document the input's spec and metadata.
    pub include_full_xr: bool,
    /// Adds a document of the kind `Result` for each result.
    pub include_function_results: bool,
    /// Adds a document of the kind `Context`.
    pub include_context: bool,
    /// Adds a document of the kind `Connection`, with the XR's connection details as plain text.
    pub include_connection_xr: bool,
    /// Checks the XR and the composed resources against their schemas.
    pub validate: bool,
    /// Records what each step does.
    pub trace: bool,
    /// The time that templates see, in seconds since 1970: the start of 2024, so that output can be compared.
    #[serde(with = "seconds")]
    #[cfg_attr(feature = "describe", schemars(with = "f64"))]
    pub now: Duration,
    /// Decides every random value.
    pub seed: u64,
    /// How many levels of XRs may be nested in the first: 10.
    pub max_depth: usize,
    /// How many resources may be composed in all: 10,000.
    pub max_resources: usize,
    /// Values that traces and errors must not show, besides credentials, connection details and those of Secrets.
    pub sensitive: Vec<PathRule>,
    /// Values that are not masked.
    pub visible: Vec<PathRule>,
    /// Lets traces and errors show sensitive values.
    pub show_secrets: bool,
    /// Fields that are not compared with the expected documents.
    pub ignore: Vec<PathRule>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            profile: Profile::Current,
            include_full_xr: false,
            include_function_results: false,
            include_context: false,
            include_connection_xr: false,
            validate: false,
            trace: false,
            now: Duration::from_secs(1_704_067_200),
            seed: 0,
            max_depth: 10,
            max_resources: 10_000,
            sensitive: Vec::new(),
            visible: Vec::new(),
            show_secrets: false,
            ignore: Vec::new(),
        }
    }
}

/// Which releases of `crossplane render` to agree with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Profile {
    /// 2.3 and later, which run Crossplane's own controller.
    #[default]
    Current,
    /// Up to 2.2.
    Classic,
}
