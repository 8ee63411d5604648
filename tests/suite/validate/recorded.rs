//! Verdicts recorded from a real API server.

use std::fs;
use std::path::Path;

use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Status};
use kmanifest_testkit::recorded;

use super::{add_schemas, check, check_object, fails_decoding};

fn add_folder(schemas: &mut Schemas, folder: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            add_folder(schemas, &path);
        } else if path.extension().is_some_and(|extension| extension == "yaml") {
            add_schemas(schemas, &fs::read_to_string(path).unwrap());
        }
    }
}

/// The server's words for a failure to decode, and for a custom resource's value of the wrong type.
fn is_decoding_error(message: &str) -> bool {
    let types = ["string", "integer", "number", "boolean", "object", "array"];
    message.contains("cannot be handled as")
        || types.iter().any(|name| message.contains(&format!("must be of type {name}")))
}

#[test]
fn no_accepted_object_is_refused_and_every_decoding_error_is_caught() {
    let Some((rows, crds)) = recorded::rows("validate.jsonl").zip(recorded::path("crds")) else { return };
    let mut schemas = Schemas::default();
    add_folder(&mut schemas, &crds);
    let (mut accepted, mut undecodable, mut caught) = (0, 0, 0);
    for row in &rows {
        let verdict = check_object(&row["object"], &schemas);
        if row["accepted"] == true {
            assert_eq!(verdict.status, Status::Valid, "{row}\n{verdict:?}");
            accepted += 1;
        } else if is_decoding_error(row["message"].as_str().unwrap()) {
            assert!(fails_decoding(&verdict), "{row}\n{verdict:?}");
            undecodable += 1;
        }
        caught += usize::from(verdict.status == Status::Invalid);
    }
    println!(
        "{accepted} accepted; of {} refused, {caught} caught, {undecodable} undecodable",
        rows.len() - accepted
    );
    assert!(accepted > 0 && undecodable > 0);
}

fn case(name: &str) -> Option<Report> {
    Some(check(&fs::read_to_string(recorded::path(&format!("cases/{name}.yaml"))?).unwrap()))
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
