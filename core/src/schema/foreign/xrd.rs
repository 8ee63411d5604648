//! Crossplane's CompositeResourceDefinitions, as the CRDs that Crossplane would make of them.

use serde_json::{Value, json};

use crate::diagnostic::quote;
use crate::object::group;
use crate::schema::bundle::Release;
use crate::schema::crd;
use crate::schema::kind::AddedKind;
use crate::schema::openapi::Converter;

const OF_ALL: &str = "compositionRef compositionSelector compositionRevisionRef compositionRevisionSelector \
    compositionUpdatePolicy";
const OF_LEGACY_COMPOSITES: &str =
    "claimRef environmentConfigRefs publishConnectionDetailsTo resourceRefs writeConnectionSecretToRef";
const OF_CLAIMS: &str =
    "compositeDeletePolicy publishConnectionDetailsTo resourceRef writeConnectionSecretToRef";

pub(super) fn read(xrd: &Value, release: &'static Release) -> Option<Result<Vec<AddedKind>, String>> {
    let api_version = xrd["apiVersion"].as_str()?;
    if xrd["kind"] != "CompositeResourceDefinition" || group(api_version) != "apiextensions.crossplane.io" {
        return None;
    }
    let default_scope = if api_version.ends_with("/v1") { "LegacyCluster" } else { "Namespaced" };
    let kinds = kinds(&xrd["spec"], xrd["spec"]["scope"].as_str().unwrap_or(default_scope), release);
    Some(kinds.map_err(|problem| {
        let name = xrd["metadata"]["name"].as_str().map(|name| format!(" {}", quote(name)));
        format!("the CompositeResourceDefinition{} {problem}", name.unwrap_or_default())
    }))
}

fn kinds(spec: &Value, scope: &str, release: &'static Release) -> Result<Vec<AddedKind>, String> {
    let define = |names: &Value, scope: &str, machinery: Value| {
        let versions = spec["versions"].as_array().into_iter().flatten();
        let versions: Value = versions.map(|version| crd_version(version, &machinery)).collect();
        let spec = json!({"group": spec["group"], "names": names, "scope": scope, "versions": versions});
        crd::read_spec(&spec, Converter { release, prunes: true })
    };
    if scope != "LegacyCluster" {
        let crossplane = json!({"type": "object", "properties": machinery("resourceRefs")});
        return define(&spec["names"], scope, json!({"crossplane": crossplane}));
    }
    let mut kinds = define(&spec["names"], "Cluster", machinery(OF_LEGACY_COMPOSITES))?;
    if spec["claimNames"].is_object() {
        kinds.extend(define(&spec["claimNames"], "Namespaced", machinery(OF_CLAIMS))?);
    }
    Ok(kinds)
}

/// Of the XRD's own top level, Crossplane keeps only `spec`, `status` and the rules.
fn crd_version(version: &Value, machinery: &Value) -> Value {
    let given = &version["schema"]["openAPIV3Schema"];
    let status = json!({"conditions": open_list(), "connectionDetails": open_map(), "claimConditionTypes": open_list()});
    let mut schema = json!({
        "type": "object",
        "required": ["spec"],
        "properties": {
            // The name becomes the value of a label.
            "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}},
            "spec": extended(&given["properties"]["spec"], machinery),
            "status": extended(&given["properties"]["status"], &status),
        },
    });
    if let Some(rules) = given.get("x-kubernetes-validations") {
        schema["x-kubernetes-validations"] = rules.clone();
    }
    let schema = json!({"openAPIV3Schema": schema});
    json!({"name": version["name"], "served": version["served"], "subresources": {"status": {}}, "schema": schema})
}

fn extended(given: &Value, more: &Value) -> Value {
    let properties = [&given["properties"], more].into_iter().filter_map(Value::as_object).flatten();
    let mut schema = Value::Object(given.as_object().cloned().unwrap_or_default());
    schema["type"] = "object".into();
    schema["properties"] = properties.map(|(name, schema)| (name.clone(), schema.clone())).collect();
    schema
}

/// The fields that Crossplane adds. What is inside them varies with its version, and is not checked.
fn machinery(further: &str) -> Value {
    let schema = |name: &str| match name {
        "compositionUpdatePolicy" => json!({"type": "string", "enum": ["Automatic", "Manual"]}),
        "compositeDeletePolicy" => json!({"type": "string", "enum": ["Background", "Foreground"]}),
        _ if name.ends_with("Refs") => open_list(),
        _ => open_map(),
    };
    OF_ALL.split(' ').chain(further.split(' ')).map(|name| (name, schema(name))).collect()
}

fn open_map() -> Value {
    json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}

fn open_list() -> Value {
    json!({"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}})
}
