//! function-go-templating.

mod documents;
mod faults;
mod helm;
mod recorded;

use std::collections::BTreeMap;

use kmanifest::api::call_builtin;
use serde_json::{Value, json};

fn call(request: Value, files: &BTreeMap<String, String>) -> Value {
    json!(call_builtin("function-go-templating", &serde_json::from_value(request).unwrap(), files).unwrap())
}

/// The response to an inline template, or the message of its fatal result.
fn respond(template: &str, mut request: Value) -> Result<Value, String> {
    request["input"]["source"] = json!("Inline");
    request["input"]["inline"] = json!({"template": template});
    let response = call(request, &BTreeMap::new());
    response["results"][0]["message"].as_str().map(str::to_owned).map_or(Ok(response), Err)
}

/// What a template writes, which need not be YAML.
fn written(template: &str, request: Value) -> Result<String, String> {
    let document = r#"{kind: A, metadata: {annotations: { {{ setResourceNameAnnotation "a" }} }}, text: {{ include "text" . | toJson }} }"#;
    let response = respond(&format!("{{{{ define \"text\" }}}}{template}{{{{ end }}}}{document}"), request)?;
    Ok(response["desired"]["resources"]["a"]["resource"]["text"].as_str().unwrap().to_owned())
}
