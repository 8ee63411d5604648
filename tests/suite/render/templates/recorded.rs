//! The rows of upstream's tests.

use kmanifest::render::protocol::FunctionResponse;
use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use super::call;

/// The rows give readiness by its number, and the words of results are upstream's own.
fn comparable(mut response: Value) -> Value {
    let name_readiness = |resource: &mut Value| {
        if let Some(number) = resource.get("ready").and_then(Value::as_u64) {
            resource["ready"] = json!(["READY_UNSPECIFIED", "READY_TRUE", "READY_FALSE"][number as usize]);
        }
    };
    response.pointer_mut("/desired/composite").into_iter().for_each(name_readiness);
    let composed = response.pointer_mut("/desired/resources").and_then(Value::as_object_mut);
    composed.into_iter().flat_map(|all| all.values_mut()).for_each(name_readiness);
    let mut response: FunctionResponse = serde_json::from_value(response).unwrap();
    response.results.iter_mut().for_each(|result| result.message.clear());
    json!(response)
}

#[test]
fn recorded_calls_agree() {
    let Some(path) = recorded::path("render/function-calls/go-templating.json") else { return };
    let table: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let files = serde_json::from_value(table["files"].clone()).unwrap();
    let mut differences = String::new();
    for case in table["cases"].as_array().unwrap() {
        let mut request = case["request"].clone();
        // The built-in has no start-up settings, so they go where they would take effect.
        if let Some(option) = case["serverSettings"].get("defaultOptions") {
            request["input"].as_object_mut().unwrap().entry("options").or_insert(json!([option]));
        }
        let [ours, theirs] = [call(request, &files), case["response"].clone()].map(comparable);
        if ours != theirs {
            differences += &format!("{}:\n{ours}\n{theirs}\n", case["name"]);
        }
    }
    assert!(differences.is_empty(), "{differences}");
}
