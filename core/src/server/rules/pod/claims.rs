//! Claims on devices. As `validatePodResourceClaims` and `validateResourceClaimNames`.

use std::collections::HashSet;

use super::scope::Scope;
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN};
use crate::server::field::Field;

pub(super) fn of_pod(claims: Field) {
    claims.unique_by("name");
    for claim in claims.items() {
        claim.at("name").required().format(DNS_LABEL);
        if let Some(source) = claim.exactly_one_of(&["resourceClaimName", "resourceClaimTemplateName"]) {
            claim.at(source).format(DNS_SUBDOMAIN);
        }
    }
}

pub(super) fn of_container(claims: Field, scope: &Scope) {
    let (mut names, mut requests) = (HashSet::new(), HashSet::new());
    for claim in claims.items() {
        let name = claim.at("name").required();
        let request = claim.at("request").filled();
        request.format(DNS_LABEL);
        if !name.is_set() {
            continue;
        }
        // A claim with no request stands for all its requests.
        let is_repeated = (!names.insert(name.text()) && !request.is_set())
            || requests.contains(&(name.text(), ""))
            || !requests.insert((name.text(), request.text()));
        if !scope.resource_claims.contains(name.text()) {
            name.expected(Code::UnresolvedName, "the name of one of the pod's `resourceClaims`");
        } else if is_repeated {
            name.fail(Code::DuplicateValue, format!("{} is used more than once", name.named()));
        }
    }
}
