//! Runs the steps of one Composition.

mod observed_names;
mod request;

use serde_json::{Map, Value};

use super::builtin::Surroundings;
use super::location::in_step;
use super::objects::through_doubles;
use super::protocol::{
    Condition, FunctionRequest, FunctionResponse, FunctionResult, Requirements, ResultSeverity, State,
};
use super::resolve::{Callee, PYTHONIC, Resolved};
use super::run::Run;
use super::{Profile, StepResult, StepTrace, observed, trace};
use crate::diagnostic::{Code, Diagnostic, Error, Severity, quote};
use crate::manifest::{Manifest, ObjectId};
use crate::object::Read;
use crate::path::Path;

const MOST_CALLS: usize = 6;

/// What the steps so far have come to.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) desired: State,
    pub(super) context: Option<Map<String, Value>>,
    /// Each with the name of its step, and with no secret.
    pub(super) results: Vec<(String, FunctionResult)>,
    pub(super) conditions: Vec<Condition>,
}

struct Step<'a> {
    composition: &'a Manifest,
    path: Path,
    settings: &'a Value,
    /// As functions see it.
    xr: &'a Value,
    function: Resolved,
}

impl Step<'_> {
    fn name(&self) -> &str {
        self.settings["step"].text()
    }
}

impl Run<'_> {
    pub(super) async fn pipeline(
        &mut self,
        composition: &Manifest,
        xr: &Value,
        observed: State,
    ) -> Result<Outcome, Error> {
        let mut steps = Vec::new();
        for (position, settings) in composition.object()["spec"]["pipeline"].items().iter().enumerate() {
            let path = Path::of_keys(&["spec", "pipeline"]).index(position);
            let function = self.renderer.resolve(settings, &self.store, self.options.now).await;
            let at_reference = |error: Error| {
                composition.place(Diagnostic::from(error).with_path(path.key("functionRef").key("name")))
            };
            steps.push(Step { function: function.map_err(at_reference)?, composition, path, settings, xr });
        }
        let mut context = self.store.inputs.context.clone();
        context.values_mut().for_each(through_doubles);
        let mut outcome = Outcome { context: Some(context), ..Outcome::default() };
        for step in &steps {
            let (desired, context) = (std::mem::take(&mut outcome.desired), outcome.context.take());
            let request = FunctionRequest {
                observed: observed.clone(),
                desired,
                context,
                ..FunctionRequest::default()
            };
            let FunctionResponse { desired, context, results, conditions, .. } =
                self.step(step, request).await?;
            (outcome.desired, outcome.context) = (desired, context);
            outcome.results.extend(results.into_iter().map(|result| (step.name().to_owned(), result)));
            outcome.conditions.extend(conditions);
        }
        let known = outcome.desired.resources.keys().chain(observed.resources.keys());
        self.warnings.extend(observed_names::check(composition, known.map(String::as_str)));
        Ok(outcome)
    }

    async fn step(
        &mut self,
        step: &Step<'_>,
        mut request: FunctionRequest,
    ) -> Result<FunctionResponse, Error> {
        let first_context = request.context.clone().filter(|_| self.options.trace).unwrap_or_default();
        let running = self.renderer.running_step.clone().unwrap_or_default();
        running.set(Some(format!("the step {} of {}", quote(step.name()), ObjectId::of(step.xr))));
        let settled = self.settle(step, &mut request).await;
        running.set(None);
        let (mut response, calls) = settled.map_err(|error| self.failure(step, error))?;
        self.secrets.learn_desired(&response.desired);
        for remark in &response.remarks {
            let mut warning = Diagnostic::warning(remark.code, self.secrets.scrub(&remark.message));
            warning.help.clone_from(&remark.help);
            self.warnings.push(in_step(step.composition, &step.path, Some(remark), warning));
        }
        response.results.iter_mut().for_each(|result| result.message = self.secrets.scrub(&result.message));
        let findings: Vec<_> = response.results.iter().map(|result| self.finding(step, result)).collect();
        let fatal = findings.iter().find(|finding| finding.is_error()).cloned();
        if self.options.trace {
            let result = |(result, finding): (&FunctionResult, &Diagnostic)| StepResult {
                severity: finding.severity,
                message: result.message.clone(),
            };
            let changes =
                fatal.is_none().then(|| trace::changes(&request, &first_context, &response, &self.secrets));
            self.record(StepTrace {
                composite: ObjectId::of(step.xr).to_string(),
                step: step.name().to_owned(),
                function: step.function.identity.clone(),
                runner: step.function.callee.runner(),
                calls,
                requirements: trace::requirements(&request),
                changes: changes.unwrap_or_default(),
                results: response.results.iter().zip(&findings).map(result).collect(),
            });
        }
        self.warnings.extend(findings.into_iter().filter(|finding| finding.severity == Severity::Warning));
        fatal.map_or(Ok(response), |fatal| Err(fatal.into()))
    }

    /// Calls the function until it asks for nothing new, and tells how often that was.
    async fn settle(
        &mut self,
        step: &Step<'_>,
        request: &mut FunctionRequest,
    ) -> Result<(FunctionResponse, usize), Error> {
        let bootstrap = request::prepare(request, step, &self.store).await?;
        let mut asked = Requirements::default();
        // Every call of a step draws the same random values, or its requirements might never settle.
        self.steps_run += 1;
        for calls in 1..=MOST_CALLS {
            if self.options.profile == Profile::Classic && step.function.identity == PYTHONIC {
                observed::add_details_as_pythonic(request, &self.store).await?;
            }
            self.secrets.learn_request(request);
            let mut response = self.call(&step.function.callee, request).await?;
            let is_fatal = response.results.iter().any(|result| result.severity == ResultSeverity::Fatal);
            if is_fatal || response.requirements == asked {
                return Ok((response, calls));
            }
            asked = response.requirements.clone();
            let has_news = request::answer(request, &bootstrap, &asked, step.xr, &self.store).await?;
            if calls == 1 && !has_news {
                return Ok((response, calls));
            }
            request.context = response.context.take();
        }
        let message = format!("its requirements have not settled after the limit of {MOST_CALLS} calls");
        Err(Error::new(Code::UnsettledRequirements, message)
            .with_help("ask for the same objects once they have been given"))
    }

    async fn call(&self, callee: &Callee, request: &mut FunctionRequest) -> Result<FunctionResponse, Error> {
        request::tag(request, self.options.profile);
        let mut response = match callee {
            Callee::Builtin(builtin, version) => {
                let seed = self.options.seed ^ self.steps_run.wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let (now, files) = (self.options.now, &self.store.inputs.template_files);
                builtin.call(request, Surroundings { now, seed, files, version: *version })
            }
            Callee::Supplied(function) | Callee::Development(function) => function.run(request).await?,
        };
        self.check_count(response.desired.resources.len())?;
        let FunctionResponse { desired: State { composite, resources }, context, .. } = &mut response;
        let maps = resources.values_mut().chain([composite]).map(|it| &mut it.resource).chain([context]);
        maps.flatten().flat_map(Map::values_mut).for_each(through_doubles);
        Ok(response)
    }

    fn finding(&self, step: &Step, result: &FunctionResult) -> Diagnostic {
        let (name, fault) = (Value::from(step.name()), result.fault.as_ref());
        let said = result
            .message
            .split(char::is_control)
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let mut finding = match result.severity {
            ResultSeverity::Fatal => Diagnostic::error(
                fault.map_or(Code::FatalResult, |fault| fault.code),
                format!("pipeline step {name} returned a fatal result: {said}"),
            ),
            ResultSeverity::Normal => Diagnostic::note(Code::FunctionWarning, said),
            _ => Diagnostic::warning(Code::FunctionWarning, format!("pipeline step {name} warns: {said}")),
        };
        finding.help = fault.and_then(|fault| fault.help.as_deref()).map(|help| self.secrets.scrub(help));
        in_step(step.composition, &step.path, fault, finding)
    }

    fn failure(&self, step: &Step, error: Error) -> Error {
        let mut finding = Diagnostic::from(error);
        finding.message =
            format!("the step {} failed: {}", quote(step.name()), self.secrets.scrub(&finding.message));
        let path = finding.path.take().map_or_else(|| step.path.key("step"), |inner| step.path.join(&inner));
        step.composition.place(finding.with_path(path)).into()
    }
}
