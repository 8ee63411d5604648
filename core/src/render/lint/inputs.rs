//! The faults that a built-in function finds in a step's input.

use std::collections::BTreeMap;

use serde_json::Value;

use super::PATCH_AND_TRANSFORM;
use super::stand_in::{self, AUTO_READY, ENVIRONMENT_CONFIGS, GO_TEMPLATING, PARSED, SEQUENCER};
use crate::cel::condition::ConditionEvaluator;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::manifest::Manifest;
use crate::object::{Read, group};
use crate::path::{Path, Segment};
use crate::render::builtin::{BUILTINS, Builtin, Surroundings, latent_patch_faults, latent_template_faults};
use crate::render::protocol::ResultSeverity;
use crate::render::{InputError, RenderOptions, location};
use crate::validate::Learnt;

/// A function stops at its first fault, so each further one takes another call.
const MOST_CALLS: usize = 50;

pub(super) fn check(
    composition: &Manifest,
    step: &Value,
    at: &Path,
    is_first: bool,
    learnt: &Learnt,
) -> Vec<Diagnostic> {
    let Some(builtin) = builtin_of(step, learnt) else { return Vec::new() };
    let (mut input, group) = (step["input"].clone(), builtin.group);
    let version = learnt.packages(step["functionRef"]["name"].text()).filter_map(version_of).min();
    let around =
        Surroundings { now: RenderOptions::default().now, seed: 0, files: &BTreeMap::new(), version };

    let (mut found, mut refused) = (Vec::new(), Vec::<Path>::new());
    let mut report = |fault: &InputError, finding: Diagnostic| {
        let finding = location::in_step(composition, at, Some(fault), finding);
        if !found.contains(&finding) {
            found.push(finding);
        }
    };
    for _ in 0..MOST_CALLS {
        let Some(request) = stand_in::request(group, &input, is_first) else { break };
        let (response, mut fatal) = (builtin.call(&request, around), None);
        response.remarks.iter().for_each(|remark| report(remark, finding(remark, Severity::Warning)));
        for result in response.results {
            match (result.severity, result.fault) {
                (ResultSeverity::Fatal, fault) => fatal = fault,
                (_, Some(fault)) => report(&fault, finding(&fault, Severity::Warning)),
                _ => {}
            }
        }
        let Some(fault) = fatal.filter(|fault| !fault.message.contains(PARSED)) else { break };
        let judged = judge(&fault, &input, group);
        // What a map lacks once a misspelt field is gone is no second fault.
        if is_unknown_field(&fault) || !refused.iter().any(|owner| owner.starts_with(&fault.path)) {
            if is_unknown_field(&fault) {
                refused.push(fault.path.clone());
            }
            report(&fault, judged);
        }
        if set_aside(&fault, &mut input).is_none() {
            break;
        }
    }
    let (latent, severity) = match group {
        PATCH_AND_TRANSFORM => (latent_patch_faults(&input), Severity::Error),
        GO_TEMPLATING => (latent_template_faults(&input), Severity::Error),
        SEQUENCER => (syntax_faults(&input, "rules[*].condition"), Severity::Error),
        // The function only warns of a health check that fails.
        AUTO_READY => (syntax_faults(&input, "celHealthCheckCustomization.*"), Severity::Warning),
        _ => return found,
    };
    latent.iter().for_each(|fault| report(fault, finding(fault, severity)));
    found
}

/// Of the CEL expressions that `pattern` selects.
fn syntax_faults(input: &Value, pattern: &str) -> Vec<InputError> {
    let places = pattern.parse::<Path>().map(|pattern| pattern.select(input)).unwrap_or_default();
    let fault = |path: Path| {
        let expression = path.get(input)?.as_str().filter(|text| !text.is_empty())?;
        let why = ConditionEvaluator::check_syntax(expression).err()?;
        Some(InputError::new(path, format!("this is not a valid CEL expression: {why}")))
    };
    places.into_iter().filter_map(fault).collect()
}

/// A function does not look at its input's group, so its package counts first.
pub(super) fn builtin_of(step: &Value, learnt: &Learnt) -> Option<&'static Builtin> {
    let packages = || learnt.packages(step["functionRef"]["name"].text());
    let by_package = BUILTINS.iter().find(|known| packages().any(|it| name_and_tag(it).0 == known.name));
    by_package.or_else(|| BUILTINS.iter().find(|known| known.group == group(step["input"].api_version())))
}

fn judge(fault: &InputError, input: &Value, group: &str) -> Diagnostic {
    let is_text_at = |keys: &[&str]| {
        fault.path == Path::of_keys(keys) && fault.path.get(input).is_some_and(|it| !it.text().is_empty())
    };
    if group == GO_TEMPLATING
        && (is_text_at(&["fileSystem", "dirPath"]) || is_text_at(&["environment", "key"]))
    {
        return Diagnostic::note(
            Code::NotChecked,
            "the template is not in the Composition, so it was not parsed",
        );
    }
    // Upstream passes over an entry or a label of an unknown type.
    let is_skipped = group == ENVIRONMENT_CONFIGS
        && matches!(fault.path.segments().last(), Some(Segment::Key(key)) if key == "type")
        && fault.path.get(input).is_some_and(Value::is_string);
    finding(fault, if is_skipped { Severity::Warning } else { Severity::Error })
}

fn finding(fault: &InputError, severity: Severity) -> Diagnostic {
    let code = match fault.code {
        code if code != Code::FatalResult => code,
        _ if is_unknown_field(fault) => Code::UnknownField,
        _ if fault.line.is_some() => Code::InvalidTemplate,
        _ => Code::InvalidValue,
    };
    Diagnostic { severity, help: fault.help.clone(), ..Diagnostic::error(code, fault.message.clone()) }
}

fn is_unknown_field(fault: &InputError) -> bool {
    fault.message.starts_with("unknown field")
}

/// Takes an unknown field or a faulty patch out of the way of the next call. `None` for any other fault.
fn set_aside(fault: &InputError, input: &mut Value) -> Option<()> {
    let mut path = fault.path.clone();
    if is_unknown_field(fault) {
        let Segment::Key(key) = path.pop()? else { return None };
        return path.get_exact_mut(input)?.as_object_mut()?.shift_remove(&key).map(drop);
    }
    while !matches!(path.segments(), [.., Segment::Key(key), Segment::Index(_)] if key == "patches") {
        path.pop()?;
    }
    let patch = path.get_exact_mut(input).filter(|_| fault.code != Code::LimitExceeded)?;
    *patch = stand_in::idle_patch();
    Some(())
}

/// Of `[REGISTRY/][PATH/]NAME[:TAG][@DIGEST]`.
fn name_and_tag(package: &str) -> (&str, &str) {
    let last = package.split('@').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
    last.split_once(':').unwrap_or((last, ""))
}

/// The major and minor version.
fn version_of(package: &str) -> Option<(u32, u32)> {
    let (_, tag) = name_and_tag(package);
    let mut numbers = tag.trim_start_matches('v').split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}
