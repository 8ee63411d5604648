//! Reads the kinds that a CustomResourceDefinition defines.

use serde_json::{Value, json};

use super::bundle::Release;
use super::kind::{AddedKind, Resource};
use super::openapi::{self, Converter};
use crate::diagnostic::{Code, Error, quote};
use crate::object::{Read, group};

const VERBS: [&str; 8] = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

/// One kind for each version, or `None` if the document is no CRD.
pub(super) fn read(document: &Value, release: &'static Release) -> Result<Option<Vec<AddedKind>>, Error> {
    let api_version = document.api_version();
    if document["kind"] != "CustomResourceDefinition" || group(api_version) != "apiextensions.k8s.io" {
        return Ok(None);
    }
    let spec = &document["spec"];
    let prunes = !spec["preserveUnknownFields"].as_bool().unwrap_or(api_version.ends_with("/v1beta1"));
    let kinds = read_spec(spec, Converter { release, prunes }).map_err(|problem| {
        let name = document["metadata"]["name"].as_str().map(|name| format!(" {}", quote(name)));
        let message = format!("the CustomResourceDefinition{} {problem}", name.unwrap_or_default());
        Error::new(Code::InvalidSchema, message)
    })?;
    Ok(Some(kinds))
}

pub(super) fn read_spec(spec: &Value, converter: Converter) -> Result<Vec<AddedKind>, String> {
    let group = text(&spec["group"], "spec.group")?;
    let kind = text(&spec["names"]["kind"], "spec.names.kind")?;
    let plural = text(&spec["names"]["plural"], "spec.names.plural")?;
    let namespaced = match spec["scope"].as_str() {
        None | Some("Namespaced") => true,
        Some("Cluster") => false,
        Some(other) => return Err(format!("has the scope {}, not `Namespaced` or `Cluster`", quote(other))),
    };
    // In `apiextensions.k8s.io/v1beta1`, `spec` could hold one version, and a schema for all versions.
    let lone_version = spec.get("version").map(|name| json!({"name": name}));
    let versions = spec["versions"].as_array().filter(|versions| !versions.is_empty());
    let versions = versions.map_or(lone_version.as_slice(), Vec::as_slice);
    if versions.is_empty() {
        return Err("has no `spec.versions`".to_owned());
    }
    let read_version = |version: &Value| {
        let given = version["subresources"].as_object().or(spec["subresources"].as_object());
        let subresources = given.into_iter().flatten().filter(|(_, settings)| !settings.is_null());
        let resource = Resource {
            api_version: format!("{group}/{}", text(&version["name"], "spec.versions[*].name")?),
            kind: kind.to_owned(),
            plural: plural.to_owned(),
            short_names: spec["names"]["shortNames"].strings().map(str::to_owned).collect(),
            namespaced,
            verbs: VERBS.map(str::to_owned).to_vec(),
            subresources: subresources.map(|(name, _)| name.clone()).collect(),
            served: version["served"] != false,
        };
        let added = AddedKind::new(resource, schema(version, spec)?, converter);
        Ok(added.with_scale(given).with_deprecation(version).with_singular(&spec["names"]["singular"]))
    };
    versions.iter().map(read_version).collect()
}

fn schema(version: &Value, spec: &Value) -> Result<Value, String> {
    let given = [&version["schema"]["openAPIV3Schema"], &spec["validation"]["openAPIV3Schema"]];
    match given.into_iter().find(|schema| !schema.is_null()) {
        Some(schema @ Value::Object(_)) => openapi::without_descriptions(schema)
            .ok_or_else(|| format!("has a schema with more than {} levels", openapi::DEEPEST)),
        Some(_) => Err("has an `openAPIV3Schema` that is not a map".to_owned()),
        None => Ok(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})),
    }
}

fn text<'a>(value: &'a Value, path: &str) -> Result<&'a str, String> {
    value.as_str().filter(|text| !text.is_empty()).ok_or_else(|| format!("has no `{path}`"))
}
