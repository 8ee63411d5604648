//! Rendering Compositions with the built-in functions.

use std::collections::BTreeMap;

use serde_json::Value;

use super::load::Object;
use super::validate::ValidationReport;
use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Manifest;
use crate::render::{self, Composed, RenderInputs, RenderOptions, Renderer, StepTrace};

requests! {
    /// What a render reads besides the XR and its Composition.
    #[derive(Default)]
    #[serde(default)]
    struct RenderSources {
        /// The Functions that steps refer to. With none, a step's input or name tells which is meant.
        functions: Vec<Input>,
        /// The composed resources that exist.
        observed: Vec<Input>,
        /// Objects that functions may ask for.
        required: Vec<Input>,
        /// Secrets for the credentials of steps.
        credentials: Vec<Input>,
        /// OpenAPI v3 documents with the schemas that functions may ask for.
        required_schemas: Vec<Input>,
        /// XRDs, for the defaults and the layout of XRs.
        xrds: Vec<Input>,
        /// The context of the first step.
        context: Object,
        /// The texts of files by their paths, for templates whose source is `FileSystem`.
        template_files: BTreeMap<String, String>,
    }

    /// What to render.
    struct RenderRequest {
        /// The XR.
        pub(in crate::api) composite: Vec<Input>,
        /// The first that fits the XR is its Composition. The others render the XRs among the composed resources.
        #[serde(default)]
        compositions: Vec<Input>,
        /// What else is read.
        #[serde(default)]
        sources: RenderSources,
        /// The documents that the render is expected to give.
        #[serde(default)]
        expect: Option<Vec<Input>>,
        /// How to render.
        #[serde(default)]
        options: RenderOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

answers! {
    /// What a render gives. Its objects are whole, secrets included.
    struct Rendered {
        /// Whether validation has found no error, and the documents are as expected, where either was asked for.
        ok: bool,
        /// What `crossplane render` prints: the XR, the composed resources, and whatever the options include.
        #[cfg_attr(feature = "describe", schemars(with = "Vec<Object>"))]
        documents: Vec<Value>,
        /// Those documents as YAML.
        text: String,
        /// The XR, which is the first document.
        #[cfg_attr(feature = "describe", schemars(with = "Object"))]
        composite: Value,
        /// Whether it is ready.
        ready: bool,
        /// The composed resources by their keys, then those of nested XRs.
        resources: Vec<Composed>,
        /// The context after the last step.
        context: Object,
        /// Those of functions, and of Crossplane.
        warnings: Vec<Diagnostic>,
        /// If it was asked for: each step, in the order in which they ran.
        trace: Vec<StepTrace>,
        /// If it was asked for: a row for the XR, then one for each of `resources`.
        validation: Option<ValidationReport>,
        /// If the documents are not as expected: a unified diff, masked.
        differences: Option<String>,
    }
}

impl Rendered {
    pub(in crate::api) fn of(rendered: render::Rendered, expected: Option<&[Value]>) -> Self {
        let differences = expected.and_then(|expected| rendered.differences(expected));
        let text = rendered.to_yaml();
        let render::Rendered {
            documents,
            composite,
            ready,
            resources,
            context,
            warnings,
            trace,
            validation,
            ..
        } = rendered;
        let ok = differences.is_none() && validation.as_ref().is_none_or(|report| report.ok);
        let validation = validation.map(|report| ValidationReport::of(report, None));
        Self {
            ok,
            documents,
            text,
            composite,
            ready,
            resources,
            context,
            warnings,
            trace,
            validation,
            differences,
        }
    }
}

/// With the expected documents, if there are any.
type LoadedRender = (RenderInputs, RenderOptions, Option<Vec<Value>>);

impl RenderRequest {
    pub(in crate::api) fn load(self, context: &Context) -> Result<LoadedRender, Failure> {
        let Self { composite, compositions, sources, expect, options, reading } = self;
        let read = |inputs: Vec<Input>, shape| match inputs.is_empty() {
            true => Ok(Vec::new()),
            false => context.load_whole(inputs, shape, &reading),
        };
        let load = |inputs| read(inputs, Shape::Manifests);
        let mut composites = load(composite)?;
        if composites.len() > 1 {
            let message = format!("expected one XR, and found {} objects", composites.len());
            return Err(Error::new(Code::InvalidArgument, message).into());
        }
        let inputs = RenderInputs {
            composite: composites.pop(),
            compositions: load(compositions)?,
            functions: load(sources.functions)?,
            observed: load(sources.observed)?,
            required: load(sources.required)?,
            credentials: load(sources.credentials)?,
            required_schemas: read(sources.required_schemas, Shape::Data)?
                .into_iter()
                .map(Manifest::into_object)
                .collect(),
            xrds: load(sources.xrds)?,
            context: sources.context,
            template_files: sources.template_files,
            ..RenderInputs::default()
        };
        let expected = expect.map(|inputs| read(inputs, Shape::Data)).transpose()?;
        Ok((inputs, options, expected.map(|all| all.into_iter().map(Manifest::into_object).collect())))
    }
}

pub(in crate::api) fn render(request: RenderRequest, context: &Context) -> Result<Rendered, Failure> {
    let (inputs, options, expected) = request.load(context)?;
    let rendered = Renderer::default().with_schemas(context.schemas.clone()).render_now(&inputs, &options)?;
    Ok(Rendered::of(rendered, expected.as_deref()))
}
