//! Runs one policy with one parameter. As `validating.validator`.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use serde_json::{Value, json};

use crate::admission::Admission;
use crate::cel::Verdict;
use crate::cel::policy::{self, Expression, Scope};
use crate::object::{Edit, Read};
use crate::server::service;

/// The server falls back on `message` for a longer result of `messageExpression`.
const LONGEST_MESSAGE: usize = 5 << 10;

#[derive(Clone)]
pub(super) enum Objection {
    /// A validation is false, and has this message.
    Broken(String),
    /// An expression fails, so the policy's `failurePolicy` decides.
    Failed(String),
    /// As `Failed`, but it denies whatever the binding's actions are.
    Misconfigured(String),
    /// For this reason, we cannot tell.
    Unknown(String),
}

/// Compiled expressions, by their text.
#[derive(Default)]
pub(crate) struct Expressions(RwLock<HashMap<String, Arc<Expression>>>);

impl Expressions {
    fn get(&self, source: &str) -> Arc<Expression> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(source).cloned();
        known.unwrap_or_else(|| {
            let compiled = Arc::new(Expression::compile(source));
            self.0
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(source.to_owned(), compiled.clone());
            compiled
        })
    }

    /// Each item of a list, and its expression in the field `key`.
    fn of<'p>(&self, list: &'p Value, key: &str) -> Vec<(&'p Value, Arc<Expression>)> {
        list.items().iter().map(|item| (item, self.get(item.key(key).text()))).collect()
    }
}

pub(super) fn objections(
    admission: Admission,
    policy: &Value,
    parameter: &Value,
    object: &Value,
) -> Vec<Objection> {
    let (spec, expressions) = (policy.key("spec"), admission.objects.expressions());
    let [conditions, variables, validations] = ["matchConditions", "variables", "validations"]
        .map(|list| expressions.of(spec.key(list), "expression"));
    let messages = expressions.of(spec.key("validations"), "messageExpression");
    let annotations = expressions.of(spec.key("auditAnnotations"), "valueExpression");
    let names: Vec<_> = variables.iter().map(|(it, _)| policy::variable(it.key("name").text())).collect();
    let (request, old) = (request(admission, object), admission.pipeline.old.unwrap_or(&Value::Null));
    let namespace_name = Value::from(admission.namespace);

    let mut scope = Scope::default();
    if object.group_kind() == ("", "Service") {
        scope.unallocated = service::unallocated_fields(object);
    }
    for (name, value) in
        [("object", object), ("oldObject", old), ("params", parameter), ("request", &request)]
    {
        scope.set(name, value);
    }
    scope.set_unknown("authorizer", "it depends on the user's permissions");
    scope.set_unknown(policy::USER, "it depends on the user");
    scope.set_unknown(policy::OPTIONS, "it depends on the options of the request");
    // The conditions are not told the namespace.
    scope.set("namespaceObject", &Value::Null);
    let mut doubts = Vec::new();
    for (_, condition) in &conditions {
        match scope.verdict(condition) {
            Verdict::Broken => return Vec::new(),
            verdict => doubts.extend(doubt(verdict)),
        }
    }
    let unknown = doubts.iter().find(|doubt| matches!(doubt, Objection::Unknown(_))).cloned();
    if unknown.is_none() && !doubts.is_empty() {
        return doubts;
    }

    if !admission.namespace.is_empty() {
        scope.set(policy::NAMESPACE_NAME, &namespace_name);
        match admission.namespace_object() {
            Some(namespace) => scope.set("namespaceObject", namespace),
            None => scope.set_unknown("namespaceObject", "it reads a Namespace that is not known"),
        }
    }
    names.iter().zip(&variables).for_each(|(name, (_, expression))| scope.define(name, expression));
    let has_secrets =
        || admission.redactor.is_some_and(|it| [object, old, parameter].iter().any(|o| it.concerns(o)));
    let mut found = Vec::new();
    for ((validation, test), (_, message)) in validations.iter().zip(&messages) {
        found.extend(match scope.verdict(test) {
            Verdict::Broken => {
                let computed = scope.text(message).filter(|_| !has_secrets());
                Some(Objection::Broken(message_of(validation, computed.as_deref())))
            }
            verdict => doubt(verdict),
        });
    }
    let failures = annotations.iter().filter_map(|(_, value)| scope.failure(value));
    found.extend(failures.map(|why| Objection::Misconfigured(format!("an audit annotation fails: {why}"))));
    match unknown {
        Some(unknown) if !(found.is_empty() && doubts.len() == 1) => vec![unknown],
        _ => found,
    }
}

fn doubt(verdict: Verdict) -> Option<Objection> {
    match verdict {
        Verdict::Holds | Verdict::Broken => None,
        Verdict::Fails(why) => Some(Objection::Failed(format!("an expression fails: {why}"))),
        Verdict::Unknown(why) => Some(Objection::Unknown(why)),
    }
}

fn message_of(validation: &Value, computed: Option<&str>) -> String {
    let computed =
        computed.map(str::trim).filter(|text| text.len() <= LONGEST_MESSAGE && !text.contains('\n'));
    let given =
        computed.into_iter().chain([validation.key("message").text().trim()]).find(|text| !text.is_empty());
    given.map_or_else(
        || format!("this is false: {}", validation.key("expression").text().trim()),
        str::to_owned,
    )
}

/// As `CreateAdmissionRequest`, without the parts that only a server knows.
fn request(admission: Admission, object: &Value) -> Value {
    let resource = admission.pipeline.resource;
    let (group, version) = resource.api_version.split_once('/').unwrap_or(("", &resource.api_version));
    let kind = json!({"group": group, "version": version, "kind": resource.kind});
    let plural = json!({"group": group, "version": version, "resource": resource.plural});
    let mut request = json!({
        "kind": kind, "requestKind": kind, "resource": plural, "requestResource": plural,
        "uid": "", "operation": super::operation(admission), "dryRun": false,
    });
    let is_namespace = object.group_kind() == crate::admission::NAMESPACE;
    let (namespace, part) =
        (if is_namespace { object.name() } else { admission.namespace }, super::subresource(admission));
    let texts = [
        ("name", object.name()),
        ("namespace", namespace),
        ("subResource", part),
        ("requestSubResource", part),
    ];
    texts.into_iter().filter(|(_, text)| !text.is_empty()).for_each(|(key, text)| request.set(key, text));
    request
}
