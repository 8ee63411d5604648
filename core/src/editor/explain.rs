//! Explains a kind or a field by its name.

use super::kind_names::kind_named;
use super::place::Place;
use super::{Explanation, facts, kinds};
use crate::diagnostic::{Code, Error, quote, suggest};
use crate::path::{Path, Segment};
use crate::schema::{Schemas, Shape};

/// Explains `KIND[.FIELD]...`, such as `Deployment.spec.strategy`.
///
/// The kind may be a plural or a short name, in any case, and may have its group after it. Without
/// `api_version`, the most stable version that is served is taken. A list's items need no step of their own.
pub fn explain(name: &str, api_version: Option<&str>, schemas: &Schemas) -> Result<Explanation, Error> {
    let name = name.trim();
    let (resource, rest) = kind_named(name, api_version, &kinds::all(schemas))
        .map_err(|error| with_other_versions(error, name, api_version))?;
    let mut place = Place::of_kind(schemas, &resource.api_version, &resource.kind).ok_or_else(|| {
        Error::new(Code::UnknownKind, format!("there is no schema for {}", quote(&resource.kind)))
    })?;
    let path = if rest.is_empty() { Path::root() } else { rest.parse()? };
    for step in path.segments() {
        let key = match step {
            Segment::Key(key) => key,
            Segment::EveryKey => "*",
            _ => continue,
        };
        let owner = place.through_lists();
        // As in kubectl, a path may skip the key of a map.
        let skipping = || owner.innermost().field(key).filter(|_| owner.node.shape == Shape::Map);
        place = skipping().or_else(|| owner.field(key)).ok_or_else(|| unknown_field(&owner, key))?;
    }
    Ok(facts::explanation(&place))
}

/// Says so if another Kubernetes version has a kind that is unknown here.
fn with_other_versions(error: Error, name: &str, api_version: Option<&str>) -> Error {
    let has = |schemas: Schemas| kind_named(name, api_version, &kinds::all(&schemas)).is_ok();
    let versions = Schemas::bundled_versions().filter(|version| Schemas::for_version(version).is_ok_and(has));
    match version_range_help(versions).filter(|_| error.code() == Code::UnknownKind) {
        Some(help) => error.with_help(help),
        None => error,
    }
}

fn unknown_field(owner: &Place, key: &str) -> Error {
    let path = owner.field_path();
    let whole = quote(&format!("{}{}{path}", owner.kind, if path.is_empty() { "" } else { "." }));
    let near = suggest::nearest(key, owner.node.fields().map(|(name, _)| name));
    let help = version_range_help(facts::versions_with(owner, Some(key)))
        .or_else(|| near.map(suggest::did_you_mean))
        .unwrap_or_else(|| match owner.node.fields().next() {
            Some(_) => format!("explain {whole} to see its fields"),
            None => format!("its type is `{}`, and its schema names no fields", facts::type_name(owner.node)),
        });
    Error::new(Code::UnknownField, format!("{whole} has no field {}", quote(key))).with_help(help)
}

fn version_range_help(mut versions: impl Iterator<Item = &'static str>) -> Option<String> {
    let first = versions.next()?;
    Some(match versions.last() {
        Some(last) => format!("it is in Kubernetes {first} to {last}"),
        None => format!("it is in Kubernetes {first}"),
    })
}
