//! The rows of the upstream projects' tests.

use kmanifest::render::protocol::FunctionResponse;
use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use super::{call, patched, transformed};
use crate::support::same_by_value;

fn cases(file: &str) -> Vec<Value> {
    let Some(path) = recorded::path(&format!("render/{file}.json")) else { return Vec::new() };
    let table: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    table["cases"].as_array().unwrap().clone()
}

/// Only normal results have upstream's words.
fn comparable(response: Value) -> Value {
    let mut response = json!(serde_json::from_value::<FunctionResponse>(response).unwrap());
    for result in response["results"].as_array_mut().into_iter().flatten() {
        if result["severity"] != "SEVERITY_NORMAL" {
            result["message"] = Value::Null;
        }
    }
    response
}

#[test]
fn recorded_calls_agree() {
    for function in ["patch-and-transform", "auto-ready", "environment-configs", "sequencer"] {
        for case in cases(&format!("function-calls/{function}")) {
            let [ours, theirs] =
                [call(function, case["request"].clone()), case["response"].clone()].map(comparable);
            assert!(same_by_value(&ours, &theirs), "{function} {}:\n{ours}\n{theirs}", case["name"]);
        }
    }
}

#[test]
fn recorded_transforms_agree() {
    for case in cases("transforms") {
        let mut transforms = case["transforms"].as_array().unwrap().clone();
        // The rows skip the check of the whole input, which refuses empty tables.
        for transform in &mut transforms {
            if let Some(patterns) = transform.pointer_mut("/match/patterns").filter(|it| **it == json!([])) {
                *patterns = json!([{"type": "literal", "literal": "no input has this"}]);
            } else if transform["map"] == json!({}) {
                transform["map"] = json!({"no input has this": 1});
            }
        }
        if case["inputType"] == "int64" {
            transforms.insert(0, json!({"type": "convert", "convert": {"toType": "int64"}}));
        }
        let ours = transformed(case["input"].clone(), json!(transforms));
        let Some(output) = case.get("output") else {
            assert!(ours.is_err(), "{}: {ours:?}", case["name"]);
            continue;
        };
        assert!(ours.as_ref().is_ok_and(|it| same_by_value(it, output)), "{}: {ours:?}", case["name"]);
        if output.is_number() {
            transforms.push(json!({"type": "string", "string": {"type": "Format", "fmt": "%T"}}));
            let ours = transformed(case["input"].clone(), json!(transforms));
            assert_eq!(ours.as_ref(), Ok(&case["outputType"]), "{}", case["name"]);
        }
    }
}

#[test]
fn recorded_field_paths_agree() {
    for case in cases("fieldpaths") {
        let (object, path) = (case["object"].clone(), case["path"].as_str().unwrap());
        let write = |to: String| json!({"fromFieldPath": "spec", "toFieldPath": to});
        let (ours, untouched, mut theirs) = match case["op"].as_str().unwrap() {
            "get" => {
                let patch = json!({"fromFieldPath": format!("spec.{path}"), "toFieldPath": "spec"});
                (patched(object, json!("untouched"), patch), json!("untouched"), case["result"].clone())
            }
            "set" => {
                let ours = patched(case["value"].clone(), object.clone(), write(format!("spec.{path}")));
                (ours, object, case["result"].clone())
            }
            // A wildcard in front has any path expanded.
            _ => {
                let ours = patched(json!("hit"), json!([object]), write(format!("spec[*].{path}")));
                (ours.map(|spec| spec[0].clone()), object.clone(), object)
            }
        };
        for hit in case["result"].as_array().filter(|_| case["op"] == "expand").into_iter().flatten() {
            mark(&mut theirs, hit.as_str().unwrap());
        }
        let agrees = match case["error"].as_str() {
            Some(error) if error.ends_with("not found") => ours == Ok(untouched),
            Some(_) => ours.as_ref().is_err_and(|why| !why.contains("matches no field")),
            None if case["result"] == json!([]) => {
                ours.as_ref().is_err_and(|why| why.contains("matches no field"))
            }
            None => ours.as_ref().is_ok_and(|it| same_by_value(it, &theirs)),
        };
        assert!(agrees, "{case}: {ours:?}");
    }
}

fn mark(object: &mut Value, path: &str) {
    let parts = path.split_inclusive(']').flat_map(|part| {
        let (keys, bracket) = part.split_once('[').unwrap_or((part, ""));
        keys.split('.').chain([bracket.trim_end_matches(']')])
    });
    let pointer: String = parts.filter(|part| !part.is_empty()).map(|part| format!("/{part}")).collect();
    *object.pointer_mut(&pointer).unwrap() = json!("hit");
}
