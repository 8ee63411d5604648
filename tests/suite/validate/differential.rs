//! The cases of `tests/validation`: what we find in each, and whether a real server agrees.

use kmanifest::Severity;
use kmanifest::schema::Schemas;
use kmanifest_differential::{Area, Comparison};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;

const SEED: u64 = 1;
const CREATES: usize = 200;
const UPDATES: usize = 50;

#[test]
fn each_case_has_its_findings() {
    let mut wrong = Vec::new();
    for area in Area::all().unwrap() {
        let schemas = area.schemas(Schemas::default()).unwrap();
        for case in &area.cases {
            let mut findings = case.findings(&schemas);
            // An unchanged object has no line on which to expect a note.
            findings.retain(|finding| !(case.is_unchanged() && finding.severity == Severity::Note));
            let found = case.notation(&findings);
            if case.expected.as_ref() != Some(&found) {
                wrong.push(format!("{}: {case} => {found}", area.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_real_server_agrees_on_the_cases_and_on_random_changes() {
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let mut failures = String::new();
    for area in Area::all().unwrap() {
        let mut comparison = Comparison::new(&server, &area).unwrap();
        comparison.cases().unwrap();
        comparison.random(SEED, CREATES, UPDATES).unwrap();
        let tally = comparison.finish();
        if !(tally.agrees() && tally.accepted > 20 && tally.refused > 20) {
            failures += &tally.describe(&area.name, false);
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
