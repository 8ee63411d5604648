//! CustomResourceDefinitions themselves.
//! As `ValidateCustomResourceDefinition` and `ValidateCustomResourceDefinitionUpdate`.

mod conversion;
mod defaults;
mod junctors;
mod keywords;
mod lists;
mod names;
mod resource;
mod schema;
mod selectable;
mod sharing;
mod validations;
mod versions;

use super::Rules;
use crate::diagnostic::Code;
use crate::format::DNS_SUBDOMAIN;
use crate::server::field::Field;

pub(super) const KINDS: &[Rules] =
    &[Rules { group: "apiextensions.k8s.io", kind: "CustomResourceDefinition", name: DNS_SUBDOMAIN, check }];

fn check(crd: Field) {
    let spec = crd.at("spec");
    names::check(crd);
    spec.at("scope").required().one_of(&["Cluster", "Namespaced"]);
    versions::check(spec.at("versions"));
    selectable::check(spec.at("versions"));
    conversion::check(spec.at("conversion"));

    let preserves = spec.at("preserveUnknownFields");
    if preserves.is_true() && !is_legacy(crd) {
        preserves
            .expected(Code::Forbidden, "`false`")
            .help("set `x-kubernetes-preserve-unknown-fields` in the schema instead");
    }
    if is_established(crd) {
        spec.at("scope").immutable();
        spec.at("names.kind").immutable();
    }
}

/// Whether this updates a CRD that is in service. An earlier manifest is taken to have been.
fn is_established(crd: Field) -> bool {
    let Some(old) = crd.old() else { return false };
    let is_it = |it: Field| it.at("type").text() == "Established" && it.at("status").text() == "True";
    !crd.old_is_live() || old.at("status.conditions").items().any(is_it)
}

/// Whether this updates a CRD from `v1beta1` that prunes nothing, and leaves it so. It needs no proper schema.
fn is_legacy(crd: Field) -> bool {
    let preserves = crd.at("spec.preserveUnknownFields");
    preserves.old().is_some_and(Field::is_true)
        && (preserves.is_true() || (!preserves.is_set() && crd.old_is_live()))
}

/// Whether a cluster already holds this very value. Rules that came late spare what was stored before them.
fn is_stored(field: Field) -> bool {
    field.old().is_some_and(|old| field.old_is_live() && old.value == field.value)
}
