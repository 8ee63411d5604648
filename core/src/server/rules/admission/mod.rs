//! What extends the server: admission webhooks, admission policies and aggregated APIs.

mod api_service;
pub(super) mod client;
pub(super) mod expression;
mod matching;
mod policy;
mod webhook;

use super::Rules;
use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, PATH_SEGMENT};
use crate::server::field::Field;

const GROUP: &str = "admissionregistration.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    Rules {
        group: GROUP,
        kind: "ValidatingWebhookConfiguration",
        name: DNS_SUBDOMAIN,
        check: webhook::check,
    },
    Rules { group: GROUP, kind: "MutatingWebhookConfiguration", name: DNS_SUBDOMAIN, check: webhook::check },
    Rules { group: GROUP, kind: "ValidatingAdmissionPolicy", name: DNS_SUBDOMAIN, check: policy::validating },
    Rules {
        group: GROUP,
        kind: "ValidatingAdmissionPolicyBinding",
        name: DNS_SUBDOMAIN,
        check: policy::validating_binding,
    },
    Rules { group: GROUP, kind: "MutatingAdmissionPolicy", name: DNS_SUBDOMAIN, check: policy::mutating },
    Rules {
        group: GROUP,
        kind: "MutatingAdmissionPolicyBinding",
        name: DNS_SUBDOMAIN,
        check: policy::mutating_binding,
    },
    Rules {
        group: "apiregistration.k8s.io",
        kind: "APIService",
        name: PATH_SEGMENT,
        check: api_service::check,
    },
];

/// The name of an APIService or a CRD is two fields of its `spec`, with a dot between them.
pub(super) fn composed_name(object: Field, first: &'static str, second: &'static str) {
    let composed = format!("{}.{}", object.at(first).text(), object.at(second).text());
    let (name, prefix) = (object.at("metadata.name"), object.at("metadata.generateName").filled());
    // The lack of both has been reported.
    if name.text() != composed && (prefix.is_set() || !name.is_zero()) {
        name.expected(Code::InvalidValue, &format!("`{first}` and `{second}` joined by a dot"));
    } else if object.old().is_none() && prefix.text() != composed {
        prefix.forbidden("for a kind whose name follows from its `spec`");
    }
}
