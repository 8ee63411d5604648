//! Rendering with a cluster, with the host language's own functions, and with functions over gRPC.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::target::Target;
use crate::api::jobs::exchange::ViaHost;
use crate::api::jobs::scope::Scope;
use crate::api::operations::render::{RenderRequest, Rendered};
use crate::api::{Failure, request};
use crate::cluster::{BoxFuture, seconds};
use crate::diagnostic::{Code, Error, quote};
use crate::render::protocol::{FunctionRequest, FunctionResponse};
use crate::render::{Function, Interpreter, Renderer, RunningStep, ScriptOptions, StepTrace};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// The callback that is no function, but does the tasks of an [`Interpreter`].
const INTERPRETER: &str = "kmanifest:interpreter";

requests! {
    /// A render that may have to wait.
    struct RenderJobRequest {
        /// What to render.
        render: RenderRequest,
        /// In place of the XR itself, one of the cluster.
        #[serde(default)]
        target: Option<Target>,
        /// Whether the job's connection fills the gaps in the inputs.
        #[serde(default)]
        use_cluster: bool,
        /// In place of a Composition: Python source or the path of a class, as the one step of function-pythonic.
        #[serde(default)]
        python: Option<String>,
        /// The names of the functions that the host runs, each as a need of the kind `call`.
        #[serde(default)]
        callbacks: Vec<String>,
        /// The gRPC addresses of functions, by their names.
        #[serde(default)]
        addresses: BTreeMap<String, String>,
        /// Lets the `Development` annotation of a Function name its address.
        #[serde(default)]
        allow_development: bool,
        /// Lets the host's interpreter run KCL code.
        #[serde(default)]
        allow_kcl: bool,
        /// Lets it download the KCL sources and dependencies that have no local copy.
        #[serde(default)]
        allow_kcl_fetch: bool,
        /// Lets the host's interpreter run the code of function-python and of Python function folders.
        #[serde(default)]
        allow_python: bool,
        /// Local copies of KCL code, by the `source` of a step or the name of a dependency.
        #[serde(default)]
        kcl_sources: BTreeMap<String, String>,
        /// The folders of a project's own functions, by their names.
        #[serde(default)]
        function_folders: BTreeMap<String, String>,
        /// The seconds that it may wait in all: 60.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
    }
}

answers! {
    /// A render, or its failure.
    struct RenderOutcome {
        /// What it has given.
        rendered: Option<Rendered>,
        /// Why it has given nothing.
        failure: Option<Failure>,
        /// The traced steps up to that failure.
        trace: Vec<StepTrace>,
    }
}

pub(in crate::api::jobs) async fn render(
    request: RenderJobRequest,
    scope: &Scope,
) -> Result<RenderOutcome, Failure> {
    let mut renderer = functions(&request, scope)?.with_schemas(scope.host.schemas.clone());
    let (mut inputs, options, expected) = request.render.load(&scope.host.context())?;
    inputs.python = request.python;
    if request.use_cluster {
        let client = scope.client().await?;
        if let Some(target) = request.target {
            inputs.composite_ref = Some(target.typed(&client).await?);
        }
        renderer = renderer.with_cluster(client);
    }
    let trace = Arc::new(Mutex::new(Vec::new()));
    let steps = Arc::clone(&trace);
    let renderer = renderer
        .observed_by(move |step| steps.lock().unwrap_or_else(PoisonError::into_inner).push(step.clone()));

    let timeout = request.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let step = RunningStep::default();
    let renderer = renderer.noting_step_in(&step);
    let late = || step.timeout_error(&seconds::spell(timeout));
    Ok(match scope.within(timeout, renderer.render(&inputs, &options)).await.unwrap_or_else(|| Err(late())) {
        Ok(rendered) => RenderOutcome {
            rendered: Some(Rendered::of(rendered, expected.as_deref())),
            failure: None,
            trace: Vec::new(),
        },
        Err(error) => {
            let trace = std::mem::take(&mut *trace.lock().unwrap_or_else(PoisonError::into_inner));
            RenderOutcome { rendered: None, failure: Some(Failure::from(error).on_cluster()), trace }
        }
    })
}

fn functions(request: &RenderJobRequest, scope: &Scope) -> Result<Renderer, Error> {
    let network = scope.host.network;
    let dial = move |address: &str| match network {
        Some(network) => network.dial(address),
        None => Err(Error::new(Code::Unsupported, "this build cannot call functions over gRPC")
            .with_help("supply the function as code")),
    };
    let mut renderer = Renderer::default();
    for (name, address) in &request.addresses {
        renderer = renderer.with_function(name, Shared(dial(address)?));
    }
    for name in &request.callbacks {
        let host = ViaHost(Arc::clone(&scope.exchange));
        renderer = match name.as_str() {
            INTERPRETER => renderer.with_scripts(script_options(request), HostInterpreter(host)),
            _ => renderer.with_function(name, Callback { name: name.clone(), host }),
        };
    }
    Ok(if request.allow_development { renderer.with_development(dial) } else { renderer })
}

fn script_options(request: &RenderJobRequest) -> ScriptOptions {
    ScriptOptions {
        allow_kcl: request.allow_kcl,
        allow_kcl_fetch: request.allow_kcl_fetch,
        allow_python: request.allow_python,
        kcl_sources: request.kcl_sources.clone(),
        function_folders: request.function_folders.clone(),
    }
}

struct HostInterpreter(ViaHost);

impl Interpreter for HostInterpreter {
    fn perform(&self, task: String) -> BoxFuture<'_, Result<String, Error>> {
        Box::pin(async move {
            let reply = self.0.call(INTERPRETER, task.into_bytes()).await;
            let reply = reply.map_err(|cause| {
                Error::new(Code::FunctionFailed, format!("running its code raised {cause}"))
            })?;
            Ok(String::from_utf8_lossy(&reply).into_owned())
        })
    }
}

struct Shared(Arc<dyn Function>);

impl Function for Shared {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        self.0.run(request)
    }
}

struct Callback {
    name: String,
    host: ViaHost,
}

impl Function for Callback {
    fn run<'a>(&'a self, request: &'a FunctionRequest) -> BoxFuture<'a, Result<FunctionResponse, Error>> {
        Box::pin(async move {
            let failed = |fault: &str| {
                Error::new(Code::FunctionFailed, format!("the function {} {fault}", quote(&self.name)))
            };
            let reply = self.host.call(&self.name, serde_json::to_vec(request).unwrap_or_default()).await;
            let reply = reply.map_err(|cause| failed(&format!("raised {cause}")))?;
            let response = serde_json::from_slice(&reply).ok().filter(Value::is_object);
            let response = response.ok_or_else(|| failed("must give a response, as a map of JSON data"))?;
            request::decode(response)
                .map_err(|failure| failed(&format!("gave a faulty response: {}", failure.error.message)))
        })
    }
}
