//! How manifests find their old objects. The rules for updates have their cases in `tests/validation`.

use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, Validator};
use serde_json::{Value, json};

use super::codes;

fn binding(namespace: Option<&str>, role: &str) -> Value {
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "RoleBinding",
        "metadata": {"name": "readers", "namespace": namespace},
        "roleRef": {"kind": "Role", "name": role},
    })
}

fn update(new: Value, old: &[Value]) -> Vec<&'static str> {
    let schemas = Schemas::default();
    let mut validator = Validator::new(&schemas, &ValidateOptions::default());
    old.iter().for_each(|old| validator.add_old(old.clone()));
    codes(&validator.report(&load(new, &LoadOptions::default(), &schemas)))
}

#[test]
fn the_old_object_is_the_one_in_the_same_namespace() {
    let old = [binding(Some("a"), "reader"), binding(Some("b"), "writer")];
    assert_eq!(update(binding(Some("a"), "writer"), &old), ["immutable"]);
    assert_eq!(update(binding(Some("b"), "writer"), &old), [""; 0]);
    assert_eq!(update(binding(Some("c"), "other"), &old), [""; 0]);
}

#[test]
fn with_no_namespace_the_only_object_of_that_name_is_meant() {
    assert_eq!(update(binding(None, "writer"), &[binding(Some("a"), "reader")]), ["immutable"]);
    assert_eq!(update(binding(Some("a"), "writer"), &[binding(None, "reader")]), ["immutable"]);
    assert_eq!(
        update(binding(None, "other"), &[binding(Some("a"), "reader"), binding(Some("b"), "reader")]),
        [""; 0]
    );
}

#[test]
fn an_old_object_in_another_version_is_not_used() {
    let mut old = binding(None, "reader");
    old["apiVersion"] = json!("rbac.authorization.k8s.io/v1beta1");
    assert_eq!(update(binding(None, "writer"), &[old]), ["version-mismatch"]);
}
