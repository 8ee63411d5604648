//! function-status-transformer: sets the XR's conditions, and makes events, from the conditions of resources.

mod matcher;

use std::collections::BTreeSet;

use serde_json::Value;

use super::budget::{Budget, beyond};
use super::input::Shape::{self, Flag, List, Text};
use super::input::{Fields, Input, Node};
use super::{Surroundings, report};
use crate::diagnostic::Code;
use crate::render::InputError;
use crate::render::go::template::{self, MissingKey, Settings};
use crate::render::protocol::{
    Condition, ConditionStatus, FunctionRequest, FunctionResponse, FunctionResult, ResultSeverity, Target,
};
use matcher::Groups;

const INPUT: Fields = &[("statusConditionHooks", List(&Shape::Fields(HOOK)))];
const HOOK: Fields = &[
    ("matchers", List(&Shape::Fields(MATCHER))),
    ("setConditions", List(&Shape::Fields(&[("target", Text), ("force", Flag), ("condition", CONDITION)]))),
    ("createEvents", List(&Shape::Fields(&[("target", Text), ("event", EVENT)]))),
];
const MATCHER: Fields = &[
    ("name", Text),
    ("type", Text),
    ("resources", List(&Shape::Fields(&[("name", Text)]))),
    ("conditions", List(&CONDITION)),
    ("includeCompositeAsResource", Flag),
    ("includeExtraResources", Flag),
];
const CONDITION: Shape =
    Shape::Fields(&[("type", Text), ("status", Text), ("reason", Text), ("message", Text)]);
const EVENT: Shape = Shape::Fields(&[("type", Text), ("reason", Text), ("message", Text)]);

/// What running a template counts as, besides its text.
const TEMPLATE_BYTES: usize = 64 << 10;

pub(super) fn run(
    request: &FunctionRequest,
    response: &mut FunctionResponse,
    around: Surroundings,
) -> Result<(), InputError> {
    let mut work = Work {
        request,
        response,
        around,
        budget: Budget::default(),
        types: BTreeSet::new(),
        has_failed: false,
    };
    let outcome = Input::read(request.input.as_ref(), INPUT)
        .and_then(|input| input.root().get("statusConditionHooks").items().try_for_each(|it| work.hook(&it)));
    work.tolerate(outcome, "InputFailure")?;
    if !work.has_failed {
        work.conclude(ConditionStatus::True, "Available", None);
    }
    Ok(())
}

struct Work<'a> {
    request: &'a FunctionRequest,
    response: &'a mut FunctionResponse,
    around: Surroundings<'a>,
    budget: Budget,
    /// Of the conditions that have been set.
    types: BTreeSet<String>,
    has_failed: bool,
}

impl Work<'_> {
    fn hook(&mut self, hook: &Node) -> Result<(), InputError> {
        let Some(groups) = self.matched(hook)? else { return Ok(()) };
        for setter in hook.get("setConditions").items() {
            let outcome = self.set_condition(&setter, &groups);
            self.tolerate(outcome, "SetConditionFailure")?;
        }
        for creator in hook.get("createEvents").items() {
            let outcome = self.create_event(&creator, &groups);
            self.tolerate(outcome, "SetConditionFailure")?;
        }
        Ok(())
    }

    /// `None` unless the hook has matchers, and all match.
    fn matched(&mut self, hook: &Node) -> Result<Option<Groups>, InputError> {
        let mut all: Option<Groups> = None;
        for at in hook.get("matchers").items() {
            let candidates = matcher::candidates(&at, self.request, &mut self.budget)?;
            let outcome = matcher::run(&at, &candidates, self.request, &mut self.budget);
            let Some(groups) = self.tolerate(outcome, "MatchFailure")?.flatten() else { return Ok(None) };
            all.get_or_insert_default().extend(groups);
        }
        Ok(all)
    }

    fn set_condition(&mut self, setter: &Node, groups: &Groups) -> Result<(), InputError> {
        let wanted = setter.get("condition");
        let name = wanted.get("type").text();
        if self.types.contains(name) && !setter.get("force").is_true() {
            return Ok(());
        }
        let status = match wanted.get("status").text() {
            "True" => ConditionStatus::True,
            "False" => ConditionStatus::False,
            _ => ConditionStatus::Unknown,
        };
        let (reason, message) = (wanted.get("reason").text().to_owned(), self.message(&wanted, groups)?);
        let condition =
            Condition { r#type: name.to_owned(), status, reason, message, target: Some(target(setter)) };
        self.response.conditions.push(condition);
        self.types.insert(name.to_owned());
        Ok(())
    }

    fn create_event(&mut self, creator: &Node, groups: &Groups) -> Result<(), InputError> {
        let event = creator.get("event");
        let severities = [("Normal", ResultSeverity::Normal), ("Warning", ResultSeverity::Warning)];
        let result = FunctionResult {
            severity: event.get("type").choice("Normal", &severities)?,
            message: self.message(&event, groups)?.unwrap_or_default(),
            reason: event.get("reason").value.as_str().map(str::to_owned),
            target: Some(target(creator)),
            ..FunctionResult::default()
        };
        self.response.results.push(result);
        Ok(())
    }

    /// It is a template only if a regular expression has captured something.
    fn message(&mut self, owner: &Node, groups: &Groups) -> Result<Option<String>, InputError> {
        let at = owner.get("message");
        if groups.is_empty() || !at.is_set() {
            return Ok(at.value.as_str().map(str::to_owned));
        }
        let data = Value::from(groups.clone());
        self.budget.spend(TEMPLATE_BYTES, &at)?;
        self.budget.spend_on(&data, 0, &at)?;
        let Surroundings { now, seed, .. } = self.around;
        let settings = Settings { delimiters: ("", ""), missing_key: MissingKey::Missing, now, seed };
        let output =
            template::execute(at.text(), &data, &settings).map_err(|failure| match failure.is_limit {
                true => beyond(&at, failure.message),
                false => at.fault(failure.message),
            })?;
        self.budget.spend(output.text.len(), &at)?;
        Ok(Some(String::from_utf8_lossy(&output.text).into_owned()))
    }

    /// Upstream never fails a step, and tells of a fault in a condition. The warning adds its place.
    fn tolerate<T>(&mut self, outcome: Result<T, InputError>, reason: &str) -> Result<Option<T>, InputError> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(fault) if fault.code == Code::LimitExceeded => Err(fault),
            Err(fault) => {
                self.has_failed = true;
                self.conclude(
                    ConditionStatus::False,
                    reason,
                    Some(format!("{}: {}", fault.path, fault.message)),
                );
                report(self.response, ResultSeverity::Warning, fault);
                Ok(None)
            }
        }
    }

    fn conclude(&mut self, status: ConditionStatus, reason: &str, message: Option<String>) {
        self.response.conditions.push(Condition {
            r#type: "StatusTransformationSuccess".to_owned(),
            status,
            reason: reason.to_owned(),
            message,
            target: Some(Target::Composite),
        });
    }
}

fn target(owner: &Node) -> Target {
    match owner.get("target").text() {
        "CompositeAndClaim" => Target::CompositeAndClaim,
        _ => Target::Composite,
    }
}
