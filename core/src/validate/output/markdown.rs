//! A comment for a pull request.

use crate::redact::markdown::{Section, comment, counted};
use crate::validate::{Report, Summary};

pub(super) fn write(report: &Report) -> String {
    let mut findings: Vec<_> = super::findings(report).collect();
    findings.sort_by_key(|(finding, _)| super::rank(finding));
    let sections: Vec<_> = findings.into_iter().map(|(found, id)| Section::of_finding(found, id)).collect();
    let Summary { valid, invalid, skipped, .. } = report.summary;
    let (verdict, objects) = (if report.ok { "passed" } else { "failed" }, valid + invalid + skipped);
    let tally =
        format!("{}: {valid} valid, {invalid} invalid, {skipped} skipped", counted(objects, "object"));
    comment(&format!("kmanifest validate {verdict} on {tally}"), &sections)
}
