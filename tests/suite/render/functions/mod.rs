//! The built-in functions, but for go-templating.

mod patches;
mod places;
mod recorded;
mod small;
mod transforms;

use std::collections::BTreeMap;

use kmanifest::api::call_builtin;
use serde_json::{Value, json};

const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

fn call(function: &str, request: Value) -> Value {
    let request = serde_json::from_value(request).unwrap();
    json!(call_builtin(&format!("function-{function}"), &request, &BTreeMap::new()).unwrap())
}

/// The response, or the message of its fatal result.
fn outcome(function: &str, request: Value) -> Result<Value, String> {
    let response = call(function, request);
    let fatal =
        response["results"].as_array().into_iter().flatten().find(|it| it["severity"] == "SEVERITY_FATAL");
    fatal.map(|it| it["message"].as_str().unwrap().to_owned()).map_or(Ok(response), Err)
}

fn messages(response: &Value) -> Vec<&str> {
    response["results"].as_array().into_iter().flatten().map(|it| it["message"].as_str().unwrap()).collect()
}

/// The `spec` of a resource that starts with `target`, after one patch from an XR whose `spec` is `source`.
fn patched(source: Value, target: Value, patch: Value) -> Result<Value, String> {
    let resource = json!({"name": "a", "base": {"kind": "A", "spec": target}, "patches": [patch]});
    let observed = json!({"composite": {"resource": {"kind": "X", "spec": source}}});
    let response =
        outcome("patch-and-transform", json!({"input": {"resources": [resource]}, "observed": observed}))?;
    Ok(response["desired"]["resources"]["a"]["resource"]["spec"].clone())
}

fn transformed(input: Value, transforms: Value) -> Result<Value, String> {
    patched(input, Value::Null, json!({"fromFieldPath": "spec", "transforms": transforms}))
}

/// One YAML value in flow style.
fn yaml(text: &str) -> Value {
    let text = format!("apiVersion: example.org/v1\nkind: Row\nmetadata: {{name: row}}\nrow: {text}\n");
    crate::support::load(text.as_str()).into_objects().unwrap_or_else(|why| panic!("{text}: {why:?}"))[0]["row"].clone()
}

/// The cells of each line, which ` | ` separates.
fn rows<const N: usize>(table: &str) -> impl Iterator<Item = [&str; N]> {
    table.trim().lines().map(|line| line.trim().split(" | ").collect::<Vec<_>>().try_into().unwrap())
}

/// What is expected is a value, or `fails: ` and a part of the message.
#[track_caller]
fn assert_outcome(found: Result<Value, String>, expected: &str, about: &str) {
    match expected.strip_prefix("fails: ") {
        Some(part) => assert!(found.as_ref().is_err_and(|why| why.contains(part)), "{about}: {found:?}"),
        None => assert_eq!(found, Ok(yaml(expected)), "{about}"),
    }
}
