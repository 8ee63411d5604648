//! The group and the names of the kind that a CRD defines.
//! As `ValidateCustomResourceDefinitionNames` and `validateAPIApproval`.

use crate::diagnostic::Code;
use crate::format::{DNS_1035_LABEL, DNS_SUBDOMAIN, Format, KIND_NAME, is_dns_subdomain};
use crate::gostd::url::Url;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::admission::composed_name;

const APPROVAL: &str = "api-approved.kubernetes.io";

const GROUP: Format = Format {
    name: "a DNS name with at least one dot",
    accepts: |text| is_dns_subdomain(text) && text.contains('.'),
    ..DNS_SUBDOMAIN
};

pub(super) fn check(crd: Field) {
    composed_name(crd, "spec.names.plural", "spec.group");
    let group = crd.at("spec.group").required().format(GROUP);
    if is_protected(group.text()) {
        approval(crd.at("metadata.annotations").key(APPROVAL));
    }

    let names = crd.at("spec.names");
    let plural = names.at("plural").required().format(DNS_1035_LABEL);
    for fixed in [group, plural].into_iter().filter(|field| field.is_set()) {
        fixed.immutable();
    }
    names.at("singular").filled().format(DNS_1035_LABEL);
    for name in names.at("shortNames").items().chain(names.at("categories").items()) {
        name.format(DNS_1035_LABEL);
    }
    kinds(names.at("kind").required().format(KIND_NAME), names.at("listKind"));
}

fn kinds(kind: Field, list_kind: Field) {
    if list_kind.is_zero() {
        if !(KIND_NAME.accepts)(&format!("{}List", kind.text())) {
            list_kind.missing().help("its default, `kind` and `List`, would be longer than 63 characters");
        }
    } else if list_kind.format(KIND_NAME).is_set() && list_kind.text() == kind.text() {
        list_kind.fail(Code::DuplicateValue, "this name must differ from `kind`");
    }
}

fn is_protected(group: &str) -> bool {
    let is_within =
        |domain| group.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    is_within("k8s.io") || is_within("kubernetes.io")
}

fn approval(annotation: Field) {
    let is_valid = |text: &str| {
        text.starts_with("unapproved")
            || Url::parse_request(text, annotation.enabled(Gate::UrlBracketsChecked))
                .is_some_and(|url| url.has_scheme_and_host())
    };
    // An update may leave the annotation absent, or leave it invalid.
    let is_as_before = |old: Field| !is_valid(old.text()) && old.is_zero() == annotation.is_zero();
    if is_valid(annotation.text()) || annotation.old().is_some_and(is_as_before) {
        return;
    }
    let finding = match annotation.is_zero() {
        true => annotation.missing(),
        false => annotation.expected(Code::InvalidValue, "a URL, or text that starts with `unapproved`"),
    };
    finding.help("a group under `k8s.io` or `kubernetes.io` needs a link to its API review");
}
