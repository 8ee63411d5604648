//! Renders Crossplane Compositions as `crossplane render` does, with no container.
//!
//! ```
//! use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
//! use kmanifest::render::{RenderInputs, RenderOptions, Renderer};
//! use serde_json::json;
//!
//! let xr = json!({"apiVersion": "example.com/v1", "kind": "App", "metadata": {"name": "shop"}});
//! let composition = json!({
//!     "apiVersion": "apiextensions.crossplane.io/v1",
//!     "kind": "Composition",
//!     "metadata": {"name": "app"},
//!     "spec": {
//!         "compositeTypeRef": {"apiVersion": "example.com/v1", "kind": "App"},
//!         "pipeline": [{"step": "settings", "functionRef": {"name": "mine"}}],
//!     },
//! });
//! let mine = |request: &FunctionRequest| {
//!     let mut response = FunctionResponse::to(request);
//!     let settings = response.desired.resources.entry("settings".into()).or_default();
//!     settings.resource = json!({"apiVersion": "v1", "kind": "ConfigMap"}).as_object().cloned();
//!     response
//! };
//! let renderer = Renderer::default().with_function("mine", mine);
//! let rendered = renderer.render_now(&RenderInputs::new(xr, composition), &RenderOptions::default())?;
//! assert_eq!(rendered.resources[0].object["metadata"]["generateName"], "shop-");
//! # Ok::<(), kmanifest::Error>(())
//! ```

pub(crate) mod builtin;
mod check;
mod claim;
mod composed;
mod composite;
mod composition;
mod conditions;
mod expect;
mod function;
mod go;
mod input_error;
mod inputs;
mod lint;
mod location;
mod objects;
mod observed;
mod output;
mod pipeline;
pub mod protocol;
mod renderer;
mod resolve;
mod resources_mode;
mod run;
mod running_step;
mod schema;
mod scripts;
mod secrets;
mod size;
mod store;
mod trace;

pub use function::Function;
use input_error::InputError;
pub use inputs::{Profile, RenderInputs, RenderOptions};
pub use output::{Composed, Rendered};
pub use renderer::Renderer;
#[doc(hidden)]
pub use running_step::RunningStep;
pub use scripts::{Interpreter, ScriptOptions};
pub use trace::{RequirementTrace, Runner, StepChange, StepChangeKind, StepResult, StepTrace};
