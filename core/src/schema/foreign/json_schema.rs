//! Plain JSON Schemas, whose file names say which kind they are for.

use serde_json::Value;

use super::converted::{self, Origin};
use super::document::{KIND_KEYWORD, guessed_resource, type_of};
use super::inline::{Dialect, Inliner, dangling};
use crate::object::Read;
use crate::schema::bundle::Release;
use crate::schema::kind::{AddedKind, Resource};
use crate::schema::openapi::Converter;

const STANDARD_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Whether a document is empty, or has a keyword that the schema of a whole object would have.
pub(crate) fn is_json_schema(document: &Value) -> bool {
    let is_typed = document["type"] == "object" || document["type"].strings().any(|name| name == "object");
    let is_composed = ["allOf", "anyOf", "oneOf", "required"].iter().any(|it| document[it].is_array());
    let is_open = document["x-kubernetes-preserve-unknown-fields"] == true
        || document.as_object().is_some_and(|keywords| keywords.is_empty());
    let has_keywords = is_typed || is_composed || is_open || document["$ref"].is_string();
    !document["kind"].is_string() && (has_keywords || document["properties"].is_object())
}

pub(super) fn read(
    schema: &Value,
    file: Option<&str>,
    release: &'static Release,
) -> Option<Result<Vec<AddedKind>, String>> {
    let stated = type_of(&schema[KIND_KEYWORD][0]).map(|(api_version, kind)| (api_version, kind.to_owned()));
    let (api_version, kind) = stated.or_else(|| type_in_name(file?)).filter(|_| is_json_schema(schema))?;
    let resource = guessed_resource(&api_version, &kind);
    if release.kinds().iter().any(|known| covers(&resource, known.api_version, &known.resource().kind)) {
        return Some(Ok(Vec::new()));
    }
    Some(read_for(schema, &api_version, &kind, release).map(|kind| vec![kind]))
}

pub(in crate::schema) fn read_for(
    schema: &Value,
    api_version: &str,
    kind: &str,
    release: &'static Release,
) -> Result<AddedKind, String> {
    if !is_json_schema(schema) {
        return Err("this is not the JSON Schema of an object".to_owned());
    }
    let (mut resource, mut schema) = (guessed_resource(api_version, kind), schema.clone());
    let origin = converted::restore(&mut schema)?;
    // The script drops the subresources, but hardly any CRD has an optional `status` that is none.
    let has_status = schema["properties"].get("status").is_some();
    if origin == Origin::Crd && has_status && schema["required"].strings().all(|name| name != "status") {
        resource.subresources.push("status".to_owned());
    }
    let mut inliner =
        Inliner::new(&schema, if origin == Origin::Crd { Dialect::Crd } else { Dialect::JsonSchema });
    let kind = AddedKind::new(resource, inliner.root(&schema)?, Converter { release, prunes: true });
    let unresolved = inliner.unresolved().map(dangling);
    #[cfg(feature = "json-schema")]
    if origin == Origin::Plain {
        let full = super::FullSchema::new(schema)?;
        // It also follows anchors and ids.
        return unresolved.filter(|_| full.validator().is_none()).map_or(Ok(kind.checked_by(full)), Err);
    }
    unresolved.map_or(Ok(kind), Err)
}

/// Editors take any schema for any file, such as that of a kustomization or of a chart's values.
pub(in crate::schema) fn describes(
    schema: &Value,
    file: &str,
    api_version: &str,
    kind: &str,
    fields: &[String],
) -> bool {
    let pointer = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
    let root = pointer.and_then(|pointer| schema.pointer(pointer)).unwrap_or(schema);
    let listed = &root["properties"];
    let allows = |field: &str, value: &str| {
        let (only, all) = (&listed[field]["const"], &listed[field]["enum"]);
        (only.is_null() || only == value) && (all.is_null() || all.strings().any(|it| it == value))
    };
    if !is_json_schema(schema) || !allows("apiVersion", api_version) || !allows("kind", kind) {
        return false;
    }
    let stated = type_of(&schema[KIND_KEYWORD][0]).map(|(api_version, kind)| (api_version, kind.to_owned()));
    if let Some((named_version, named_kind)) = stated.or_else(|| type_in_name(file)) {
        return covers(&guessed_resource(&named_version, &named_kind), api_version, kind);
    }
    let mut own = fields.iter().filter(|field| !STANDARD_FIELDS.contains(&field.as_str())).peekable();
    let is_whole_object =
        listed.get("spec").is_some() || (own.peek().is_none() && listed.get("kind").is_some());
    listed.is_null() || is_whole_object || own.any(|field| listed.get(field).is_some())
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
pub(in crate::schema) fn type_in_name(file: &str) -> Option<(String, String)> {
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
