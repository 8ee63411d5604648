//! How manifests find their old objects. The rules for updates have their cases in `tests/validation`.

use kmanifest::manifest::{Input, LoadOptions, load, load_all};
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
    let mut options = ValidateOptions::default();
    options.silence = vec![kmanifest::Code::MissingObject];
    let mut validator = Validator::new(&schemas, &options);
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

/// The codes of each new manifest, but for those across objects. A file is its name and its role.
fn update_files(new: &[(&str, &str)], old: &[(&str, &str)]) -> Vec<Vec<&'static str>> {
    let schemas = Schemas::default();
    let [new, old] = [new, old].map(|files| {
        let inputs = files.iter().map(|(name, role)| Input::from(binding(None, role)).named(name));
        load_all(inputs, &LoadOptions::default(), &schemas)
    });
    let mut options = ValidateOptions::default();
    options.silence = vec![kmanifest::Code::DuplicateObject, kmanifest::Code::MissingObject];
    let mut validator = Validator::new(&schemas, &options);
    old.into_manifests().unwrap().into_iter().for_each(|old| validator.add_old_manifest(old));
    let rows = validator.report(&new).resources;
    rows.iter().map(|row| row.diagnostics.iter().map(|found| found.code.as_str()).collect()).collect()
}

#[test]
fn each_environment_is_an_update_of_its_own_old_file() {
    let old = [("old/prod/app.yaml", "reader"), ("old/staging/app.yaml", "writer")];
    let new = [("dev/app.yaml", "other"), ("prod/app.yaml", "reader"), ("staging/app.yaml", "reader")];
    assert_eq!(update_files(&new, &old), [vec![], vec![], vec!["immutable"]]);
    let renamed = [("live.yaml", "writer"), ("staging/app.yaml", "writer")];
    assert_eq!(update_files(&renamed, &old), [vec!["immutable"], vec![]]);
}

#[test]
fn every_file_is_checked_against_the_only_old_object() {
    let new = [("a.yaml", "writer"), ("b.yaml", "other")];
    assert_eq!(update_files(&new, &[("dump.yaml", "reader")]), [["immutable"]; 2]);
}

#[test]
fn an_object_that_comes_twice_in_a_file_is_a_valid_update_of_that_file() {
    let twice = [("app.yaml", "reader"), ("app.yaml", "writer")];
    assert_eq!(update_files(&twice, &twice), [[""; 0]; 2]);
}

#[test]
fn of_several_old_files_none_is_picked_at_random() {
    let old = [("prod.yaml", "reader"), ("staging.yaml", "writer")];
    assert_eq!(update_files(&[("<stdin>", "other")], &old), [["ambiguous-match"]]);
}

/// A case cannot say this, since it needs the `status` of a live claim.
#[test]
fn a_claim_may_take_back_a_growth_that_it_did_not_get() {
    let claim = |size| {
        json!({
            "apiVersion": "v1",
            "kind": "PersistentVolumeClaim",
            "metadata": {"name": "data", "uid": "1"},
            "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}},
            "status": {"phase": "Bound", "capacity": {"storage": "1Gi"}},
        })
    };
    let shrink = |version, size| {
        let schemas = Schemas::for_version(version).unwrap();
        let mut validator = Validator::new(&schemas, &ValidateOptions::default());
        validator.add_old(claim("9Gi"));
        codes(&validator.report(&load(claim(size), &LoadOptions::default(), &schemas)))
    };
    assert_eq!(shrink("1.32", "2Gi"), [""; 0]);
    assert_eq!(shrink("1.32", "1Gi"), ["immutable"]);
    assert_eq!(shrink("1.31", "2Gi"), ["immutable"]);
}

#[test]
fn a_default_that_is_written_out_or_left_out_is_no_change() {
    let job = |container: Value| {
        let spec = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": spec})
    };
    let probed = |grpc| job(json!({"name": "a", "image": "a:1", "livenessProbe": {"grpc": grpc}}));
    let limited = |cpu| job(json!({"name": "a", "image": "a:1", "resources": {"limits": {"cpu": cpu}}}));
    let claimed = |mut claim: Value, mode| {
        claim["metadata"] = json!({"name": "data"});
        claim["spec"] =
            json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
        claim["spec"]["volumeMode"] = mode;
        let (labels, containers) = (json!({"app": "a"}), json!([{"name": "a", "image": "a:1"}]));
        let template = json!({"metadata": {"labels": labels}, "spec": {"containers": containers}});
        let spec = json!({"selector": {"matchLabels": labels}, "template": template, "volumeClaimTemplates": [claim]});
        json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a"}, "spec": spec})
    };
    let typed = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "status": {"phase": "Pending"}});
    let cases = [
        (
            probed(json!({"port": 1})),
            probed(json!({"port": 1, "service": ""})),
            probed(json!({"port": 1, "service": "a"})),
        ),
        (limited("1m"), limited("0.5m"), limited("2m")),
        (
            claimed(json!({}), json!(null)),
            claimed(typed, json!("Filesystem")),
            claimed(json!({}), json!("Block")),
        ),
    ];
    let is_refused = |old: &Value, new: &Value| {
        let mut validator = Validator::new(&Schemas::default(), &ValidateOptions::default());
        validator.add_old(old.clone());
        let outcome = validator.check(&kmanifest::manifest::Entry::Object(new.clone().into()));
        outcome.diagnostics().iter().any(|finding| finding.is_error())
    };
    for (short, same, other) in &cases {
        assert!(!is_refused(short, same) && !is_refused(same, short), "{same}");
        assert!(is_refused(short, other) && is_refused(other, short), "{other}");
    }
}
