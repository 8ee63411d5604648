//! What each step has done.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::protocol::{FunctionRequest, FunctionResponse, Ready, Resource};
use super::secrets::Secrets;
use crate::diagnostic::Severity;
use crate::drift::hunks;
use crate::path::Path;
use crate::yaml;

const CONTEXT_LINES: u32 = 3;

/// What one step has done. It holds no credential.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StepTrace {
    /// The XR, as `Kind namespace/name`.
    pub composite: String,
    /// The step's name.
    pub step: String,
    /// Such as `function-go-templating`.
    pub function: String,
    /// What ran it.
    pub runner: Runner,
    /// How often it was called until its requirements had settled.
    pub calls: usize,
    /// The objects that it was given on request.
    pub requirements: Vec<RequirementTrace>,
    /// What it has changed of the desired state and the context.
    pub changes: Vec<StepChange>,
    /// What it has said.
    pub results: Vec<StepResult>,
}

/// What runs a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Runner {
    /// This library.
    BuiltIn,
    /// The caller's code, or an address that the caller gave.
    Supplied,
    /// The address in a Function's `Development` annotation.
    Development,
}

/// The answer to one requirement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RequirementTrace {
    /// The requirement's name.
    pub name: String,
    /// How many objects or schemas matched.
    pub found: usize,
}

/// One change by a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StepChange {
    /// `composite`, `resource KEY` or `context KEY`.
    pub subject: String,
    /// What happened to it.
    pub kind: StepChangeKind,
    /// Its new readiness, if the step has changed that.
    pub ready: Option<bool>,
    /// The fields that differ in what was changed.
    pub paths: Vec<String>,
    /// The hunks of a unified diff, masked. There are none once a function has been handed a secret.
    pub diff: Option<String>,
}

/// What a step has done to something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StepChangeKind {
    /// It is new.
    Added,
    /// Its fields or its readiness differ.
    Changed,
    /// It is no longer wanted.
    Removed,
}

/// A function's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StepResult {
    /// A fatal result is an error, and a normal one a note.
    pub severity: Severity,
    /// Its message.
    pub message: String,
}

pub(super) fn requirements(request: &FunctionRequest) -> Vec<RequirementTrace> {
    let extra =
        request.extra_resources.iter().filter(|(name, _)| !request.required_resources.contains_key(*name));
    let objects =
        request.required_resources.iter().chain(extra).map(|(name, found)| (name, found.items.len()));
    let schemas = request.required_schemas.iter().map(|(name, found)| (name, found.openapi_v3.iter().len()));
    objects.chain(schemas).map(|(name, found)| RequirementTrace { name: name.clone(), found }).collect()
}

/// `context` is that of the step's first call.
pub(super) fn changes(
    request: &FunctionRequest,
    context: &Map<String, Value>,
    response: &FunctionResponse,
    secrets: &Secrets,
) -> Vec<StepChange> {
    let side = |resource: &Resource| (resource.resource.clone().unwrap_or_default().into(), resource.ready);
    let (before, after) = (&request.desired, &response.desired);
    let mut sides =
        vec![("composite".to_owned(), Some(side(&before.composite)), Some(side(&after.composite)))];
    for key in before.resources.keys().chain(after.resources.keys()).collect::<BTreeSet<_>>() {
        sides.push((
            format!("resource {key}"),
            before.resources.get(key).map(side),
            after.resources.get(key).map(side),
        ));
    }
    let (after, side) =
        (response.context.clone().unwrap_or_default(), |value: &Value| (value.clone(), Ready::Unspecified));
    for key in context.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        sides.push((format!("context {key}"), context.get(key).map(side), after.get(key).map(side)));
    }
    let differing = sides.into_iter().filter(|(_, before, after)| before != after);
    differing.map(|(subject, before, after)| change(&subject, before, after, secrets)).collect()
}

type Side = Option<(Value, Ready)>;

fn change(subject: &str, before: Side, after: Side, secrets: &Secrets) -> StepChange {
    let mut paths = Vec::new();
    let kind = match (&before, &after) {
        (Some((before, _)), Some((after, _))) => {
            differences(before, after, &Path::root(), &mut paths);
            StepChangeKind::Changed
        }
        (None, _) => StepChangeKind::Added,
        (_, None) => StepChangeKind::Removed,
    };
    let [was_ready, is_ready] =
        [&before, &after].map(|side| side.as_ref().map(|it| it.1).unwrap_or_default());
    let shown = |side: &Side| match side {
        Some((value, _)) if value.as_object().is_none_or(|map| !map.is_empty()) => {
            secrets.masked(value).map(|mut value| {
                value.sort_all_objects();
                secrets.scrub(&yaml::write(&value))
            })
        }
        _ => Some(String::new()),
    };
    StepChange {
        subject: secrets.scrub(subject),
        kind,
        ready: (after.is_some() && was_ready != is_ready).then_some(is_ready == Ready::True),
        paths: paths.iter().map(|path| secrets.scrub(&path.to_string())).collect(),
        diff: shown(&before)
            .zip(shown(&after))
            .map(|(old, new)| hunks(&old, &new, CONTEXT_LINES))
            .filter(|it| !it.is_empty()),
    }
}

fn differences(before: &Value, after: &Value, path: &Path, found: &mut Vec<Path>) {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                differences(&before[key], &after[key], &path.key(key), found);
            }
        }
        _ if before != after && !path.is_root() => found.push(path.clone()),
        _ => {}
    }
}

/// For people, on several lines.
impl fmt::Display for StepTrace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { composite, step, function, calls, .. } = self;
        let calls = if *calls > 1 { format!(", {calls} calls") } else { String::new() };
        let mut lines = vec![format!("step {step} of {composite} ({function}{calls})")];
        lines
            .extend(self.requirements.iter().map(|it| format!("  required {}: {} found", it.name, it.found)));
        for StepChange { subject, kind, ready, paths, diff } in &self.changes {
            let ready = ready.map(|is_ready| if is_ready { "ready" } else { "not ready" }.to_owned());
            let details: Vec<_> =
                ready.into_iter().chain(paths.iter().filter(|_| diff.is_none()).cloned()).collect();
            let details =
                if details.is_empty() { String::new() } else { format!(": {}", details.join(", ")) };
            lines.push(format!("  {} {subject}{details}", format!("{kind:?}").to_lowercase()));
            lines.extend(diff.iter().flat_map(|diff| diff.lines()).map(|line| format!("    {line}")));
        }
        lines.extend(
            self.results
                .iter()
                .map(|it| format!("  {}: {}", format!("{:?}", it.severity).to_lowercase(), it.message)),
        );
        let printable = lines.iter().map(|line| line.replace(char::is_control, " "));
        out.write_str(&printable.collect::<Vec<_>>().join("\n"))
    }
}
