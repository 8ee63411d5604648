//! function-patch-and-transform: makes resources from bases, and copies values between them and the XR.

mod connection;
mod convert;
pub(super) mod latent;
mod patches;
mod plan;
mod readiness;
mod shape;
mod strings;
mod transform;

use std::collections::{BTreeMap, BTreeSet};

use super::budget::{Budget, STEP};
use super::input::{Input, repeated_name, without_unknown_fields};
use super::object::{Object, body, environment, field, set_environment, text, typed};
use super::{Surroundings, report};
use crate::diagnostic::quote;
use crate::render::InputError;
use crate::render::protocol::{
    FunctionRequest, FunctionResponse, Ready, Resource, ResultSeverity, SecretBytes,
};
use patches::{Miss, Patch, Side};
use plan::{Plan, Template};

const FIRST_STRICT_RELEASE: (u32, u32) = (0, 4);

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    around: Surroundings,
) -> Result<(), InputError> {
    let is_lenient = around.version.is_some_and(|version| version < FIRST_STRICT_RELEASE);
    let known = is_lenient
        .then(|| without_unknown_fields(request.input.as_ref(), shape::INPUT, &mut response.remarks));
    let input = Input::read(known.as_ref().or(request.input.as_ref()), shape::INPUT)?;
    let mut budget = Budget::default();
    let plan = Plan::read(&input.root(), around.version, &mut budget)?;
    let mut work = Work::new(request, budget);
    for patch in &plan.environment {
        match work.apply(patch, None, &mut Object::new()) {
            Err(Miss::NotFound(_)) if !patch.is_required => {}
            Err(Miss::NotFound(fault) | Miss::Fatal(fault)) => return Err(fault),
            Ok(()) => {}
        }
    }
    let (mut ready, mut names) = (Ready::Unspecified, BTreeSet::new());
    for template in &plan.templates {
        // With no base, it changes the earlier one.
        if !names.insert(template.name) && template.at.get("base").is_set() {
            response.remarks.push(repeated_name(template.name, template.at.path.key("name")));
        }
        match work.compose(template, response)? {
            Some(resource) => drop(work.resources.insert(template.name.to_owned(), resource)),
            None => ready = Ready::False,
        }
    }
    // Crossplane 2 writes no Secret for an XR, so the function composes one.
    let composite = body(&request.observed.composite);
    if !work.details.is_empty() && !field(composite, "spec.crossplane").is_null() {
        let settings = input.root().get("writeConnectionSecretToRef");
        let secret = connection::secret(composite, &work.details, &settings, &plan.secret, &mut work.budget)?;
        work.resources.insert(format!("{}-connection-secret", text(composite, "metadata.name")), secret);
    }
    response.desired.composite =
        Resource { resource: Some(work.composite), connection_details: work.details, ready };
    response.desired.resources = work.resources;
    set_environment(response, work.environment);
    Ok(())
}

/// What is desired so far. A fatal result leaves all of it out of the response.
struct Work<'a> {
    request: &'a FunctionRequest,
    composite: Object,
    details: BTreeMap<String, SecretBytes>,
    resources: BTreeMap<String, Resource>,
    environment: Object,
    /// Upstream passes what it patches through JSON, which turns whole doubles into integers.
    environment_is_patched: bool,
    budget: Budget,
}

impl<'a> Work<'a> {
    fn new(request: &'a FunctionRequest, budget: Budget) -> Self {
        let mut composite = body(&request.desired.composite).clone();
        for key in ["apiVersion", "kind"] {
            composite.insert(key.to_owned(), text(body(&request.observed.composite), key).into());
        }
        Self {
            request,
            composite,
            details: request.desired.composite.connection_details.clone(),
            resources: request.desired.resources.clone(),
            environment: typed(environment(request)),
            environment_is_patched: false,
            budget,
        }
    }

    /// `None` if the resource is not to be created yet.
    fn compose(
        &mut self,
        template: &Template,
        response: &mut FunctionResponse,
    ) -> Result<Option<Resource>, InputError> {
        let (mut object, mut ready) = (self.base(template)?, Ready::Unspecified);
        let observed = self.request.observed.resources.get(template.name);
        if let Some(observed) = observed {
            keep_identity(&mut object, body(observed));
            self.collect_details(template, observed)?;
            match readiness::is_ready(&template.checks, body(observed)) {
                Ok(true) => ready = Ready::True,
                Ok(false) => {}
                Err(fault) => report(response, ResultSeverity::Warning, fault),
            }
        }
        for patch in template.patches.iter().flat_map(|set| set.iter()) {
            match self.apply(patch, observed.map(body), &mut object) {
                Err(Miss::Fatal(fault)) => return Err(fault),
                Err(Miss::NotFound(fault)) if patch.is_required => {
                    let is_withheld = patch.to == Side::Resource && observed.is_none();
                    let outcome = if is_withheld { "is not created yet" } else { "lacks a required patch" };
                    let message =
                        format!("the resource {} {outcome}: {}", quote(template.name), fault.message);
                    self.budget.spend(STEP * STEP, &patch.at)?;
                    report(response, ResultSeverity::Warning, InputError { message, ..fault });
                    if is_withheld {
                        return Ok(None);
                    }
                }
                _ => {}
            }
        }
        Ok(Some(Resource { resource: Some(object), ready, ..Resource::default() }))
    }

    fn base(&mut self, template: &Template) -> Result<Object, InputError> {
        let base = template.at.get("base");
        if let Some(object) = base.value.as_object() {
            return base.need_filled("kind").map(|_| object.clone());
        }
        let Some(earlier) = self.resources.get(template.name) else {
            let name = quote(template.name);
            return Err(template
                .at
                .fault(format!("the resource {name} has no `base`, and no earlier step makes it")));
        };
        let mut earlier = serde_json::Value::from(body(earlier).clone());
        self.budget.spend_on(&earlier, 0, &template.at)?;
        Ok(earlier.as_object_mut().map(std::mem::take).unwrap_or_default())
    }

    fn collect_details(&mut self, template: &Template, observed: &Resource) -> Result<(), InputError> {
        for detail in &template.details {
            let Some(value) = detail.find(observed) else { continue };
            self.budget.spend(value.0.len(), &detail.from)?;
            self.details.insert(detail.name.to_owned(), value);
        }
        Ok(())
    }

    fn apply(&mut self, patch: &Patch, observed: Option<&Object>, desired: &mut Object) -> Result<(), Miss> {
        self.budget.spend(STEP, &patch.at)?;
        let (source, has_integers) = match (patch.from, observed) {
            (Side::Composite, _) => (body(&self.request.observed.composite), false),
            (Side::Environment, _) => (&self.environment, self.environment_is_patched),
            (Side::Resource, Some(observed)) => (observed, false),
            (Side::Resource, None) => return Ok(()),
        };
        let value = patch.value(source, has_integers, &mut self.budget)?;
        let target = match patch.to {
            Side::Composite => &mut self.composite,
            Side::Environment => &mut self.environment,
            Side::Resource => desired,
        };
        patch.write(&value, target, &mut self.budget)?;
        self.environment_is_patched |= patch.to == Side::Environment;
        Ok(())
    }
}

/// A resource that exists keeps its name and its namespace, or its lack of one.
fn keep_identity(desired: &mut Object, observed: &Object) {
    for key in ["namespace", "name"] {
        let value = text(observed, &format!("metadata.{key}"));
        if !value.is_empty() && field(desired, "metadata").is_null() {
            desired.insert("metadata".to_owned(), Object::new().into());
        }
        let Some(metadata) = desired.get_mut("metadata").and_then(|it| it.as_object_mut()) else { continue };
        match value {
            "" => metadata.shift_remove(key),
            _ => metadata.insert(key.to_owned(), value.into()),
        };
    }
}
