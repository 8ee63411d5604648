//! Plain JSON Schemas, whose file names say which kind they are for.

use serde_json::Value;

use super::document::{KIND_KEYWORD, guessed_resource, type_of};
use super::inline::{Dialect, Inliner};
use crate::schema::bundle::Release;
use crate::schema::kind::{AddedKind, Resource};
use crate::schema::openapi::Converter;

pub(super) fn read(
    schema: &Value,
    file: Option<&str>,
    release: &'static Release,
) -> Option<Result<Vec<AddedKind>, String>> {
    schema["properties"].as_object()?;
    let stated = type_of(&schema[KIND_KEYWORD][0]).map(|(api_version, kind)| (api_version, kind.to_owned()));
    let (api_version, kind) = stated.or_else(|| type_in_name(file?))?;
    let resource = guessed_resource(&api_version, &kind);
    if release.kinds().iter().any(|known| covers(&resource, known.api_version, &known.resource().kind)) {
        return Some(Ok(Vec::new()));
    }
    let inlined = Inliner::new(schema, Dialect::JsonSchema).root(schema);
    Some(inlined.map(|schema| vec![AddedKind::new(resource, schema, Converter { release, prunes: true })]))
}

/// Whether a type from a file name, in lowercase and with its group cut short or left out, fits a real one.
pub(in crate::schema) fn covers(named: &Resource, api_version: &str, kind: &str) -> bool {
    let split = |text| str::rsplit_once(text, '/').unwrap_or(("", text));
    let ((named_group, named_version), (group, version)) = (split(&named.api_version), split(api_version));
    let is_group =
        named_group == ANY_GROUP || named_group == group || group.split('.').next() == Some(named_group);
    is_group && named_version == version && named.kind.eq_ignore_ascii_case(kind)
}

const ANY_GROUP: &str = "*";

/// From `GROUP/KIND_VERSION.json`, `KIND_VERSION.json` or `KIND-GROUP-VERSION.json`.
fn type_in_name(file: &str) -> Option<(String, String)> {
    let mut steps = file.rsplit(['/', '\\']);
    let (stem, _) = steps.next()?.rsplit_once('.')?;
    let (head, version) = stem.rsplit_once(['_', '-'])?;
    version.strip_prefix('v').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    let (kind, group) = match head.split_once(['_', '-']) {
        Some(kind_and_group) => kind_and_group,
        None => (head, steps.next().filter(|folder| is_domain(folder)).unwrap_or(ANY_GROUP)),
    };
    Some((format!("{group}/{version}"), kind.to_ascii_lowercase()))
}

fn is_domain(name: &str) -> bool {
    let is_ending = |ending: &str| ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    name.rsplit_once('.').is_some_and(|(rest, ending)| !rest.is_empty() && is_ending(ending))
}
