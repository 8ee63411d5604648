//! The functions that need no container.

mod auto_ready;
mod budget;
mod environment_configs;
mod fieldpath;
mod go_templating;
mod input;
mod merge;
mod object;
mod patch;
mod sequencer;
mod status_transformer;

use std::collections::BTreeMap;
use std::time::Duration;

pub(super) use go_templating::latent_template_faults;
pub(super) use patch::latent::latent_patch_faults;

use super::protocol::{FunctionRequest, FunctionResponse, ResultSeverity};
use super::{InputError, RenderOptions};

/// What a function would otherwise take from its container.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// Since 1970.
    pub(super) now: Duration,
    /// It differs from step to step.
    pub(super) seed: u64,
    /// The texts of files by their paths, for a template whose source is `FileSystem`.
    pub(super) files: &'a BTreeMap<String, String>,
    /// The major and minor version in the tag of the function's package, if it has one.
    pub(super) version: Option<(u32, u32)>,
}

/// Changes a response that starts as a copy of the request. A fault becomes its fatal result.
type Run = fn(&FunctionRequest, &mut FunctionResponse, Surroundings) -> Result<(), InputError>;

pub(super) struct Builtin {
    /// The last part of its package's name.
    pub(super) name: &'static str,
    /// The API group of its input.
    pub(super) group: &'static str,
    run: Run,
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin { name: "function-auto-ready", group: "autoready.fn.crossplane.io", run: auto_ready::run },
    Builtin {
        name: "function-environment-configs",
        group: "environmentconfigs.fn.crossplane.io",
        run: environment_configs::run,
    },
    Builtin {
        name: "function-go-templating",
        group: "gotemplating.fn.crossplane.io",
        run: go_templating::run,
    },
    Builtin { name: "function-patch-and-transform", group: "pt.fn.crossplane.io", run: patch::run },
    Builtin { name: "function-sequencer", group: "sequencer.fn.crossplane.io", run: sequencer::run },
    Builtin {
        name: "function-status-transformer",
        group: "function-status-transformer.fn.crossplane.io",
        run: status_transformer::run,
    },
];

impl Builtin {
    pub(super) fn call(&self, request: &FunctionRequest, around: Surroundings) -> FunctionResponse {
        let mut response = FunctionResponse::to(request);
        if let Err(fault) = (self.run)(request, &mut response, around) {
            report(&mut response, ResultSeverity::Fatal, fault);
        }
        response
    }
}

/// One call of a built-in function, for the tests of recorded calls. `None` if there is none of that name.
#[cfg(feature = "api")]
pub fn call_builtin(
    name: &str,
    request: &FunctionRequest,
    files: &BTreeMap<String, String>,
) -> Option<FunctionResponse> {
    let around = Surroundings { now: RenderOptions::default().now, seed: 0, files, version: None };
    Some(BUILTINS.iter().find(|known| known.name == name)?.call(request, around))
}

fn report(response: &mut FunctionResponse, severity: ResultSeverity, fault: InputError) {
    response.report(severity, &fault.message);
    if let Some(result) = response.results.last_mut() {
        result.fault = Some(fault);
    }
}
