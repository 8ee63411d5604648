//! function-kcl, function-python and the function folders of a project.
//!
//! What each passes and reads back is decided here. An [`Interpreter`] only runs the code.

mod folder;
mod interpreter;
mod kcl;
mod python;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use interpreter::Interpreter;

use super::protocol::{FunctionRequest, FunctionResponse, ResultSeverity};
use super::{Function, InputError, RenderOptions};
use crate::cluster::BoxFuture;
use crate::diagnostic::Error;
use crate::path::Path;

/// Which code a render may run, and where on this machine that code is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptOptions {
    /// Runs KCL code, which can read and write files.
    pub allow_kcl: bool,
    /// Downloads the KCL sources and dependencies that have no local copy.
    pub allow_kcl_fetch: bool,
    /// Runs Python code, with no sandbox.
    pub allow_python: bool,
    /// Local copies of KCL code, by the `source` of a step or the name of a dependency.
    pub kcl_sources: BTreeMap<String, String>,
    /// The folders of a project's own functions, by their names or the endings of those.
    pub function_folders: BTreeMap<String, String>,
}

/// A function that runs the code in its input.
pub(super) struct Language {
    /// The last part of its package's name.
    pub(super) function: &'static str,
    /// The API group of its input.
    pub(super) group: &'static str,
    name: &'static str,
    extra: &'static str,
}

const KCL: Language = Language { function: "function-kcl", group: "krm.kcl.dev", name: "KCL", extra: "kcl" };
const PYTHON: Language = Language {
    function: "function-python",
    group: "python.fn.crossplane.io",
    name: "Python",
    extra: "python-function",
};
pub(super) const LANGUAGES: &[Language] = &[KCL, PYTHON];

impl Language {
    pub(super) fn how_to_allow(&self) -> String {
        let (name, extra, word) = (self.name, self.extra, self.name.to_lowercase());
        format!(
            "it runs {name} code: run `pip install 'kmanifest[{extra}]'` and pass `--allow-{word}` to its command, or `allow_{word}=True` in Python"
        )
    }
}

#[derive(Clone)]
pub(super) struct Scripts {
    pub(super) options: ScriptOptions,
    pub(super) interpreter: Arc<dyn Interpreter>,
    /// What the clock of Python code shows, if the render was given a time.
    pub(super) now: Option<Duration>,
}

#[derive(Clone)]
enum Script {
    Kcl,
    Python,
    Folder(String),
}

impl Scripts {
    /// `wanted` is the name in a step's `functionRef`. One that `is_known` is never matched by its ending.
    pub(super) fn function(
        &self,
        wanted: &str,
        identity: &str,
        is_known: bool,
        now: Duration,
    ) -> Option<Arc<dyn Function>> {
        // A project puts the name of its repository before that of the folder.
        let fits = |name: &str| name == wanted || name == identity || (!is_known && wanted.ends_with(name));
        let folders = self.options.function_folders.iter().filter(|(name, _)| !name.is_empty() && fits(name));
        let script = match folders.max_by_key(|(name, _)| name.len()) {
            Some((_, folder)) => Script::Folder(folder.clone()),
            None if identity == KCL.function && self.options.allow_kcl => Script::Kcl,
            None if identity == PYTHON.function && self.options.allow_python => Script::Python,
            None => return None,
        };
        let now = Some(now).filter(|now| *now != RenderOptions::default().now);
        Some(Arc::new(ScriptFunction { scripts: Self { now, ..self.clone() }, script }))
    }
}

struct ScriptFunction {
    scripts: Scripts,
    script: Script,
}

impl Function for ScriptFunction {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        Box::pin(async move {
            let outcome = match &self.script {
                Script::Kcl => kcl::run(&self.scripts, request, None).await,
                Script::Python => python::run_inline(&self.scripts, request).await,
                Script::Folder(folder) => folder::run(&self.scripts, request, folder).await,
            };
            match outcome {
                Ok(response) => Ok(response),
                Err(Stop::Failed(error)) => Err(error),
                Err(Stop::Fatal(fault)) => {
                    let mut response = FunctionResponse::to(request);
                    response.report(ResultSeverity::Fatal, &fault.message);
                    if let Some(result) = response.results.last_mut() {
                        result.fault = Some(*fault);
                    }
                    Ok(response)
                }
            }
        })
    }
}

/// Why a script has given no response.
enum Stop {
    /// The input or the code is at fault.
    Fatal(Box<InputError>),
    /// The code could not be run.
    Failed(Error),
}

impl From<InputError> for Stop {
    fn from(fault: InputError) -> Self {
        Self::Fatal(Box::new(fault))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The value under `keys`, or the default if there is none.
fn typed<T: DeserializeOwned + Default>(root: &Value, keys: &[&str]) -> Result<T, InputError> {
    let value = keys.iter().fold(root, |value, key| &value[*key]);
    let read = <Option<T> as serde::Deserialize>::deserialize(value).map(Option::unwrap_or_default);
    read.map_err(|cause| InputError::new(Path::of_keys(keys), format!("`{}`: {cause}", keys.join("."))))
}
