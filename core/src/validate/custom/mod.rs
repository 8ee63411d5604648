//! The third step: what a custom resource's schema asks beyond field names and types.

#[allow(dead_code)]
pub(super) mod text;

use super::field::Field;
use super::format::DNS_SUBDOMAIN;
use super::kind::Kind;
use super::metadata;

pub(super) fn check<'a>(object: Field<'a>, kind: Kind<'a>) {
    metadata::check(object.at("metadata"), DNS_SUBDOMAIN, kind.resource.namespaced);
}
