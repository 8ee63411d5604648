//! CEL as the server compiles it, against recorded answers and a real server.

use std::fs;
use std::path::Path;

use kmanifest::diagnostic::Code;
use kmanifest::manifest::{Input, LoadOptions, load};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, Validator};
use kmanifest_differential::compare_expressions;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{recorded, tools};
use serde_json::{Value, json};

use super::{check_with, codes};

fn check_in(release: &str, input: impl Into<Input>) -> Report {
    check_with(input, &Schemas::for_version(release).unwrap(), &ValidateOptions::default())
}

fn definition(mut root: Value, rules: &[&str]) -> Value {
    root["type"] = json!("object");
    root["x-kubernetes-validations"] =
        rules.iter().map(|rule| json!({"rule": rule, "message": "no"})).collect();
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Thing", "plural": "things"},
            "scope": "Cluster",
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}}],
        },
    })
}

fn run(rule: &str) -> Report {
    let mut schemas = Schemas::for_version("1.34").unwrap();
    schemas.add(&definition(json!({}), &[rule])).unwrap();
    let thing = json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}});
    check_with(thing, &schemas, &ValidateOptions::default())
}

fn update_in(release: &str, old: &Value, new: &Value) -> Vec<&'static str> {
    let schemas = Schemas::for_version(release).unwrap();
    let mut validator = Validator::new(&schemas, &ValidateOptions::default());
    validator.add_old(old.clone());
    codes(&validator.report(&load(new.clone(), &LoadOptions::default(), &schemas)))
}

#[test]
fn the_recorded_verdicts_on_rules_are_ours() {
    let Some(rows) = recorded::rows("admission/crd-rules.jsonl") else { return };
    let (mut refused, mut missed) = (0, Vec::new());
    for row in &rows {
        let report = check_in("1.34", row["object"].clone());
        if row["accepted"] == true {
            assert_eq!(codes(&report), [""; 0], "{}: {report:?}", row["change"]);
        } else {
            refused += 1;
            missed.extend(report.ok.then_some(&row["message"]));
        }
    }
    println!("{} accepted; {} of {refused} refusals missed", rows.len() - refused, missed.len());
    assert!(refused > 0 && missed.len() * 100 <= refused, "{missed:#?}");
}

#[test]
fn the_recorded_expressions_compile_and_pass_as_on_the_server() {
    let Some(rows) = recorded::rows("admission/cel.jsonl") else { return };
    let mut differing = Vec::new();
    for row in &rows {
        let rule = row["rule"].as_str().unwrap();
        let compiled = check_in("1.34", definition(json!({}), &[rule]));
        assert!(compiled.ok || row["compiles"] == false, "{rule}: {compiled:?}");
        let report = if row["compiles"] == true { run(rule) } else { compiled };
        assert!(report.ok || row["passes"] != true, "{rule}: {report:?}");
        if report.ok != (row["passes"] == true) || codes(&report).contains(&Code::NotChecked.as_str()) {
            differing.push(row.to_string());
        }
    }
    println!("{} of {} differ: {differing:#?}", differing.len(), rows.len());
    assert!(differing.len() * 200 <= rows.len());
}

/// Gives the number of objects.
fn assert_valid(path: &Path) -> usize {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| assert_valid(&entry.unwrap().path())).sum();
    }
    if path.extension().is_none_or(|extension| extension != "yaml") {
        return 0;
    }
    let report = check_in("1.34", fs::read_to_string(path).unwrap());
    assert!(report.ok && !codes(&report).contains(&"not-checked"), "{}: {report:?}", path.display());
    report.resources.len()
}

fn policies(value: &Value) -> Vec<&Value> {
    match value {
        _ if value["kind"] == "ValidatingAdmissionPolicy" => vec![value],
        Value::Array(items) => items.iter().flat_map(policies).collect(),
        Value::Object(entries) => entries.values().flat_map(policies).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn real_crds_and_policies_compile() {
    let Some((crds, file)) = recorded::path("crds").zip(recorded::path("admission/policies.json")) else {
        return;
    };
    assert!(assert_valid(&crds) > 0);
    let all: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    assert!(!policies(&all).is_empty());
    for policy in policies(&all) {
        assert_eq!(codes(&check_in("1.34", policy.clone())), [""; 0], "{}", policy["metadata"]);
    }
}

#[test]
fn the_expressions_that_other_tools_let_pass_get_the_servers_verdict() {
    let expected: [(_, _, &[_]); 6] = [
        ("crd-cel-cost", "1.34", &["limit-exceeded"]),
        ("crd-cel-type", "1.34", &["invalid-expression"]),
        ("crd-cel-unknown-function-2", "1.34", &["invalid-expression"]),
        ("crd-cel-unknown-function", "1.34", &[]),
        ("crd-cel-unknown-function", "1.30", &["invalid-expression"]),
        ("vap-not-bool", "1.34", &["invalid-expression"]),
    ];
    for (name, release, found) in expected {
        let Some(path) = recorded::path(&format!("faults/admission/{name}.yaml")) else { return };
        assert_eq!(
            codes(&check_in(release, fs::read_to_string(path).unwrap())),
            found,
            "{name} in {release}"
        );
    }
}

#[test]
fn a_stored_rule_gets_a_function_one_release_before_a_new_one() {
    let (plain, with_semver) =
        (definition(json!({}), &["true"]), definition(json!({}), &["isSemver('1.0.0')"]));
    assert_eq!(update_in("1.32", &with_semver, &with_semver), ["invalid-expression"]);
    assert_eq!(update_in("1.33", &with_semver, &with_semver), [""; 0]);
    assert_eq!(update_in("1.33", &plain, &with_semver), ["invalid-expression"]);
    assert_eq!(update_in("1.34", &plain, &with_semver), [""; 0]);
}

#[test]
fn an_unchanged_schema_may_keep_a_costly_rule() {
    let list = |most: u32| json!({"properties": {"a": {"type": "array", "maxItems": most, "items": {"type": "integer"}}}});
    let [costly, costlier] =
        [2000, 2001].map(|most| definition(list(most), &["self.a.all(x, self.a.all(y, x <= y))"]));
    assert_eq!(codes(&check_in("1.34", costly.clone())), ["limit-exceeded"]);
    assert_eq!(update_in("1.34", &costly, &costly), [""; 0]);
    assert_eq!(update_in("1.34", &costly, &costlier), ["limit-exceeded"]);
}

#[test]
fn a_sensitive_expression_gives_away_no_name() {
    let mut options = ValidateOptions::default();
    options.sensitive =
        vec![PathRule::for_kind("CustomResourceDefinition", "spec.versions".parse().unwrap())];
    for rule in [
        "marmot",
        "self.marmot",
        "marmot(1)",
        "marmot{}",
        "int('marmot') > 0",
        "[1].all(marmot, marmot, true)",
    ] {
        let report = check_with(definition(json!({}), &[rule]), &Schemas::default(), &options);
        assert!(!report.ok && !format!("{report:?}").contains("marmot"), "{report:?}");
    }
}

#[test]
fn the_deepest_and_the_longest_rules_compile() {
    for rule in [
        format!("{}1{} == 1", "int(".repeat(50), ")".repeat(50)),
        format!("1{} > 0", " + 1".repeat(110)),
        format!("true{}", " && [] == []".repeat(5000)),
    ] {
        assert_eq!(codes(&check_in("1.34", definition(json!({}), &[&rule]))), [""; 0], "{rule:.80}");
    }
}

#[test]
fn a_type_of_exponential_size_gets_a_note() {
    let rule = format!("[1]{}.size() > 0", ".map(a, {a: a})".repeat(35));
    assert_eq!(codes(&check_in("1.34", definition(json!({}), &[&rule]))), ["not-checked"]);
}

#[test]
fn random_expressions_get_a_real_servers_answers() {
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let tally = compare_expressions(&server, 1, 40).unwrap();
    println!("{tally}");
    let all = [tally.definitions, tally.estimates, tally.policies, tally.objects, tally.actual_costs];
    assert!(tally.agrees() && all.iter().all(|it| it.accepted > 0 && it.refused > 0));
}
