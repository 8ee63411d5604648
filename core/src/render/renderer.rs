//! What a render is set up with: functions, schemas and a cluster.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use futures_util::FutureExt;

use super::run::Run;
use super::scripts::Scripts;
use super::{
    Function, Interpreter, RenderInputs, RenderOptions, Rendered, RunningStep, ScriptOptions, StepTrace,
};
use crate::cluster::{Client, MaybeSend, MaybeSync};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Manifest;
use crate::schema::Schemas;

pub(super) trait Dial: Fn(&str) -> Result<Arc<dyn Function>, Error> + MaybeSend + MaybeSync {}
impl<T: Fn(&str) -> Result<Arc<dyn Function>, Error> + MaybeSend + MaybeSync> Dial for T {}

pub(super) trait Observer: Fn(&StepTrace) + MaybeSend + MaybeSync {}
impl<T: Fn(&StepTrace) + MaybeSend + MaybeSync> Observer for T {}

pub(super) trait Finder:
    Fn(&[&Manifest], &mut Schemas) -> Vec<Diagnostic> + MaybeSend + MaybeSync
{
}
impl<T: Fn(&[&Manifest], &mut Schemas) -> Vec<Diagnostic> + MaybeSend + MaybeSync> Finder for T {}

/// Renders XRs with the built-in functions, and with whatever else it is given. Clones are cheap.
#[derive(Clone, Default)]
pub struct Renderer {
    pub(super) functions: BTreeMap<String, Arc<dyn Function>>,
    pub(super) dial: Option<Arc<dyn Dial>>,
    pub(super) scripts: Option<Scripts>,
    pub(super) schemas: Schemas,
    pub(super) finder: Option<Arc<dyn Finder>>,
    pub(super) client: Option<Client>,
    pub(super) observer: Option<Arc<dyn Observer>>,
    pub(super) running_step: Option<RunningStep>,
}

impl Renderer {
    /// Has `function` run the steps that refer to `name`, or to a package of that name, even if it is built in.
    #[must_use]
    pub fn with_function(mut self, name: &str, function: impl Function + 'static) -> Self {
        self.functions.insert(name.to_owned(), Arc::new(function));
        self
    }

    /// Allows the `Development` annotation of Functions. `dial` gives the function at the address that it names.
    #[must_use]
    pub fn with_development(
        self,
        dial: impl Fn(&str) -> Result<Arc<dyn Function>, Error> + MaybeSend + MaybeSync + 'static,
    ) -> Self {
        Self { dial: Some(Arc::new(dial)), ..self }
    }

    /// Has `interpreter` run the code of function-kcl, function-python and function folders, as far as `options` allow.
    #[must_use]
    pub fn with_scripts(self, options: ScriptOptions, interpreter: impl Interpreter + 'static) -> Self {
        Self { scripts: Some(Scripts { options, interpreter: Arc::new(interpreter), now: None }), ..self }
    }

    /// Reads from a cluster what the inputs lack. It never writes.
    #[must_use]
    pub fn with_cluster(self, client: Client) -> Self {
        Self { client: Some(client), ..self }
    }

    /// Validates against these schemas, besides the XRDs of the inputs.
    #[must_use]
    pub fn with_schemas(self, schemas: Schemas) -> Self {
        Self { schemas, ..self }
    }

    /// Before validation, lets `find` add the schemas that the rendered objects lack. Its findings are the report's notes.
    #[must_use]
    pub fn finding_schemas_with(
        self,
        find: impl Fn(&[&Manifest], &mut Schemas) -> Vec<Diagnostic> + MaybeSend + MaybeSync + 'static,
    ) -> Self {
        Self { finder: Some(Arc::new(find)), ..self }
    }

    /// Tells `observer` of each traced step as it ends, and so also of those before a failure.
    #[must_use]
    pub fn observed_by(self, observer: impl Fn(&StepTrace) + MaybeSend + MaybeSync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Keeps `step` up to date, for one render at a time.
    #[doc(hidden)]
    #[must_use]
    pub fn noting_step_in(self, step: &RunningStep) -> Self {
        Self { running_step: Some(step.clone()), ..self }
    }

    /// Runs the XR's Composition. A fatal result is an error; what validation finds is not.
    pub async fn render(&self, inputs: &RenderInputs, options: &RenderOptions) -> Result<Rendered, Error> {
        Box::pin(Run::new(self, inputs, options).all()).await
    }

    /// As [`Renderer::render`], where nothing has to be waited for: with built-in functions and closures.
    pub fn render_now(&self, inputs: &RenderInputs, options: &RenderOptions) -> Result<Rendered, Error> {
        let waits = || Error::new(Code::InvalidArgument, "a function or the cluster has to be waited for");
        self.render(inputs, options).now_or_never().ok_or_else(waits)?
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Renderer").field("functions", &self.functions.keys()).finish_non_exhaustive()
    }
}
