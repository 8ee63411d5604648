//! A step's `KCLInput`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::diagnostic::quote;
use crate::diagnostic::suggest::{did_you_mean, nearest};
use crate::path::Path;
use crate::render::InputError;
use crate::render::protocol::FunctionRequest;
use crate::render::scripts::typed;

const FIELDS: [&str; 7] =
    ["source", "config", "credentials", "dependencies", "params", "resources", "target"];

pub(super) struct Input {
    pub(super) whole: Value,
    pub(super) source: String,
    pub(super) dependencies: String,
    pub(super) params: Map<String, Value>,
    pub(super) config: Config,
    pub(super) target: Target,
    pub(super) resources: Vec<Base>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Default,
    PatchDesired,
    PatchResources,
    Resources,
    Xr,
}

/// The compiler's settings. They are written under the names that `kcl-lib` has for them.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all(deserialize = "camelCase"))]
pub(super) struct Config {
    #[serde(skip_serializing)]
    pub(super) arguments: Vec<String>,
    settings: Vec<String>,
    overrides: Vec<String>,
    #[serde(rename(serialize = "path_selector"))]
    path_selectors: Vec<String>,
    /// It only says where downloads are kept.
    #[serde(rename = "vendor", skip_serializing)]
    _vendor: bool,
    sort_keys: bool,
    show_hidden: bool,
    disable_none: bool,
    debug: bool,
    strict_range_check: bool,
}

/// A resource for the target `PatchResources` to start from.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Base {
    pub(super) name: String,
    pub(super) base: Option<Map<String, Value>>,
}

impl Input {
    pub(super) fn read(request: &FunctionRequest, has_source: bool) -> Result<Self, InputError> {
        let whole = json!(request.input.clone().unwrap_or_default());
        let spec: Map<String, Value> = typed(&whole, &["spec"])?;
        if let Some(unknown) = spec.keys().find(|key| !FIELDS.contains(&key.as_str())) {
            let help = nearest(unknown, FIELDS.into_iter()).map(did_you_mean);
            return Err(InputError { help, ..fault(unknown, format!("unknown field {}", quote(unknown))) });
        }
        let input = Self {
            source: typed(&whole, &["spec", "source"])?,
            dependencies: typed(&whole, &["spec", "dependencies"])?,
            params: typed(&whole, &["spec", "params"])?,
            config: typed(&whole, &["spec", "config"])?,
            resources: typed(&whole, &["spec", "resources"])?,
            target: match typed::<String>(&whole, &["spec", "target"])?.as_str() {
                "PatchDesired" => Target::PatchDesired,
                "PatchResources" => Target::PatchResources,
                "Resources" => Target::Resources,
                "XR" => Target::Xr,
                // As upstream, also for a word that it does not know.
                _ => Target::Default,
            },
            whole,
        };
        if input.source.is_empty() && !has_source {
            return Err(fault("source", "the input needs a `spec.source`"));
        }
        let is_incomplete = |it: &Base| it.name.is_empty() || it.base.is_none();
        if input.target == Target::PatchResources
            && (input.resources.is_empty() || input.resources.iter().any(is_incomplete))
        {
            return Err(fault(
                "resources",
                "the target `PatchResources` needs `resources`, each with a `name` and a `base`",
            ));
        }
        Ok(input)
    }
}

/// At a field of `spec`.
pub(super) fn fault(field: &str, message: impl Into<String>) -> InputError {
    InputError::new(Path::of_keys(&["spec", field]), message)
}
