//! Validation, against our own cases, recorded verdicts and a real API server.

mod admission;
mod cases;
mod catalogs;
mod crossplane;
mod custom;
mod differential;
mod expressions;
mod groups;
mod lifecycle;
mod messages;
mod mutating_policies;
mod output;
mod random_fields;
mod recorded;
mod references;
mod report;
mod review;
mod sources;
mod updates;
mod warnings;

use kmanifest::diagnostic::Code;
use kmanifest::manifest::{Input, LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, Verdict, validate};
use serde_json::Value;

const WIDGETS: &str = include_str!("widgets.yaml");

const DECODING_CODES: [Code; 5] =
    [Code::UnknownField, Code::WrongType, Code::InvalidQuantity, Code::InvalidBase64, Code::InvalidTime];

fn add_schemas(schemas: &mut Schemas, text: &str) {
    for crd in load(text, &LoadOptions::default(), schemas).into_objects().unwrap() {
        schemas.add(&crd).unwrap();
    }
}

fn widget_schemas() -> Schemas {
    let mut schemas = Schemas::default();
    add_schemas(&mut schemas, WIDGETS);
    schemas
}

fn check_with(input: impl Into<Input>, schemas: &Schemas, options: &ValidateOptions) -> Report {
    validate(&load(input, &LoadOptions::default(), schemas), schemas, options)
}

fn check(text: &str) -> Report {
    check_with(text, &Schemas::default(), &ValidateOptions::default())
}

fn codes(report: &Report) -> Vec<&'static str> {
    report.diagnostics().map(|finding| finding.code.as_str()).collect()
}

fn check_object(object: &Value, schemas: &Schemas) -> Verdict {
    let report = check_with(object.clone(), schemas, &ValidateOptions::default());
    let [row] = report.resources.try_into().unwrap();
    row
}

fn fails_decoding(row: &Verdict) -> bool {
    let mut errors = row.diagnostics.iter().filter(|finding| finding.is_error());
    // The rules have ranges too, but only decoding speaks of integers.
    errors.any(|it| {
        DECODING_CODES.contains(&it.code)
            || (it.code == Code::OutOfRange && it.message.contains("an integer"))
    })
}
