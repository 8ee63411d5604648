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
fn each_case_has_its_findings_in_each_release() {
    let (areas, mut wrong) = (Area::all().unwrap(), Vec::new());
    for release in Schemas::bundled_versions() {
        let (mut compared, mut too_new) = (0, 0);
        for area in &areas {
            let schemas = area.schemas(Schemas::for_version(release).unwrap()).unwrap();
            for case in area.cases(&schemas).unwrap() {
                let mut findings = case.findings(&schemas);
                if case.is_too_new(&findings, release) {
                    too_new += 1;
                    continue;
                }
                compared += 1;
                // An unchanged object has no line on which to expect a note.
                findings.retain(|finding| !(case.is_unchanged() && finding.severity == Severity::Note));
                let found = case.notation(&findings);
                if case.expected(release) != Some(found.as_str()) {
                    wrong.push(format!("{release} {}: {case} => {found}", area.name));
                }
            }
        }
        assert!(too_new * 10 < compared, "{release} leaves out {too_new} cases, and compares {compared}");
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
