//! Rows, statuses and totals.

use kmanifest::diagnostic::{Code, Severity};
use kmanifest::manifest::{Input, LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Status, ValidateOptions, Validator, validate};
use serde_json::json;

use super::{WIDGETS, check, check_with};

const MIXED: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: first, name: twice}
---
kind: [
---
apiVersion: example.com/v1
kind: Gadget
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: item}, data: {a: 1, b: 2}}
";

fn statuses(report: &Report) -> Vec<Status> {
    report.resources.iter().map(|row| row.status).collect()
}

#[test]
fn every_entry_has_a_row_in_input_order() {
    let report = check(MIXED);
    assert_eq!(statuses(&report), [Status::Valid, Status::Invalid, Status::Skipped, Status::Invalid]);
    let codes: Vec<Code> = report.diagnostics().map(|finding| finding.code).collect();
    assert_eq!(
        codes,
        [Code::DuplicateKey, Code::Syntax, Code::WrongType, Code::WrongType, Code::UnknownKind]
    );
    let summary = json!({"valid": 1, "invalid": 2, "skipped": 1, "errors": 3, "warnings": 1});
    assert_eq!(json!(report.summary), summary);
    assert!(!report.ok);
}

#[test]
fn a_row_serialises_with_its_identity_and_positions() {
    let input = Input::from(MIXED).named("shop.yaml");
    let report = json!(check_with(input, &Schemas::default(), &ValidateOptions::default()));
    let row = &report["resources"][3];
    let identity = ["file", "line", "apiVersion", "kind", "namespace", "name", "status"].map(|key| &row[key]);
    assert_eq!(json!(identity), json!(["shop.yaml", 13, "v1", "ConfigMap", null, "item", "invalid"]));
    let finding = ["severity", "code", "path", "line", "column"].map(|key| &row["diagnostics"][0][key]);
    assert_eq!(json!(finding), json!(["error", "wrong-type", "data.a", 13, 71]));
}

#[test]
fn a_kind_without_a_schema_is_an_error_only_on_request() {
    let (text, mut options) = ("apiVersion: example.com/v1\nkind: Gadget", ValidateOptions::default());
    assert!(check_with(text, &Schemas::default(), &options).ok);
    options.require_schemas = true;
    assert_eq!(statuses(&check_with(text, &Schemas::default(), &options)), [Status::Invalid]);
}

#[test]
fn a_crd_later_in_the_input_is_used() {
    let widget = "apiVersion: decoding.example.com/v1\nkind: Widget\nspec: {count: many}";
    assert_eq!(statuses(&check(widget)), [Status::Skipped]);
    assert_eq!(statuses(&check(&format!("{widget}\n---\n{WIDGETS}"))), [Status::Invalid, Status::Valid]);
}

#[test]
fn a_crd_of_the_old_api_keeps_unknown_fields() {
    let report = check(
        "apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
spec:
  group: example.com
  version: v1
  names: {kind: Gadget, plural: gadgets}
  validation: {openAPIV3Schema: {properties: {size: {type: integer}}}}
---
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, colour: red, size: large}",
    );
    let codes: Vec<Code> = report.resources[1].diagnostics.iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::WrongType]);
}

#[test]
fn an_api_that_is_not_served_is_reported() {
    let found = |text: &str| -> Vec<_> { check(text).diagnostics().map(|d| (d.severity, d.code)).collect() };
    let beta = "apiVersion: resource.k8s.io/v1beta1\nkind: DeviceClass\nmetadata: {name: a}";
    assert!(found(beta).contains(&(Severity::Warning, Code::NotServed)));
    let retired =
        format!("{WIDGETS}---\napiVersion: decoding.example.com/v0\nkind: Widget\nmetadata: {{name: a}}");
    assert_eq!(found(&retired).last(), Some(&(Severity::Error, Code::NotServed)));
}

#[test]
fn the_kubernetes_version_decides_which_fields_exist() {
    let text = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {ports: [{port: 80}]}\n\
                ---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\n\
                spec: {resources: {}, containers: [{name: a, image: a}]}";
    let statuses_in = |version| {
        statuses(&check_with(text, &Schemas::for_version(version).unwrap(), &ValidateOptions::default()))
    };
    assert_eq!(statuses_in("1.31"), [Status::Valid, Status::Invalid]);
    assert_eq!(statuses_in("1.32"), [Status::Valid, Status::Valid]);
}

#[test]
fn threads_that_share_a_validator_give_the_same_report() {
    let (schemas, options) = (Schemas::default(), ValidateOptions::default());
    let loaded = load(MIXED, &LoadOptions::default(), &schemas);
    let validator = Validator::new(&schemas, &options);
    let mut threaded: Report = std::thread::scope(|scope| {
        let threads: Vec<_> =
            loaded.entries.iter().map(|entry| scope.spawn(|| validator.check(entry))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let whole = validate(&loaded, &schemas, &options);
    // Only a whole run can gather the kinds that have no schema into one note.
    threaded.resources.iter_mut().for_each(|row| row.diagnostics.retain(|it| it.code != Code::UnknownKind));
    assert_eq!((threaded.resources, threaded.summary), (whole.resources, whole.summary));
}

#[test]
fn the_faults_of_a_huge_map_are_found_up_to_a_named_limit() {
    let data: String = (0..20_000).map(|number| format!("  key{number}: {number}\n")).collect();
    let report = check(&format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData:\n{data}"));
    let lines_of =
        |code| report.diagnostics().filter(move |found| found.code == code).filter_map(|found| found.line);
    assert!(lines_of(Code::WrongType).eq(5..1005));
    assert_eq!((lines_of(Code::LimitExceeded).count(), report.summary.errors), (1, 1001));
}

#[test]
fn an_object_that_comes_twice_is_a_warning_that_can_be_silenced() {
    let object = |kind: &str, namespace: &str| {
        format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a, namespace: {namespace}}}\n---\n")
    };
    let objects = [("ConfigMap", "x"), ("ConfigMap", "z"), ("Secret", "x"), ("ConfigMap", "x")];
    let text: String = objects.map(|(kind, namespace)| object(kind, namespace)).concat();
    let report = check(&text);
    let found: Vec<_> = report.diagnostics().map(ToString::to_string).collect();
    assert_eq!(found, ["line 15, column 18: metadata.name: this object is described twice, first at line 1"]);
    assert!(report.ok);
    assert_eq!(check(&(object("Namespace", "x") + &object("Namespace", "z"))).summary.warnings, 1);

    let mut options = ValidateOptions::default();
    options.silence = vec![Code::DuplicateObject, Code::DuplicateKey, Code::UnknownKind, Code::WrongType];
    assert_eq!(check_with(text, &Schemas::default(), &options).summary.warnings, 0);
    let mixed = check_with(MIXED, &Schemas::default(), &options);
    assert_eq!(super::codes(&mixed), ["syntax", "wrong-type", "wrong-type"]);
    assert_eq!(mixed.summary.skipped, 1);
}
