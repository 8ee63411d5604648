//! The kinds that can be explained, and which version of each to prefer.

use std::cmp::Reverse;

use crate::object;
use crate::schema::{Node, Resource, Schemas, crossplane, rank};

/// The schema of a whole object, as validation finds it.
pub(super) fn root<'s>(schemas: &'s Schemas, api_version: &str, kind: &str) -> Option<&'s Node> {
    schemas.root(api_version, kind).or_else(|| Some(crossplane::kind(api_version, kind)?.0))
}

/// Every version of every kind, with the one to prefer first.
pub(super) fn all(schemas: &Schemas) -> Vec<&Resource> {
    let own = crossplane::resources().filter(|it| schemas.resource(&it.api_version, &it.kind).is_none());
    let mut all = Vec::from_iter(schemas.resources());
    own.for_each(|resource| all.push(resource));
    all.sort_by_key(|resource| preference(resource));
    all
}

/// The version of a kind to take when none is named.
pub(super) fn preferred<'s>(schemas: &'s Schemas, kind: &str) -> Option<&'s Resource> {
    let known = schemas.resources_named(kind).min_by_key(|resource| preference(resource));
    known.or_else(|| crossplane::resources().filter(|it| it.kind == kind).min_by_key(|it| preference(it)))
}

/// The less, the better: a served kind, one of the core group, and then the most stable version.
pub(super) fn preference(resource: &Resource) -> impl Ord + use<> {
    (!resource.served, !resource.group().is_empty(), Reverse(rank(version(resource))))
}

pub(super) fn version(resource: &Resource) -> &str {
    object::version(&resource.api_version)
}
