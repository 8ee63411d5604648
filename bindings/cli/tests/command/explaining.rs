//! `kmanifest explain`

use std::fs;

use kmanifest_testkit::control_plane::ControlPlane;
use serde_json::json;

use super::{command, finish, run};

const CRD: &str = r#"
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            heat: {type: integer, default: 180, description: "Degrees\e[2J."}
"#;

#[test]
fn a_field_is_explained_as_text_or_as_json() {
    let text = run("explain deploy.spec.strategy.type", "").out;
    assert!(text.contains("Default:    RollingUpdate\nAllowed:    Recreate, RollingUpdate\n"), "{text}");
    let old = run("explain hpa.spec.maxReplicas --api-version autoscaling/v1 -o json", "").json();
    assert_eq!((&old["apiVersion"], &old["required"]), (&json!("autoscaling/v1"), &json!(true)));
}

#[test]
fn a_wrong_name_ends_with_advice() {
    for (arguments, advice) in [
        ("explain Deploymnt", "did you mean `Deployment`?"),
        ("explain pod.spec.resources --kubernetes-version 1.31", "it is in Kubernetes 1.32 to"),
        ("explain Oven --catalog examples", "add `--api-version`"),
    ] {
        let failed = run(arguments, "");
        assert!(failed.status == 2 && failed.err.contains(advice), "{}", failed.err);
    }
}

#[test]
fn a_description_cannot_steer_the_terminal() {
    let text = run("explain oven.heat --schema -", CRD).out;
    assert!(text.contains("Degrees\u{FFFD}[2J."), "{text}");
}

#[test]
fn a_catalogue_describes_builtin_and_custom_kinds() {
    let folder = tempfile::tempdir().unwrap();
    for (file, arguments) in [
        ("pod-v1.json", "pod.spec"),
        ("ingress-networking-v1.json", "ing.spec"),
        ("oven_v1.json", "Oven.spec --api-version example.org/v1"),
    ] {
        let schema =
            json!({"type": "object", "properties": {"spec": {"type": "object", "description": file}}});
        fs::write(folder.path().join(file), schema.to_string()).unwrap();
        let found = finish(command(&format!("explain {arguments} -o json --catalog")).arg(folder.path()), "");
        assert_eq!(found.json()["description"], file);
    }
}

#[test]
fn a_real_cluster_describes_its_kinds() {
    let plane = ControlPlane::start().unwrap();
    let there = |arguments: &str, input: &str| {
        finish(command(arguments).arg("--kubeconfig").arg(plane.kubeconfig()), input)
    };
    assert_eq!(there("apply -", CRD).status, 0);
    let image = there("explain deploy.spec.template.spec.containers.image -o json", "").json();
    assert!(image["description"].as_str().unwrap().starts_with("Container image name."), "{image}");
    // A server's OpenAPI trails its CRDs.
    let mut tries = (0..100).map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        there("explain ovens.example.org.heat -o json", "")
    });
    let heat = tries.find(|run| run.status == 0).unwrap().json();
    assert_eq!((&heat["default"], &heat["description"]), (&json!(180), &json!("Degrees\u{1b}[2J.")));
}
