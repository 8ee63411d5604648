//! Prints the documents of a render, their differences from a golden file, and the findings of `--validate`.

use kmanifest::redact::Snippets;
use kmanifest::render::Rendered;
use kmanifest::validate::Report;
use serde_json::Value;

use crate::commands::diff::print_unified;
use crate::console::{Console, Status, counted};
use crate::finding;

pub(super) fn print(rendered: &Rendered, expected: Option<&[Value]>, console: &mut Console) {
    console.report(&rendered.warnings);
    match expected.map(|expected| rendered.differences(expected)) {
        None => console.print(rendered.to_yaml()),
        Some(None) => {
            console.remark(format_args!("{} as expected", counted(rendered.documents.len(), "document")))
        }
        Some(Some(diff)) => {
            print_unified(&diff, console);
            console.raise(Status::Rejected);
        }
    }
    console.flush();
    if let Some(report) = &rendered.validation {
        print_validation(report, rendered, console);
    }
}

fn print_validation(report: &Report, rendered: &Rendered, console: &mut Console) {
    let redactor = console.redactor.clone();
    let mut snippets = Snippets::new(&redactor);
    console.report(&report.notes);
    let keys = [None].into_iter().chain(rendered.resources.iter().map(|resource| Some(&resource.key)));
    for (row, key) in report.resources.iter().zip(keys) {
        for mut found in row.diagnostics.iter().cloned() {
            if let Some(key) = key {
                found.message = format!("in the composed resource `{key}`: {}", found.message);
            }
            console.remark(finding::render(&found, Some(&row.id), &mut snippets));
            console.account_for(&found);
        }
    }
    let (summary, objects) = (&report.summary, counted(report.resources.len(), "object"));
    console.remark(format_args!(
        "{objects}: {} valid, {} invalid, {} skipped",
        summary.valid, summary.invalid, summary.skipped
    ));
}
