//! ValidatingAdmissionPolicies: which bindings and parameters apply, and what becomes of a failure.
//! As `validating.dispatcher`.

mod evaluate;
mod matching;

use serde_json::Value;

use super::{Admission, Kind};
use crate::diagnostic::{Code, Diagnostic, on_one_line, quote};
use crate::object::selector::Selector;
use crate::object::{Read, group};
use evaluate::Objection;

pub(crate) use evaluate::Expressions;

pub(crate) const POLICY: Kind = ("admissionregistration.k8s.io", "ValidatingAdmissionPolicy");
pub(crate) const BINDING: Kind = ("admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding");

/// Tells by the kind alone, so that most objects need no stored form.
pub(super) fn may_match(admission: Admission) -> bool {
    let rules = |policy| Value::at(policy, "spec.matchConstraints.resourceRules").items();
    !is_exempt(admission)
        && admission
            .objects
            .list(POLICY, "")
            .into_iter()
            .flat_map(rules)
            .any(|it| matching::covers(admission, it, true))
}

pub(super) fn check(admission: Admission, object: &Value) -> Vec<Diagnostic> {
    let bindings = if is_exempt(admission) { Vec::new() } else { admission.objects.list(BINDING, "") };
    let mut found = Vec::new();
    for binding in bindings {
        let Some(policy) = admission.objects.get(POLICY, "", binding.at("spec.policyName").text()) else {
            continue;
        };
        for objection in objections(admission, policy, binding, object) {
            let finding = finding(objection, policy, binding);
            found.extend(finding.filter(|finding| !found.contains(finding)));
        }
    }
    found
}

fn objections(admission: Admission, policy: &Value, binding: &Value, object: &Value) -> Vec<Objection> {
    let constraints = policy.at("spec.matchConstraints");
    let matches =
        [constraints, binding.at("spec.matchResources")].map(|it| matching::matches(admission, it, object));
    let doubt = match matches {
        [Ok(false), _] | [_, Ok(false)] => return Vec::new(),
        [Err(why), _] | [_, Err(why)] => Some(why),
        _ if !matching::keeps_version(admission, constraints) => {
            return vec![Objection::Unknown("it is written for another version of this kind".to_owned())];
        }
        _ => None,
    };
    let objections = match parameters(admission, policy.at("spec.paramKind"), binding.at("spec.paramRef")) {
        Ok(all) => {
            all.into_iter().flat_map(|it| evaluate::objections(admission, policy, it, object)).collect()
        }
        Err(why) => vec![Objection::Misconfigured(why.to_owned())],
    };
    // An object that satisfies the policy is fine wherever it goes.
    match doubt {
        Some(why) if objections.iter().any(|it| finding(it.clone(), policy, binding).is_some()) => {
            vec![Objection::Unknown(why.to_owned())]
        }
        _ => objections,
    }
}

/// One for each run of the policy. As `CollectParams`.
fn parameters<'a>(
    admission: Admission<'a>,
    of: &Value,
    reference: &Value,
) -> Result<Vec<&'a Value>, &'static str> {
    if of.is_null() || reference.is_null() {
        return Ok(vec![&Value::Null]);
    }
    let kind = (group(of.api_version()), of.kind());
    let is_cluster_scoped = admission.pipeline.schemas.is_cluster_scoped(of.api_version(), of.kind());
    let namespaces = match (is_cluster_scoped, reference.key("namespace").text(), admission.namespace) {
        (Some(true), "", _) => vec![""],
        (Some(true), ..) => return Err("its binding names a namespace for a parameter that has none"),
        (Some(false), "", "") => return Err("its binding names no namespace for the parameter"),
        (Some(false), "", own) => vec![own],
        (None, "", own) if !own.is_empty() => vec![own, ""],
        (_, named, _) => vec![named],
    };
    let (name, selector) = (reference.key("name").text(), Selector::of(reference.key("selector")));
    let mut found = Vec::new();
    for namespace in namespaces {
        match name {
            "" => found.extend(admission.objects.list(kind, namespace)),
            _ => found.extend(admission.objects.get(kind, namespace, name)),
        }
    }
    found.retain(|parameter| selector.matches(parameter.at("metadata.labels")));
    match found.is_empty() && reference.key("parameterNotFoundAction") == "Deny" {
        true => Err("the parameter object that its binding refers to was not found"),
        false => Ok(found),
    }
}

fn finding(objection: Objection, policy: &Value, binding: &Value) -> Option<Diagnostic> {
    let has_action = |action| binding.at("spec.validationActions").strings().any(|given| given == action);
    let name = format!("`{}`", on_one_line(policy.name()));
    let (denies, words) = match objection {
        Objection::Unknown(_) if !has_action("Deny") && !has_action("Warn") => return None,
        Objection::Unknown(why) => {
            return Some(Diagnostic::note(
                Code::NotChecked,
                format!("the policy {name} was not checked: {why}"),
            ));
        }
        Objection::Failed(_) | Objection::Misconfigured(_) if policy.at("spec.failurePolicy") == "Ignore" => {
            return None;
        }
        Objection::Misconfigured(why) => (true, why),
        Objection::Failed(why) | Objection::Broken(why) => (has_action("Deny"), why),
    };
    let words = on_one_line(&words);
    let finding = match denies {
        true => Diagnostic::error(Code::PolicyDenied, format!("the policy {name} denies this: {words}")),
        false if has_action("Warn") => {
            Diagnostic::warning(Code::ServerWarning, format!("the policy {name} warns: {words}"))
        }
        false => return None,
    };
    Some(finding.with_help(format!("the policy applies through the binding {}", quote(binding.name()))))
}

/// No policy can keep a cluster from being repaired.
fn is_exempt(admission: Admission) -> bool {
    let resource = admission.pipeline.resource;
    match resource.group() {
        "admissionregistration.k8s.io" => resource.kind.contains("AdmissionPolicy"),
        "authentication.k8s.io" | "authorization.k8s.io" => true,
        _ => false,
    }
}

fn operation(admission: Admission) -> &'static str {
    if admission.pipeline.old.is_some() { "UPDATE" } else { "CREATE" }
}

fn subresource(admission: Admission) -> &'static str {
    if admission.pipeline.writes_status { "status" } else { "" }
}
