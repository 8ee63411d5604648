//! Whether a policy or a binding is about a write. As `matching.Matcher`.

use serde_json::Value;

use crate::admission::{Admission, NAMESPACE};
use crate::object::selector::Selector;
use crate::object::{self, Read};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The error says why it cannot be told.
pub(super) fn matches(admission: Admission, criteria: &Value, object: &Value) -> Result<bool, &'static str> {
    let is_equivalent = criteria.key("matchPolicy") != "Exact";
    let has_rule = |list, any_version| {
        let is_named = |rule: &&Value| {
            rule.key("resourceNames").items().is_empty()
                || rule.key("resourceNames").strings().any(|it| it == object.name())
        };
        criteria.key(list).items().iter().filter(is_named).any(|rule| covers(admission, rule, any_version))
    };
    let labelled = Selector::of(criteria.key("objectSelector"));
    let mut versions = [object].into_iter().chain(admission.pipeline.old);
    let is_for_all = criteria.key("resourceRules").items().is_empty();
    if !(is_for_all || has_rule("resourceRules", is_equivalent))
        || has_rule("excludeResourceRules", is_equivalent)
        || !versions.any(|version| labelled.matches(version.at("metadata.labels")))
    {
        return Ok(false);
    }
    selects_namespace(admission, &Selector::of(criteria.key("namespaceSelector")), object)
        .ok_or("the labels of the namespace are not known")
}

/// Whether a policy that matches sees the object as it was sent, and not converted to another version.
pub(super) fn keeps_version(admission: Admission, criteria: &Value) -> bool {
    criteria.key("resourceRules").items().iter().any(|rule| covers(admission, rule, false))
}

/// As `rules.Matcher`. With `any_version`, the rule may name another version in which the kind is served.
pub(super) fn covers(admission: Admission, rule: &Value, any_version: bool) -> bool {
    let (resource, pipeline) = (admission.pipeline.resource, admission.pipeline);
    let has = |list, wanted: &str| rule.key(list).strings().any(|given| given == "*" || given == wanted);
    let has_version = |api_version: &str| has("apiVersions", object::version(api_version));
    let has_other_version = || {
        let mut others = pipeline.schemas.resources_named(&resource.kind).filter(|it| it.served);
        others.any(|other| other.group() == resource.group() && has_version(&other.api_version))
    };
    let is_resource = |given: &str| {
        let (plural, subresource) = given.split_once('/').unwrap_or((given, ""));
        ["*", &resource.plural].contains(&plural)
            && ["*", super::subresource(admission)].contains(&subresource)
    };
    rule.key("resources").strings().any(is_resource)
        && has("apiGroups", resource.group())
        && has("operations", super::operation(admission))
        && rule.key("scope") != if resource.namespaced { "Cluster" } else { "Namespaced" }
        && (has_version(&resource.api_version) || (any_version && has_other_version()))
}

fn selects_namespace(admission: Admission, selector: &Selector, object: &Value) -> Option<bool> {
    match admission.namespace_object() {
        _ if object.group_kind() == NAMESPACE => Some(selector.matches(object.at("metadata.labels"))),
        _ if admission.namespace.is_empty() => Some(true),
        Some(namespace) => Some(selector.matches(namespace.at("metadata.labels"))),
        None => selector.decided_by(NAME_LABEL, admission.namespace),
    }
}
