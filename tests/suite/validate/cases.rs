//! The cases of `decoding.txt`: what we find in each, and whether kubectl gets the same verdict.

use std::process::Command;

use kmanifest::diagnostic::{Diagnostic, Severity};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::{WIDGETS, check_object, widget_schemas};

struct Case {
    line: &'static str,
    field: &'static str,
    object: Value,
    findings: Vec<&'static str>,
}

fn cases() -> Vec<Case> {
    let lines =
        include_str!("decoding.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let read = |(number, line): (usize, &'static str)| {
        let (change, findings) = line.split_once(" =>").unwrap();
        let (kind, rest) = change.split_once(' ').unwrap();
        let (field, value) = rest.split_once(' ').unwrap();
        let mut object = valid_object(kind, &format!("case{number}"));
        let steps = field.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let slot = steps.fold(&mut object, |value, step| match step.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[step],
        });
        *slot = serde_json::from_str(value).unwrap();
        Case { line, field, object, findings: findings.split_whitespace().collect() }
    };
    lines.enumerate().map(read).collect()
}

fn valid_object(kind: &str, name: &str) -> Value {
    let mut object = json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}});
    match kind {
        "Pod" => object["spec"] = json!({"containers": [{"name": "app", "image": "shop:1"}]}),
        "Lease" => object["apiVersion"] = json!("coordination.k8s.io/v1"),
        "ControllerRevision" => object["apiVersion"] = json!("apps/v1"),
        "Widget" => object["apiVersion"] = json!("decoding.example.com/v1"),
        "CustomResourceDefinition" => {
            let schema = json!({"openAPIV3Schema": {"type": "object"}});
            object["apiVersion"] = json!("apiextensions.k8s.io/v1");
            object["metadata"]["name"] = json!(format!("{name}.example.com"));
            object["spec"] = json!({
                "group": "example.com",
                "names": {"kind": "Gadget", "plural": name},
                "scope": "Cluster",
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
            });
        }
        _ => {}
    }
    object
}

/// A finding as `decoding.txt` writes it.
fn notation(finding: &Diagnostic, field: &str) -> String {
    let path = finding.path.as_ref().unwrap().to_string();
    let mark = if finding.severity == Severity::Warning { "?" } else { "" };
    match path.strip_prefix(field).unwrap_or(&path) {
        "" => format!("{}{mark}", finding.code),
        rest => format!("{}{mark}@{rest}", finding.code),
    }
}

#[test]
fn each_case_has_its_findings() {
    let schemas = widget_schemas();
    for case in cases() {
        let row = check_object(&case.object, &schemas);
        let found: Vec<String> =
            row.diagnostics.iter().map(|finding| notation(finding, case.field)).collect();
        assert_eq!(found, case.findings, "{}", case.line);
    }
}

#[test]
fn kubectl_accepts_exactly_the_cases_without_an_error() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let Some(mut server) = tools::or_skip(ControlPlane::start()) else { return };
    let crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    assert_eq!(server.request("POST", crds, "application/yaml", WIDGETS).unwrap().0, 201);
    server.wait_for("/apis/decoding.example.com/v1").unwrap();
    server.wait_for("/openapi/v3/apis/decoding.example.com/v1").unwrap();

    let (cases, folder) = (cases(), tempfile::tempdir().unwrap());
    for (number, case) in cases.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{number}.json")), case.object.to_string()).unwrap();
    }
    let output = Command::new(kubectl)
        .args([
            "create",
            "--dry-run=server",
            "--validate=strict",
            "--output=name",
            "--cache-dir=cache",
            "-f=.",
        ])
        .arg("--kubeconfig")
        .arg(server.kubeconfig())
        .current_dir(&folder)
        .output()
        .unwrap();
    let created = String::from_utf8(output.stdout).unwrap();
    let created: Vec<&str> = created.lines().filter_map(|line| line.rsplit('/').next()).collect();
    for case in &cases {
        let accepted = created.contains(&case.object["metadata"]["name"].as_str().unwrap());
        let only_warnings = case.findings.iter().all(|finding| finding.contains('?'));
        assert_eq!(accepted, only_warnings, "{}\n{}", case.line, String::from_utf8_lossy(&output.stderr));
    }
}
