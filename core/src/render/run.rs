//! One render from its inputs to its documents, nested XRs included.

use std::collections::VecDeque;

use serde_json::Value;

use super::composite::{Composite, definition};
use super::objects::{controller, overlay};
use super::observed::{self, Observed};
use super::output::Composing;
use super::pipeline::Outcome;
use super::protocol::{Ready, State};
use super::resources_mode::Converted;
use super::secrets::Secrets;
use super::store::Store;
use super::{
    Composed, Profile, RenderInputs, RenderOptions, Rendered, Renderer, StepTrace, claim, composed,
    composition, resolve,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::{Manifest, ObjectId};
use crate::object::Read;
use crate::path::Path;

pub(super) struct Run<'a> {
    pub(super) renderer: &'a Renderer,
    pub(super) options: &'a RenderOptions,
    pub(super) store: Store<'a>,
    pub(super) secrets: Secrets,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) steps_run: u64,
    resources: Vec<Composed>,
    trace: Vec<StepTrace>,
}

/// An XR that is still to be rendered.
struct Pending<'a> {
    xr: Value,
    composition: &'a Manifest,
    /// Its own position among the composed resources.
    position: Option<usize>,
    depth: usize,
    /// Only a legacy XR can have a claim.
    is_claimed: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(renderer: &'a Renderer, inputs: &'a RenderInputs, options: &'a RenderOptions) -> Self {
        let store = Store {
            inputs,
            client: renderer.client.as_ref(),
            profile: options.profile,
            has_implied_steps: false,
        };
        let (resources, warnings, trace) = Default::default();
        let secrets = Secrets::new(options);
        Self { renderer, options, store, secrets, resources, warnings, trace, steps_run: 0 }
    }

    pub(super) async fn all(mut self) -> Result<Rendered, Error> {
        let inputs = self.store.inputs;
        inputs.compositions.iter().try_for_each(composition::check_type)?;
        self.warnings = resolve::check_functions(&inputs.functions)?;
        let given = self.composite().await?;
        let claimed = claim::composite(&given, &self.store, &mut self.warnings).await?;
        let (is_claimed, xr) = (claimed.is_some(), claimed.unwrap_or_else(|| given.clone()));
        let xrd = definition(xr.object(), &inputs.xrds);
        if let (None, [other]) = (xrd, inputs.xrds.as_slice())
            && inputs.compositions.len() < 2
        {
            let message = format!("this does not define the XR {}", ObjectId::of(xr.object()));
            return Err(composition::misfit(other, Path::of_keys(&["spec", "names"]), message));
        }
        let mut nested: Vec<_> = inputs.compositions.iter().collect();
        let implied;
        let own = match composition::select(&xr, xrd.map(Manifest::object), &nested, &mut self.warnings)? {
            Some(own) if inputs.python.is_none() => own,
            _ => {
                implied = composition::implied(xr.object(), inputs.python.as_deref(), &self.store).await?;
                &implied
            }
        };
        nested.retain(|other| !std::ptr::eq(*other, own));

        let mut queue = VecDeque::from([Pending {
            xr: xr.object().clone(),
            composition: own,
            position: None,
            depth: 0,
            is_claimed,
        }]);
        let mut done = Vec::new();
        while let Some(pending) = queue.pop_front() {
            done.push(self.compose(pending, &nested, &mut queue).await?);
        }
        let validation = match self.options.validate {
            true => Some(self.validate(&given, &xr, done.first(), &self.resources).await?),
            false => None,
        };
        Ok(Rendered { validation, ..self.finish(&done) })
    }

    async fn composite(&self) -> Result<Manifest, Error> {
        let xr = match (&self.store.inputs.composite, &self.store.inputs.composite_ref, self.store.client) {
            (Some(xr), ..) => xr.clone(),
            (_, Some(target), Some(client)) => {
                let target = client.resolve_named(target).await?;
                client.get(&target).await?.ok_or_else(|| target.not_found())?.into()
            }
            _ => {
                return Err(Error::new(
                    Code::InvalidArgument,
                    "a render needs an XR, or a cluster and the name of one",
                ));
            }
        };
        match xr.object().name() {
            "" => Err(composition::misfit(&xr, Path::of_keys(&["metadata", "name"]), "the XR needs a name")),
            _ => Ok(xr),
        }
    }

    async fn compose<'c>(
        &mut self,
        Pending { xr, composition, position, depth, is_claimed }: Pending<'c>,
        nested: &[&'c Manifest],
        queue: &mut VecDeque<Pending<'c>>,
    ) -> Result<Composing, Error> {
        if depth > self.options.max_depth {
            let (id, limit) = (ObjectId::of(&xr), self.options.max_depth);
            let message = format!("{id} is nested deeper than the limit of {limit} levels (`max_depth`)");
            return Err(composition.place(Diagnostic::error(Code::LimitExceeded, message)).into());
        }
        composition::check(composition, &xr)?;
        let converted = Converted::of(composition, &mut self.warnings)?;
        if converted.is_none() {
            composition::check_pipeline(composition)?;
        }
        let (inputs, profile) = (self.store.inputs, self.options.profile);
        let xrd = definition(&xr, &inputs.xrds);
        let mut xr = Composite::new(xr, xrd, self.store.has_cluster())?;
        xr.is_legacy |= is_claimed;
        let given: Vec<_> =
            inputs.observed.iter().filter(|it| belongs(it.object(), &xr.given, depth, nested)).collect();
        let observed = observed::gather(&xr, &given, &self.store, &mut self.warnings).await?;

        let composition_name = composition.object().name().to_owned();
        let mut work =
            Composing { xr, composition_name, outcome: None, resources: Vec::new(), overrides: Vec::new() };
        if profile == Profile::Classic || !(work.xr.is_paused() || work.xr.is_being_deleted()) {
            let seen = work.xr.as_seen(profile, composition.object(), observed.values());
            let state = observed::state(&work.xr, &seen, &observed, &self.store).await?;
            work.outcome = Some(match &converted {
                Some(converted) => self.converted_pipeline(converted, &seen, state).await?,
                None => self.pipeline(composition, &seen, state).await?,
            });
            self.complete(&mut work, &observed, position).map_err(|error| {
                let field = if converted.is_some() { "resources" } else { "pipeline" };
                let mut finding = Diagnostic::from(error).with_path(Path::of_keys(&["spec", field]));
                finding.message = self.secrets.scrub(&finding.message);
                composition.place(finding)
            })?;
        }
        for resource in &work.resources {
            let xrd = definition(&resource.object, &inputs.xrds).map(Manifest::object);
            if let Some(composition) = composition::choose(&resource.object, xrd, nested) {
                let mut xr = observed.get(&resource.key).cloned().unwrap_or_default();
                overlay(&mut xr, resource.object.clone());
                composed::give_name(&mut xr, &resource.key, &work.xr);
                queue.push_back(Pending {
                    xr,
                    composition,
                    position: Some(self.resources.len()),
                    depth: depth + 1,
                    is_claimed: false,
                });
            }
            self.resources.push(resource.clone());
        }
        Ok(work)
    }

    async fn converted_pipeline(
        &mut self,
        converted: &Converted<'_>,
        xr: &Value,
        observed: State,
    ) -> Result<Outcome, Error> {
        let earlier = self.warnings.len();
        self.store.has_implied_steps = true;
        let outcome = self.pipeline(&converted.pipeline, xr, observed).await;
        self.store.has_implied_steps = false;
        let new = self.warnings.split_off(earlier);
        self.warnings.extend(new.into_iter().map(|warning| converted.as_written(warning)));
        outcome.map_err(|error| converted.as_written(error.into()).into())
    }

    fn complete(
        &mut self,
        work: &mut Composing,
        observed: &Observed,
        parent: Option<usize>,
    ) -> Result<(), Error> {
        let desired =
            work.outcome.as_mut().map(|it| std::mem::take(&mut it.desired.resources)).unwrap_or_default();
        for (key, resource) in desired {
            let (mut object, observed) = (resource.resource.unwrap_or_default().into(), observed.get(&key));
            let of_type = composed::warn_of_lacking_type(&object, &key);
            for warning in composed::keep_strings(&mut object, &key).into_iter().chain(of_type) {
                self.warnings.push(Diagnostic { message: self.secrets.scrub(&warning.message), ..warning });
            }
            if let Some(asked) =
                composed::complete(&mut object, &key, &work.xr, observed, self.options.profile)?
            {
                let [key, asked, home] = [&key, &asked, work.xr.given.namespace()].map(Value::from);
                let message = format!(
                    "cannot create composed resource {key} in namespace {asked}, using XR namespace {home} instead"
                );
                self.warnings.push(Diagnostic::warning(Code::InvalidComposed, self.secrets.scrub(&message)));
                work.overrides.push(message);
            }
            object.sort_all_objects();
            work.resources.push(Composed {
                key,
                object,
                ready: resource.ready == Ready::True,
                observed: observed.is_some(),
                parent,
            });
        }
        for warning in composed::warn_of_shared_identities(&work.resources) {
            self.warnings.push(Diagnostic { message: self.secrets.scrub(&warning.message), ..warning });
        }
        Ok(())
    }

    pub(super) fn check_count(&self, more: usize) -> Result<(), Error> {
        let limit = self.options.max_resources;
        match self.resources.len().saturating_add(more) > limit {
            true => Err(Error::new(
                Code::LimitExceeded,
                format!("more resources are composed than the limit of {limit} (`max_resources`)"),
            )),
            false => Ok(()),
        }
    }

    pub(super) fn record(&mut self, step: StepTrace) {
        self.renderer.observer.iter().for_each(|observer| observer(&step));
        self.trace.push(step);
    }

    /// The first of `done` is the XR that was asked for.
    fn finish(self, done: &[Composing]) -> Rendered {
        let (options, top) = (self.options, || done.iter().take(1));
        let mut documents: Vec<_> = top().map(|it| it.composite(options)).collect();
        documents.extend(top().filter(|_| options.include_connection_xr).map(Composing::connection));
        documents.extend(self.resources.iter().map(|it| match options.profile {
            Profile::Current => super::conditions::normalised(it.object.clone()),
            Profile::Classic => it.object.clone(),
        }));
        documents.extend(
            done.iter()
                .filter(|_| options.include_function_results)
                .flat_map(|it| it.results(options.profile)),
        );
        documents.extend(top().filter(|_| options.include_context).filter_map(Composing::context));
        documents.iter_mut().for_each(Value::sort_all_objects);
        Rendered {
            composite: documents.first().cloned().unwrap_or_default(),
            ready: top().any(Composing::is_ready),
            context: top().find_map(|it| it.outcome.as_ref()?.context.clone()).unwrap_or_default(),
            documents,
            resources: self.resources,
            warnings: self.warnings,
            trace: self.trace,
            validation: None,
            secrets: self.secrets,
            ignored: options.ignore.clone(),
        }
    }
}

/// An observed resource is the first XR's, unless its controller is of a kind that is rendered as a nested XR.
fn belongs(object: &Value, xr: &Value, depth: usize, nested: &[&Manifest]) -> bool {
    let is_nested = |owner: &&Value| {
        nested.iter().any(|it| composition::is_for(it, &owner["apiVersion"], &owner["kind"]))
    };
    match controller(object).filter(is_nested) {
        Some(owner) => owner["kind"] == xr["kind"] && owner["name"] == xr.name(),
        None => depth == 0,
    }
}
