//! Compares the object that the server stored with the one that we foresee.

use serde_json::{Value, json};

const UID_LABELS: &str = "batch.kubernetes.io/controller-uid controller-uid";
const NAME_LABELS: &str = "batch.kubernetes.io/job-name job-name";

/// The first place at which the two differ, apart from what the server allocates for the manifest.
pub fn stored_difference(manifest: &Value, mut server: Value, mut ours: Value) -> Option<String> {
    drop_allocated(&mut server, manifest);
    // The servers of the tests run without the ServiceAccount plugin.
    let names_no_account = |name: &str| manifest["spec"][name].as_str().is_none_or(str::is_empty);
    if manifest["kind"] == "Pod"
        && names_no_account("serviceAccountName")
        && names_no_account("serviceAccount")
    {
        remove(&mut ours, "/spec", "serviceAccount serviceAccountName");
    }
    difference(String::new(), Some(&server), Some(&ours))
}

fn drop_allocated(object: &mut Value, manifest: &Value) {
    let lacks = |pointer: &str| {
        manifest.pointer(pointer).is_none_or(|it| [json!(null), json!(""), json!(0), json!([])].contains(it))
    };
    let unless_given = |object: &mut Value, parent: &str, keys: &str| {
        keys.split(' ')
            .filter(|key| lacks(&format!("{parent}/{key}")))
            .for_each(|key| remove(object, parent, key));
    };
    remove(object, "/metadata", "creationTimestamp managedFields resourceVersion uid");
    unless_given(object, "/metadata", "name namespace");
    match manifest["kind"].as_str().unwrap_or_default() {
        "APIService" | "Pod" => remove(object, "/status/conditions/0", "lastTransitionTime"),
        "CertificateSigningRequest" => remove(object, "/spec", "extra groups uid username"),
        "Job" if manifest["spec"]["manualSelector"] != true => {
            for labels in ["/metadata/labels", "/spec/template/metadata/labels", "/spec/selector/matchLabels"]
            {
                remove(object, labels, UID_LABELS);
                remove(object, labels, if lacks("/metadata/name") { NAME_LABELS } else { "" });
            }
            if object["spec"]["selector"]["matchLabels"] == json!({}) {
                remove(object, "/spec/selector", "matchLabels");
                unless_given(object, "/spec", "selector");
            }
        }
        "Namespace" if lacks("/metadata/name") => {
            remove(object, "/metadata/labels", "kubernetes.io/metadata.name")
        }
        "PersistentVolume" => remove(object, "/status", "lastPhaseTransitionTime"),
        "Service" => {
            unless_given(object, "/spec", "healthCheckNodePort ipFamilies");
            if lacks("/spec/clusterIP") {
                unless_given(object, "/spec", "clusterIP clusterIPs");
            }
            for index in 0..manifest["spec"]["ports"].as_array().map_or(0, Vec::len) {
                unless_given(object, &format!("/spec/ports/{index}"), "nodePort");
            }
        }
        _ => {}
    }
}

fn remove(object: &mut Value, parent: &str, keys: &str) {
    if let Some(Value::Object(entries)) = object.pointer_mut(parent) {
        keys.split_terminator(' ').for_each(|key| _ = entries.shift_remove(key));
    }
}

fn difference(path: String, server: Option<&Value>, ours: Option<&Value>) -> Option<String> {
    match (server, ours) {
        _ if server == ours => None,
        (Some(Value::Object(server)), Some(Value::Object(ours))) => (server.keys().chain(ours.keys()))
            .find_map(|key| difference(format!("{path}.{key}"), server.get(key), ours.get(key))),
        (Some(Value::Array(server)), Some(Value::Array(ours))) => (0..server.len().max(ours.len()))
            .find_map(|index| difference(format!("{path}[{index}]"), server.get(index), ours.get(index))),
        (Some(Value::Number(server)), Some(Value::Number(ours)))
            if (server.is_f64() || ours.is_f64()) && server.as_f64() == ours.as_f64() =>
        {
            None
        }
        _ => {
            let shown = |value: Option<&Value>| value.map_or("nothing".to_owned(), Value::to_string);
            Some(format!("{path}: the server has `{}`, and we `{}`", shown(server), shown(ours)))
        }
    }
}
