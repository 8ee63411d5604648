//! The rules of MutatingAdmissionPolicies, which a server of 1.34 has only behind a gate.

use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, validate};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::tools;
use serde_json::{Value, json};

/// Each object, and the place of its one error.
fn cases() -> Vec<(Value, Option<&'static str>)> {
    let matching = |operation| json!({"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": [operation]}]});
    let patch =
        json!({"expression": "[JSONPatch{op: 'add', path: '/' + jsonpatch.escapeKey('a'), value: 1}]"});
    let object = |kind: &str, mut spec: Value, field: &str, value| {
        spec[field] = value;
        json!({"apiVersion": "admissionregistration.k8s.io/v1beta1", "kind": kind, "metadata": {"name": "a"}, "spec": spec})
    };
    let policy = |field, value| {
        let mutations = json!([{"patchType": "JSONPatch", "jsonPatch": patch}]);
        let spec = json!({"matchConstraints": matching("CREATE"), "reinvocationPolicy": "Never", "mutations": mutations});
        object("MutatingAdmissionPolicy", spec, field, value)
    };
    let binding =
        |field, value| object("MutatingAdmissionPolicyBinding", json!({"policyName": "a"}), field, value);
    let mutation = |mutation| policy("mutations", json!([mutation]));
    let applying = |expression| {
        mutation(json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}))
    };
    vec![
        (policy("failurePolicy", json!("Ignore")), None),
        (policy("matchConstraints", matching("*")), None),
        (policy("variables", json!([{"name": "a", "expression": "object.metadata.name"}])), None),
        (
            policy("variables", json!([{"name": "a", "expression": "objects"}])),
            Some("spec.variables[0].expression"),
        ),
        (
            policy("matchConditions", json!([{"name": "a", "expression": "1"}])),
            Some("spec.matchConditions[0].expression"),
        ),
        (
            policy("matchConstraints", matching("DELETE")),
            Some("spec.matchConstraints.resourceRules[0].operations[0]"),
        ),
        (policy("reinvocationPolicy", Value::Null), Some("spec.reinvocationPolicy")),
        (policy("reinvocationPolicy", json!("Always")), Some("spec.reinvocationPolicy")),
        (policy("mutations", json!([])), Some("spec.mutations")),
        (applying("Object{spec: Object.spec{priority: 1}}"), None),
        (applying("1 +"), Some("spec.mutations[0].applyConfiguration.expression")),
        (mutation(json!({"jsonPatch": patch})), Some("spec.mutations[0].patchType")),
        (mutation(json!({"patchType": "JSONPatch"})), Some("spec.mutations[0].jsonPatch")),
        (
            mutation(json!({"patchType": "JSONPatch", "jsonPatch": patch, "applyConfiguration": {}})),
            Some("spec.mutations[0].applyConfiguration"),
        ),
        (binding("matchResources", matching("UPDATE")), None),
        (
            binding("matchResources", matching("DELETE")),
            Some("spec.matchResources.resourceRules[0].operations[0]"),
        ),
        (binding("policyName", json!("")), Some("spec.policyName")),
    ]
}

#[test]
fn each_fault_is_an_error_at_its_field() {
    for (mut object, place) in cases() {
        object["apiVersion"] = json!("admissionregistration.k8s.io/v1");
        let loaded = load(object.to_string(), &LoadOptions::default(), &Schemas::default());
        let report = validate(&loaded, &Schemas::default(), &ValidateOptions::default());
        let errors = report.diagnostics().filter(|it| it.is_error());
        let places: Vec<_> = errors.map(|it| it.path.as_ref().unwrap().to_string()).collect();
        assert_eq!(places, Vec::from_iter(place), "{object}");
    }
}

#[test]
fn a_real_server_refuses_the_same() {
    let flags = [
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ];
    let options = Options { flags: flags.map(String::from).into(), ..Options::default() };
    let Some(server) = tools::or_skip(ControlPlane::start_with(&options)) else { return };
    for (object, place) in cases() {
        let plural = if object["kind"] == "MutatingAdmissionPolicy" { "policies" } else { "policybindings" };
        let path = format!("/apis/admissionregistration.k8s.io/v1beta1/mutatingadmission{plural}?dryRun=All");
        let (status, answer) = server.post(&path, &object).unwrap();
        assert_eq!(status, if place.is_some() { 422 } else { 201 }, "{object}\n{answer}");
    }
}
