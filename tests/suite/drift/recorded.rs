//! Agreement with answers recorded from the API server and the Terraform provider.

use std::fs;

use kmanifest::drift::{
    DiffOptions, FingerprintFormat, FingerprintOptions, diff, fingerprint, terraform_fields,
};
use kmanifest::schema::Schemas;
use kmanifest_testkit::recorded::{path, rows};

use super::{drift_with, manifests, paths, rules};
use crate::support::options;
use crate::support::server_schemas;

fn add_crds(schemas: &mut Schemas, file: &std::path::Path) {
    if file.is_dir() {
        fs::read_dir(file).unwrap().for_each(|entry| add_crds(schemas, &entry.unwrap().path()));
    } else if file.extension().is_some_and(|extension| extension == "yaml" || extension == "json") {
        for document in kmanifest::yaml::read(&fs::read_to_string(file).unwrap()).unwrap() {
            schemas.add(&document).unwrap();
        }
    }
}

#[test]
fn no_drift_is_false_or_missed_with_or_without_crds() {
    let (Some(rows), Some(crds)) = (rows("drift.jsonl"), path("crds")) else { return };
    let mut with_crds = server_schemas();
    add_crds(&mut with_crds, &crds);
    for schemas in [server_schemas(), with_crds] {
        let wrong = rows.iter().enumerate().filter_map(|(index, row)| {
            let drifted = drift_with(&row["desired"], &row["live"], &schemas, &[]);
            let agrees = row["drift"] != drifted.is_empty();
            if agrees { None } else { Some(format!("{}: {} {drifted:?}", index + 1, row["change"])) }
        });
        assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn terraform_fingerprints_are_the_providers() {
    for row in rows("terraform-fingerprint.jsonl").unwrap_or_default() {
        let ignore: Vec<_> = serde_json::from_value(row["ignore"].clone()).unwrap();
        assert_eq!(terraform_fields(&row["desired"], &row["live"], &ignore), row["fields"]);
        let options =
            options!(FingerprintOptions { format: FingerprintFormat::Terraform, ignore, unkeyed: true });
        let found = fingerprint(&row["desired"], &row["live"], &server_schemas(), &options).unwrap();
        assert_eq!(found, row["fingerprint"]);
    }
}

#[test]
fn faults_of_other_tools_are_avoided() {
    let Some(cases) = path("cases") else { return };
    let mut schemas = server_schemas();
    add_crds(&mut schemas, &cases.join("_crds.yaml"));
    let run = |case: &str, options: &DiffOptions| {
        let read = |end| manifests(&fs::read_to_string(cases.join(format!("drift-{case}.{end}"))).unwrap());
        let row = diff(&read("yaml"), &read("live.json"), &schemas, options).resources.remove(0);
        assert_ne!(row.status, kmanifest::drift::DiffStatus::Missing, "{case}");
        let managers = row.changes.iter().map(|change| change.manager.as_deref().unwrap_or("nobody"));
        paths(&row)
            .iter()
            .zip(managers)
            .map(|(path, manager)| format!("{path} by {manager}"))
            .collect::<Vec<_>>()
    };
    let (plain, additions) = (DiffOptions::default(), options!(DiffOptions { additions: true }));
    for case in ["quantity", "cr-verbatim", "zero-values", "namespace-on-cluster-scoped", "stringdata"] {
        assert_eq!([run(case, &plain), run(case, &additions)].concat(), [""; 0], "{case}");
    }
    assert_eq!(run("whitespace", &plain), ["data.token by kubectl-patch"]);
    assert_eq!(run("empty-list-filled", &plain), ["spec.shelves by rep-controller"]);
    assert_eq!(run("added-env", &plain), [""; 0]);
    let main = "spec.template.spec.containers[name=main]";
    assert_eq!(run("added-env", &additions), [format!("{main}.env[name=STRAY] by kubectl-set")]);
    assert_eq!(run("ignore-image", &plain), [format!("{main}.image by kubectl-set")]);
    let ignore = rules(&["spec.template.spec.containers[*].image"]);
    assert_eq!(run("ignore-image", &options!(DiffOptions { ignore })), [""; 0]);
}
