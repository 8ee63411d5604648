//! The schema of an XRD, and the CRD that Crossplane makes of one.

use serde_json::{Map, Value, json};

use super::notation::{flag, immutable, list, map, object, one_of, open, text, texts, whole};
use crate::object::Read;

const RULES: &str = "x-kubernetes-validations";

pub(super) fn schema(scopes: &str) -> Value {
    let names =
        object(&[("kind! plural! singular listKind", text()), ("shortNames categories", list(text()))]);
    let column = object(&[("name! type! jsonPath! description format", text()), ("priority", whole())]);
    let scale = texts("specReplicasPath! statusReplicasPath! labelSelectorPath");
    let version = object(&[
        ("name! deprecationWarning", text()),
        ("served! referenceable! deprecated", flag()),
        ("schema", object(&[("openAPIV3Schema", open())])),
        ("additionalPrinterColumns", list(column)),
        ("subresources", object(&[("scale", scale)])),
    ]);
    let expression = object(&[("key! operator!", text()), ("values", list(text()))]);
    let selector = object(&[("matchLabels", map(text())), ("matchExpressions", list(expression))]);
    let spec = object(&[
        ("group!", immutable(text())),
        ("names!", immutable(names.clone())),
        ("claimNames", names),
        ("scope", one_of(scopes)),
        ("versions!", list(version)),
        ("connectionSecretKeys", list(text())),
        ("defaultCompositionRef enforcedCompositionRef", texts("name!")),
        ("defaultCompositionRevisionSelector", selector),
        ("defaultCompositeDeletePolicy", one_of("Background Foreground")),
        ("defaultCompositionUpdatePolicy", one_of("Automatic Manual")),
        ("metadata", object(&[("labels annotations", map(text()))])),
        // It is checked in the CRD.
        ("conversion", open()),
    ]);
    object(&[("spec", spec), ("status", open())])
}

/// The composite's CRD, in which each field has the path that it has in the XRD.
///
/// It keeps the XRD's `apiVersion` and `kind`, so that what is to be masked in an XRD stays so.
pub(crate) fn crd_of(xrd: &Value, is_legacy: bool) -> Value {
    let mut spec = picked(&xrd["spec"], &["group", "names", "conversion"]);
    let versions = xrd.at("spec.versions").items().iter().enumerate();
    spec["scope"] = "Cluster".into();
    spec["versions"] = versions.map(|(position, it)| crd_version(it, position == 0, is_legacy)).collect();
    let metadata = picked(&xrd["metadata"], &["name"]);
    json!({"apiVersion": xrd["apiVersion"], "kind": xrd["kind"], "metadata": metadata, "spec": spec})
}

fn crd_version(version: &Value, is_stored: bool, is_legacy: bool) -> Value {
    let given = version.at("schema.openAPIV3Schema");
    let mut root = picked(given, &["description", RULES]);
    root["type"] = "object".into();
    root["properties"] = json!({
        "apiVersion": text(),
        "kind": text(),
        "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}},
        "spec": part(given.at("properties.spec"), &spec_machinery(is_legacy)),
        "status": part(given.at("properties.status"), &status_machinery()),
    });
    let kept = ["name", "served", "deprecated", "deprecationWarning", "additionalPrinterColumns"];
    let mut made = picked(version, &kept);
    made["storage"] = is_stored.into();
    made["subresources"] = picked(&version["subresources"], &["scale"]);
    made["subresources"]["status"] = json!({});
    made["schema"] = json!({"openAPIV3Schema": root});
    made
}

/// Of `spec` and `status`, Crossplane copies only some keywords, and its own fields win.
fn part(given: &Value, machinery: &Value) -> Value {
    let kept =
        ["description", "properties", "required", "oneOf", RULES, "x-kubernetes-preserve-unknown-fields"];
    let mut part = picked(given, &kept);
    part["type"] = "object".into();
    if part["properties"].is_null() || part["properties"].is_object() {
        for (name, schema) in machinery["properties"].entries() {
            part["properties"][name] = schema.clone();
        }
    }
    part
}

/// With their inner fields, which the XRD's rules may read.
fn spec_machinery(is_legacy: bool) -> Value {
    let mut fields = vec![
        ("compositionRef compositionRevisionRef", texts("name")),
        ("compositionSelector compositionRevisionSelector", object(&[("matchLabels", map(text()))])),
        ("compositionUpdatePolicy", text()),
        ("resourceRefs", list(texts("apiVersion kind name namespace"))),
    ];
    if !is_legacy {
        return object(&[("crossplane", object(&fields))]);
    }
    let metadata = object(&[("labels annotations", map(text())), ("type", text())]);
    let published = object(&[("name", text()), ("configRef", texts("name")), ("metadata", metadata)]);
    fields.extend([
        ("claimRef", texts("apiVersion kind name namespace")),
        ("writeConnectionSecretToRef", texts("name namespace")),
        ("publishConnectionDetailsTo", published),
    ]);
    object(&fields)
}

fn status_machinery() -> Value {
    let condition =
        object(&[("type status reason message lastTransitionTime", text()), ("observedGeneration", whole())]);
    object(&[
        ("conditions", list(condition)),
        ("connectionDetails", texts("lastPublishedTime")),
        ("claimConditionTypes", list(text())),
    ])
}

fn picked(from: &Value, keys: &[&str]) -> Value {
    let entries = from.entries().filter(|(key, _)| keys.contains(&key.as_str()));
    entries.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>().into()
}
