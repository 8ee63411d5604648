//! Patches of every type, and merge instructions.

mod generate;
mod instructions;
mod json;
mod kubectl;
mod properties;
mod recorded;
mod strategic;
mod targets;
mod three_way;

use kmanifest::Error;
use kmanifest::merge::{PatchType, apply_patch};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

/// The bundled schemas, and `Gadget`: a custom resource with one list of each type.
fn schemas() -> Schemas {
    let route = json!({"type": "object", "properties": {
        "host": {"type": "string"},
        "port": {"type": "integer", "default": 80},
        "weight": {"type": "integer"},
    }});
    let spec = json!({"type": "object", "properties": {
        "routes": {
            "type": "array",
            "items": route,
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["host", "port"],
        },
        "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
        "steps": {"type": "array", "items": {"type": "string"}},
    }});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "gadgets.example.org"},
        "spec": {
            "group": "example.org",
            "scope": "Namespaced",
            "names": {"kind": "Gadget", "plural": "gadgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {
                "openAPIV3Schema": {"type": "object", "properties": {"spec": spec}},
            }}],
        },
    });
    let mut schemas = Schemas::default();
    assert!(schemas.add(&crd).unwrap());
    schemas
}

/// An object named `shop/web`. Kinds other than these built-in ones are in `example.org`.
fn object(kind: &str, spec: Value) -> Value {
    let api_version = match kind {
        "Pod" | "Service" => "v1",
        "Deployment" => "apps/v1",
        "PodDisruptionBudget" => "policy/v1",
        _ => "example.org/v1",
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "web", "namespace": "shop"}, "spec": spec})
}

/// Applies a strategic patch to an object's `spec`.
fn patch_spec(kind: &str, spec: Value, patch: Value) -> Result<Value, Error> {
    let patched = apply_patch(&object(kind, spec), &json!({"spec": patch}), PatchType::Strategic, &schemas());
    patched.map(|mut object| object["spec"].take())
}

/// A list of `{name: ...}`, one for each letter.
fn named(letters: &str) -> Value {
    letters.chars().map(|letter| json!({"name": letter})).collect()
}

fn path_of(error: &Error) -> String {
    error.diagnostic().path.as_ref().map(ToString::to_string).unwrap_or_default()
}
