//! Verdicts recorded from a real API server.

use std::fs;
use std::path::Path;

use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Status, ValidateOptions};
use kmanifest_differential::names_field;
use kmanifest_testkit::recorded;

use super::{add_schemas, check_with};
use crate::support::server_schemas;

pub(super) fn add_folder(schemas: &mut Schemas, folder: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            add_folder(schemas, &path);
        } else if path.extension().is_some_and(|extension| extension == "yaml") {
            add_schemas(schemas, &fs::read_to_string(path).unwrap());
        }
    }
}

/// The fields in `Kind "name" is invalid: [field: cause, field: cause]`.
fn named_fields(message: &str) -> Vec<&str> {
    const CAUSES: [&str; 8] = [
        "Invalid value",
        "Required value",
        "Unsupported value",
        "Duplicate value",
        "Forbidden",
        "Not found",
        "Too ",
        "Internal",
    ];
    let Some((_, causes)) = message.split_once(" is invalid: ") else { return Vec::new() };
    let ends = causes.match_indices(": ").map(|(at, _)| at);
    let ends = ends.filter(|at| CAUSES.iter().any(|cause| causes[at + 2..].starts_with(cause)));
    let fields =
        ends.filter_map(|end| causes[..end].rsplit(' ').next()).map(|field| field.trim_start_matches('['));
    fields.filter(|field| *field != "<nil>").collect()
}

#[test]
fn the_recorded_verdicts_are_ours() {
    let Some((rows, crds)) = recorded::rows("validate.jsonl").zip(recorded::path("crds")) else { return };
    let mut schemas = server_schemas();
    add_folder(&mut schemas, &crds);
    let (mut accepted, mut missed, mut named, mut named_alike) = (0, Vec::new(), 0, 0);
    for row in &rows {
        let report = check_with(format!("{:#}", row["object"]), &schemas, &ValidateOptions::default());
        assert!(
            report.diagnostics().all(|finding| finding.line.is_some() && finding.column.is_some()),
            "{row}"
        );
        let message = row["message"].as_str().unwrap_or_default();
        let fields = named_fields(message);
        if row["accepted"] == true {
            assert_eq!(report.resources[0].status, Status::Valid, "{row}\n{report:?}");
            accepted += 1;
        } else if report.ok {
            missed.push(message);
        } else if !fields.is_empty() {
            named += 1;
            let is_ours = |field: &&str| report.diagnostics().any(|finding| names_field(finding, field));
            match fields.iter().any(is_ours) {
                true => named_alike += 1,
                false => println!("at another field: {fields:?} {}", report.diagnostics().next().unwrap()),
            }
        }
    }
    let refused = rows.len() - accepted;
    println!(
        "{accepted} accepted; {} of {refused} missed; {named_alike} of {named} at the server's field",
        missed.len()
    );
    assert!(accepted > 0 && refused > 0 && missed.is_empty(), "{missed:#?}");
    assert!(named > 0 && named_alike * 100 >= named * 95);
}

#[test]
fn the_faults_of_other_tools_get_the_servers_verdict() {
    use Status::{Invalid, Valid};
    let mut expected =
        vec![("names", vec![Invalid, Valid, Invalid, Valid, Invalid]), ("crd-itself", vec![Valid, Invalid])];
    expected.extend(
        ["missing-name", "label-value", "selector-mismatch", "missing-spec", "enum", "cel"]
            .map(|name| (name, vec![])),
    );
    for (name, statuses) in expected {
        let Some(report) = case(&format!("validate-{name}")) else { return };
        let found: Vec<_> = report.resources.iter().map(|row| row.status).collect();
        assert_eq!(
            found,
            if statuses.is_empty() { vec![Invalid; found.len().max(1)] } else { statuses },
            "{name}"
        );
    }
}

fn case(name: &str) -> Option<Report> {
    let read = |name: &str| Some(fs::read_to_string(recorded::path(&format!("cases/{name}.yaml"))?).unwrap());
    let mut schemas = server_schemas();
    add_schemas(&mut schemas, &read("_crds")?);
    Some(check_with(read(name)?, &schemas, &ValidateOptions::default()))
}

#[test]
fn retyped_scalars_are_invalid_and_the_help_says_to_quote_them() {
    for name in ["parse-bool-in-env", "parse-number-label", "redact-error-echo"] {
        let Some(report) = case(name) else { return };
        assert_eq!(report.summary.errors, 1, "{name}");
        assert!(report.diagnostics().all(|finding| finding.help.as_ref().unwrap().starts_with("quote it")));
    }
}

#[test]
fn the_second_object_is_invalid_at_its_dotted_key() {
    let Some(report) = case("validate-position") else { return };
    assert_eq!(report.resources[0].status, Status::Valid);
    let finding = &report.resources[1].diagnostics[0];
    assert_eq!(finding.path.as_ref().unwrap().to_string(), r#"data["app.port"]"#);
    assert_eq!(finding.line, Some(14));
}

#[test]
fn nulls_are_valid() {
    let Some(report) = case("validate-nulls") else { return };
    assert_eq!((report.summary.valid, report.diagnostics().count()), (1, 0));
}

#[test]
fn an_invalid_secret_is_not_echoed() {
    let Some(report) = case("redact-error-echo") else { return };
    let text = format!("{report:?}");
    assert!(!report.ok && !text.contains("4471") && !text.contains("marmot"), "{text}");
}
