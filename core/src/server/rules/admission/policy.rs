//! Admission policies and their bindings.
//! As `validateValidatingAdmissionPolicySpec`, `validateMutatingAdmissionPolicySpec` and those of their bindings.

use super::{expression, matching};
use crate::cel::{Environment, Refusal, Type};
use crate::diagnostic::Code;
use crate::format::{
    DNS_1035_LABEL, DNS_SUBDOMAIN, Format, KIND_NAME, LABEL_VALUE, PATH_SEGMENT, is_dns_subdomain,
};
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::selector;

const MOST_AUDIT_EXPRESSION_BYTES: usize = 5 << 10;

const API_VERSION: Format = Format {
    name: "an API version such as `v1` or `example.com/v1`",
    rule: "",
    accepts: |text| {
        let (group, version) = text.split_once('/').unwrap_or(("", text));
        (group.is_empty() || is_dns_subdomain(group)) && (DNS_1035_LABEL.accepts)(version)
    },
};

/// The server puts the policy's name and a slash before it.
const AUDIT_KEY: Format = Format { name: "a qualified name with no prefix", ..LABEL_VALUE };

/// What both kinds of policy have. Gives what their further expressions can refer to.
fn shared_fields(spec: Field<'_>) -> Environment<'_> {
    spec.at("failurePolicy").one_of(&["Fail", "Ignore"]);
    let has_params = spec.at("paramKind").is_set();
    if has_params {
        spec.at("paramKind.apiVersion").required().format(API_VERSION);
        spec.at("paramKind.kind").required().format(KIND_NAME);
    }
    if spec.at("matchConstraints").required().is_set() {
        spec.at("matchConstraints.resourceRules").required();
        matching::resources(spec.at("matchConstraints"));
    }
    matching::conditions(spec.at("matchConditions"), has_params);
    with_variables(spec.at("variables"), has_params)
}

pub(super) fn validating(policy: Field) {
    let spec = policy.at("spec");
    let mut environment = shared_fields(spec);
    let mut of_messages = environment.clone().without_authorizer();
    if spec.at("validations").is_zero() && spec.at("auditAnnotations").is_zero() {
        spec.at("validations").missing().help("a policy needs `validations`, `auditAnnotations` or both");
    }
    spec.at("validations").items().for_each(|item| validation(item, &mut environment, &mut of_messages));
    audit_annotations(spec.at("auditAnnotations"), &mut environment);
}

pub(super) fn mutating(policy: Field) {
    let spec = policy.at("spec");
    shared_fields(spec);
    refuse_deletes(spec.at("matchConstraints"));
    spec.at("reinvocationPolicy").required().one_of(&["IfNeeded", "Never"]);
    spec.at("mutations").required().items().for_each(mutation);
}

fn mutation(mutation: Field) {
    mutation.at("patchType").required().one_of(&["ApplyConfiguration", "JSONPatch"]);
    let (wanted, other) = match mutation.at("patchType").text() {
        "ApplyConfiguration" => ("applyConfiguration", "jsonPatch"),
        "JSONPatch" => ("jsonPatch", "applyConfiguration"),
        _ => return,
    };
    mutation.at(other).forbidden("with this `patchType`");
    let expression = mutation.at(wanted).at("expression");
    if mutation.at(wanted).required().is_set() && !expression.required().is_zero() {
        expression.report(Refusal::of_mutation(expression.text()).finding(expression.shown().is_some()));
    }
}

fn refuse_deletes(matching: Field) {
    let operations = matching.at("resourceRules").items().flat_map(|rule| rule.at("operations").items());
    for operation in operations.filter(|operation| operation.text() == "DELETE") {
        operation.one_of(&["*", "CREATE", "UPDATE", "CONNECT"]);
    }
}

/// Each variable sees only those before it.
fn with_variables(variables: Field<'_>, has_params: bool) -> Environment<'_> {
    let plain = Environment::of_admission(variables.cel_library(), has_params);
    let mut environment = if variables.is_zero() { plain } else { plain.with_variables() };
    for variable in variables.items() {
        let compiled = expression::compile(variable.at("expression"), &mut environment, &[]);
        variable.at("name").required().format(expression::IDENTIFIER);
        environment.define(variable.at("name").text(), compiled);
    }
    environment
}

fn validation(validation: Field, environment: &mut Environment, of_messages: &mut Environment) {
    expression::compile(validation.at("expression"), environment, &[Type::Bool]);
    if !validation.at("messageExpression").is_zero() {
        expression::compile(validation.at("messageExpression"), of_messages, &[Type::Text]);
    }
    validation.at("message").filled().format(expression::MESSAGE);
    validation.at("reason").one_of(&["Forbidden", "Invalid", "RequestEntityTooLarge"]);
}

fn audit_annotations(annotations: Field, environment: &mut Environment) {
    annotations.max_len(20);
    annotations.unique_by("key");
    for annotation in annotations.items() {
        annotation.at("key").required().format(AUDIT_KEY);
        let value = annotation.at("valueExpression");
        if value.text().trim().len() > MOST_AUDIT_EXPRESSION_BYTES {
            value.max_len(MOST_AUDIT_EXPRESSION_BYTES);
        } else {
            expression::compile(value, environment, &[Type::Text, Type::Null]);
        }
    }
}

fn shared_binding_fields(spec: Field) {
    spec.at("policyName").required().format(DNS_SUBDOMAIN);
    matching::resources(spec.at("matchResources"));
    if spec.at("paramRef").is_set() {
        param_ref(spec.at("paramRef"));
    }
}

pub(super) fn mutating_binding(binding: Field) {
    shared_binding_fields(binding.at("spec"));
    refuse_deletes(binding.at("spec.matchResources"));
}

pub(super) fn validating_binding(binding: Field) {
    let spec = binding.at("spec");
    shared_binding_fields(spec);
    let actions = spec.at("validationActions").required();
    for action in actions.items() {
        action.one_of(&["Audit", "Deny", "Warn"]);
    }
    unique(actions.items());
    if ["Deny", "Warn"].iter().all(|name| actions.items().any(|action| action.text() == *name)) {
        actions.fail(Code::Forbidden, "`Deny` and `Warn` exclude each other");
    }
}

fn param_ref(reference: Field) {
    let (name, labels) = (reference.at("name").filled(), reference.at("selector"));
    if name.is_set() {
        name.format(PATH_SEGMENT);
        labels.forbidden("together with `name`");
    } else if !labels.is_set() {
        reference.fail(Code::Required, "`name` or `selector` is required here");
    }
    selector::check(labels);
    reference.at("parameterNotFoundAction").required().one_of(&["Allow", "Deny"]);
}
