//! The Rust runner of `tests/conformance`.

use std::fs;

use kmanifest::api::{self, Context, Failure};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

fn call(case: &Value, columns: ColumnUnit) -> Result<Value, Failure> {
    let context = Context { schemas: &Schemas::default(), files: None, columns };
    let schemas = api::prepare_schemas(case.get("schemas").cloned().unwrap_or(json!({})), &context)?;
    let context = Context { schemas: &schemas, ..context };
    Ok(json!(api::call(case["operation"].as_str().unwrap(), case["request"].clone(), &context)?))
}

fn with_results(case: &Value) -> Value {
    let mut actual = case.clone();
    actual
        .as_object_mut()
        .unwrap()
        .retain(|field, _| !["answer", "failure", "utf16"].contains(&field.as_str()));
    match call(case, ColumnUnit::Characters) {
        Ok(answer) => actual["answer"] = answer,
        Err(failure) => actual["failure"] = json!(failure),
    }
    if let Some(answer) = call(case, ColumnUnit::Utf16).ok().filter(|answer| *answer != actual["answer"]) {
        actual["utf16"] = answer;
    }
    actual
}

#[test]
fn every_case_holds() {
    let mut count = 0;
    for file in fs::read_dir(kmanifest_testkit::repository().join("tests/conformance/cases")).unwrap() {
        let path = file.unwrap().path();
        let expected: Vec<Value> = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let actual: Vec<Value> = expected.iter().map(with_results).collect();
        if std::env::var_os("KMANIFEST_RECORD").is_some() {
            fs::write(&path, format!("{:#}\n", json!(actual))).unwrap();
        }
        for (actual, expected) in actual.iter().zip(&expected) {
            assert!(
                actual == expected || std::env::var_os("KMANIFEST_RECORD").is_some(),
                "{actual:#}\nshould be\n{expected:#}"
            );
            count += 1;
        }
    }
    assert!(count > 40, "only {count} cases ran");
}
