//! Small renders, whose steps are closures.

use kmanifest::Error;
use kmanifest::manifest::Manifest;
use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest::render::{Profile, RenderInputs, RenderOptions, Rendered, Renderer};
use serde_json::{Value, json};

use crate::support::load;

pub(super) const XR: &str =
    "{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, spec: {size: 2}}";

pub(super) fn data(text: &str) -> Value {
    kmanifest::yaml::read(text).unwrap().remove(0)
}

pub(super) fn manifests(text: &str) -> Vec<Manifest> {
    load(text.replace("\n    ", "\n")).into_manifests().unwrap()
}

pub(super) fn composition(kind: &str, steps: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": kind.to_lowercase()},
        "spec": {"compositeTypeRef": {"apiVersion": "example.com/v1", "kind": kind}, "mode": "Pipeline", "pipeline": steps},
    })
}

pub(super) struct Stage {
    pub(super) inputs: RenderInputs,
    pub(super) options: RenderOptions,
    pub(super) renderer: Renderer,
    steps: Vec<Value>,
}

impl Stage {
    pub(super) fn new(xr: &str) -> Self {
        let mut inputs = RenderInputs::default();
        inputs.composite = Some(data(xr).into());
        Self { inputs, options: RenderOptions::default(), renderer: Renderer::default(), steps: Vec::new() }
    }

    pub(super) fn classic(mut self) -> Self {
        self.options.profile = Profile::Classic;
        self
    }

    /// A step with these further settings. It sees the request as JSON, and gives the fields of the response that it sets.
    pub(super) fn step_with(
        mut self,
        settings: &str,
        run: impl Fn(&Value) -> Value + Send + Sync + 'static,
    ) -> Self {
        let (name, mut step) = (format!("step{}", self.steps.len() + 1), data(settings));
        (step["step"], step["functionRef"]) = (json!(name), json!({"name": name}));
        self.steps.push(step);
        self.renderer = self.renderer.with_function(&name, move |request: &FunctionRequest| {
            let mut response = json!(FunctionResponse::to(request));
            response.as_object_mut().unwrap().extend(run(&json!(request)).as_object().unwrap().clone());
            serde_json::from_value(response).unwrap()
        });
        self
    }

    pub(super) fn step(self, run: impl Fn(&Value) -> Value + Send + Sync + 'static) -> Self {
        self.step_with("{}", run)
    }

    pub(super) fn answering(self, response: &str) -> Self {
        let response = data(response);
        self.step(move |_| response.clone())
    }

    /// A step that leaves its request in the context, under `seen`.
    pub(super) fn spying(self, settings: &str) -> Self {
        self.step_with(settings, |request| json!({"context": {"seen": request}}))
    }

    pub(super) fn try_render(&self) -> Result<Rendered, Error> {
        let mut inputs = self.inputs.clone();
        inputs.compositions.insert(0, composition("App", self.steps.clone().into()).into());
        self.renderer.render_now(&inputs, &self.options)
    }

    pub(super) fn render(&self) -> Rendered {
        self.try_render().unwrap()
    }

    pub(super) fn seen(&self) -> Value {
        self.render().context["seen"].clone()
    }

    pub(super) fn failure(&self) -> Error {
        self.try_render().unwrap_err()
    }
}
