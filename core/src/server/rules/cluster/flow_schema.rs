//! FlowSchemas. As `ValidateFlowSchema`.

use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, Format};
use crate::server::field::Field;

const VERBS: &[&str] =
    &["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy"];
/// Each kind of subject, and the field that describes it.
const SUBJECTS: [(&str, &str); 3] =
    [("ServiceAccount", "serviceAccount"), ("User", "user"), ("Group", "group")];

const URL_PATH: Format = Format {
    name: "the path of a URL",
    rule: "start with `/`, use no space and no `//`, and use `*` only as the whole last part",
    accepts: |text| {
        text.starts_with('/')
            && !text.contains("//")
            && !text.strip_suffix("/*").unwrap_or(text).contains([' ', '*'])
    },
};

pub(super) fn check(schema: Field) {
    let spec = schema.at("spec");
    let level = spec.at("priorityLevelConfiguration.name").required().format(DNS_SUBDOMAIN);
    let precedence = spec.at("matchingPrecedence").filled();
    // The server's own two schemas are fixed, and only one of them may come first.
    match schema.at("metadata.name").text() {
        name @ ("exempt" | "catch-all") => {
            let fixed = if name == "exempt" { 1 } else { 10_000 };
            precedence.required().within(fixed..=fixed);
            level.one_of(&[name]);
        }
        _ => drop(precedence.within(2..=10_000)),
    }
    if spec.at("distinguisherMethod").is_set() {
        spec.at("distinguisherMethod.type").required().one_of(&["ByUser", "ByNamespace"]);
    }
    spec.at("rules").items().for_each(rule);
}

fn rule(rule: Field) {
    rule.at("subjects").required().items().for_each(subject);
    let (for_resources, for_urls) = (rule.at("resourceRules"), rule.at("nonResourceRules"));
    if for_resources.is_zero() && for_urls.is_zero() {
        rule.fail(Code::Required, "`resourceRules` or `nonResourceRules` is required here");
    }
    for rule in for_resources.items().chain(for_urls.items()) {
        for verb in unless_wildcard(rule.at("verbs").required()) {
            verb.one_of(VERBS);
        }
    }
    for rule in for_urls.items() {
        for url in unless_wildcard(rule.at("nonResourceURLs").required()) {
            url.format(URL_PATH);
        }
    }
    for_resources.items().for_each(resource_rule);
}

fn resource_rule(rule: Field) {
    is_wildcard(rule.at("apiGroups").required());
    is_wildcard(rule.at("resources").required());
    let namespaces = rule.at("namespaces");
    if namespaces.is_zero() && !rule.at("clusterScope").is_true() {
        namespaces.missing().help("list namespaces or `*`, or set `clusterScope`");
    }
    for namespace in unless_wildcard(namespaces) {
        namespace.format(DNS_LABEL);
    }
}

fn subject(subject: Field) {
    let kind = subject.at("kind").required().one_of(&SUBJECTS.map(|(kind, _)| kind)).text();
    for (its_kind, name) in SUBJECTS.into_iter().filter(|_| !kind.is_empty()) {
        let details = subject.at(name);
        if its_kind != kind {
            details.forbidden(&format!("when `kind` is `{kind}`"));
        } else if details.required().is_set() {
            let name = details.at("name").required();
            if kind == "ServiceAccount" {
                details.at("namespace").required().format(DNS_LABEL);
                if name.text() != "*" {
                    name.format(DNS_SUBDOMAIN);
                }
            }
        }
    }
}

/// Whether a list has `*`. Refuses other items beside it.
fn is_wildcard(list: Field) -> bool {
    let has_wildcard = list.items().any(|item| item.text() == "*");
    if has_wildcard && list.len() > 1 {
        list.fail(Code::InvalidValue, "`*` must be the only item of its list");
    }
    has_wildcard
}

fn unless_wildcard(list: Field) -> impl Iterator<Item = Field> {
    if is_wildcard(list) { list.absent() } else { list }.items()
}
