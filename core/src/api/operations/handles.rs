//! What resource handles ask without a cluster: their manifest, and who is to be cleaned up.

use super::load::{Object, into_map};
use crate::api::input::{Input, Shape, fail_on};
use crate::api::{Context, Failure, Reading};
use crate::cluster::handle::{Member, Occasion};
use crate::diagnostic::{Code, Error, quote};
use crate::manifest::LoadOptions;
use crate::object;
use crate::schema::rank;
use crate::schema::{Resource, Schemas};

requests! {
    /// What describes one object.
    struct ManifestOfRequest {
        /// With none, the parameters in `options` make the object.
        #[serde(default)]
        inputs: Vec<Input>,
        /// Parameters that fill what it lacks. `apiVersion` may be a group, or left out for a kind with a schema.
        #[serde(default)]
        options: LoadOptions,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }

    /// A clean-up that is about to start.
    struct PlanCleanUpRequest {
        /// In the order of their set-up.
        members: Vec<Member>,
        /// Why there is one.
        occasion: Occasion,
    }
}

pub(in crate::api) fn plan_clean_up(request: PlanCleanUpRequest, _: &Context) -> Result<Vec<usize>, Failure> {
    Ok((0..request.members.len()).rev().filter(|at| request.members[*at].is_due(request.occasion)).collect())
}

pub(in crate::api) fn manifest_of(request: ManifestOfRequest, context: &Context) -> Result<Object, Failure> {
    let ManifestOfRequest { inputs, mut options, reading } = request;
    if let Some(kind) = &options.kind {
        let known = known_version(context.schemas, options.api_version.as_deref(), kind);
        options.api_version = known.or(options.api_version);
        if options.api_version.is_none() && inputs.is_empty() {
            let error = Error::new(Code::UnknownKind, format!("no schema has the kind {}", quote(kind)));
            return Err(Failure::from(error.with_help("check the kind, or give its API version or group"))
                .on_cluster());
        }
    }
    let loaded = context.load(inputs, Shape::Manifests, &reading, options)?;
    fail_on(&loaded, |_| true)?;
    let mut objects = loaded.into_objects()?;
    let count = objects.len();
    objects.pop().filter(|_| count == 1).and_then(into_map).ok_or_else(|| {
        let error = Error::new(Code::InvalidArgument, format!("expected one object, and found {count}"));
        error.with_help("give a kind and a name, or a manifest of one object; `apply` takes many").into()
    })
}

/// The most mature served version of a kind, in `group` if that is given. Of two groups, the core one wins.
fn known_version(schemas: &Schemas, group: Option<&str>, kind: &str) -> Option<String> {
    let maturity =
        |it: &&Resource| (it.served, it.group().is_empty(), rank(object::version(&it.api_version)));
    let is_meant = |it: &&Resource| it.kind == kind && group.is_none_or(|group| it.group() == group);
    schemas.resources().filter(is_meant).max_by_key(maturity).map(|it| it.api_version.clone())
}
