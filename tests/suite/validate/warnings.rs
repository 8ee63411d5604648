//! The server's warnings and stored objects, against recorded answers.

use std::fs;

use kmanifest::Code;
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, Validator};
use kmanifest_differential::{stored_difference, unpaired_warnings};
use kmanifest_testkit::recorded;
use serde_json::json;

use super::recorded::add_folder;
use super::{check, check_object, check_with, codes};

fn recorded_schemas() -> Option<Schemas> {
    let mut schemas = Schemas::for_version("1.34").unwrap();
    add_folder(&mut schemas, &recorded::path("crds")?);
    Some(schemas)
}

#[test]
fn the_recorded_warnings_are_ours() {
    let Some((rows, schemas)) = recorded::rows("admission/admission.jsonl").zip(recorded_schemas()) else {
        return;
    };
    let (mut total, mut missed) = (0, Vec::new());
    for row in &rows {
        let sent: Vec<String> = serde_json::from_value(row["warnings"].clone()).unwrap();
        let ours = check_object(&row["object"], &schemas).diagnostics;
        let (lacking, extra) = unpaired_warnings(&sent, &ours);
        assert!(extra.is_empty(), "{extra:?}\n{}", row["object"]);
        total += sent.len();
        missed.extend(lacking.into_iter().map(str::to_owned));
    }
    println!("{} objects; {} of {total} warnings missed", rows.len(), missed.len());
    assert!(total > 0 && missed.len() * 100 <= total, "{missed:#?}");
}

#[test]
fn the_recorded_objects_are_stored_as_we_foresee() {
    let Some((rows, schemas)) = recorded::rows("drift.jsonl").zip(recorded_schemas()) else { return };
    let validator = Validator::new(&schemas, &ValidateOptions::default());
    let unchanged: Vec<_> = rows.iter().filter(|row| row["change"].is_null()).collect();
    let difference = |row: &&serde_json::Value| match validator.stored(&row["desired"].clone().into()) {
        Ok(ours) => stored_difference(&row["desired"], row["live"].clone(), ours),
        Err(errors) => Some(format!("{errors:?}")),
    };
    let differences: Vec<_> = unchanged.iter().filter_map(difference).collect();
    println!("{} of {} differ: {differences:#?}", differences.len(), unchanged.len());
    assert!(!unchanged.is_empty() && differences.len() * 200 <= unchanged.len());
}

#[test]
fn small_inputs_are_valid_and_warned_of_at_their_lines() {
    for name in ["beta-nodeselector", "deprecated-annot", "dup-env", "dup-port", "memory-milli"] {
        let Some(path) = recorded::path(&format!("faults/admission/{name}.yaml")) else { return };
        let report = check(&fs::read_to_string(path).unwrap());
        assert!(report.ok && codes(&report).contains(&"server-warning"), "{name}: {report:?}");
        assert!(report.diagnostics().all(|finding| finding.line.is_some()), "{name}");
    }
}

#[test]
fn the_compatibility_groups_of_a_device_are_not_stored() {
    let slice = |counters| {
        let spec = json!({
            "driver": "example.com", "nodeName": "a", "pool": {"name": "a", "generation": 1, "resourceSliceCount": 1},
            "devices": [{"name": "gpu", "consumesCounters": [counters]}],
        });
        json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceSlice", "metadata": {"name": "a"}, "spec": spec})
    };
    let kept = json!({"counterSet": "a", "counters": {"memory": {"value": "1Gi"}}});
    let mut given = kept.clone();
    given["compatibilityGroups"] = json!(["small"]);
    let validator = Validator::new(&Schemas::default(), &ValidateOptions::default());
    assert_eq!(validator.stored(&slice(given).into()).unwrap()["spec"], slice(kept)["spec"]);
}

#[test]
fn a_warning_shows_no_sensitive_value() {
    let spec = json!({"containers": [{"name": "app", "image": "shop:1"}], "imagePullSecrets": [{"name": "marmot"}, {"name": "marmot"}]});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec});
    let mut options = ValidateOptions::default();
    assert!(format!("{:?}", check_with(pod.clone(), &Schemas::default(), &options)).contains("marmot"));
    options.sensitive.push("spec.imagePullSecrets".parse().unwrap());
    let report = check_with(pod, &Schemas::default(), &options);
    assert!(codes(&report).contains(&"server-warning") && !format!("{report:?}").contains("marmot"));
}

#[test]
fn a_deprecated_version_of_a_custom_kind_has_the_advice_of_its_crd() {
    let version = |name, deprecated| json!({"name": name, "served": true, "deprecated": deprecated, "deprecationWarning": "move to v2"});
    let names = json!({"kind": "Kiln", "plural": "kilns"});
    let spec = json!({"group": "example.com", "names": names, "versions": [version("v1", true), version("v2", false)]});
    let mut schemas = Schemas::default();
    schemas.add(&json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec})).unwrap();
    let found = |version| {
        let kiln = json!({"apiVersion": format!("example.com/{version}"), "kind": "Kiln", "metadata": {"name": "a"}});
        check_object(&kiln, &schemas).diagnostics.into_iter().map(|it| (it.code, it.help)).collect::<Vec<_>>()
    };
    assert_eq!(found("v1"), [(Code::DeprecatedApi, Some("move to v2".to_owned()))]);
    assert_eq!(found("v2"), []);
}
