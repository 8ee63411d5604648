mod environments;
mod fingerprints;
mod lines;
mod pairing;
mod properties;
mod recorded;
mod reports;
mod rules;
mod server;

use crate::support::options;
use kmanifest::drift::{DiffOptions, FingerprintOptions, ResourceDiff, diff_object, fingerprint};
use kmanifest::manifest::{LoadOptions, Manifest, load};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

fn manifests(text: &str) -> Vec<Manifest> {
    load(text, &LoadOptions::default(), &Schemas::default()).into_manifests().unwrap()
}

fn objects(text: &str) -> Vec<Value> {
    manifests(text).into_iter().map(Manifest::into_object).collect()
}

fn yaml(text: &str) -> Value {
    kmanifest::yaml::read(text).unwrap().remove(0)
}

fn rules(texts: &[&str]) -> Vec<PathRule> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// An object named `a`, with further fields written as flow YAML.
fn object(api_version: &str, kind: &str, fields: &str) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
    let fields = yaml(&format!("{{{fields}}}"));
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

fn pod(spec: &str) -> Value {
    object("v1", "Pod", &format!("spec: {{{spec}}}"))
}

fn container(fields: &str) -> Value {
    pod(&format!("containers: [{{name: app, {fields}}}]"))
}

fn paths(diff: &ResourceDiff) -> Vec<String> {
    diff.changes.iter().map(|change| change.path.to_string()).collect()
}

/// The drifted paths, after checking that the fingerprints give the same verdict.
fn drift_with(desired: &Value, live: &Value, schemas: &Schemas, ignore: &[PathRule]) -> Vec<String> {
    let options = options!(DiffOptions { ignore: ignore.to_vec() });
    let drifted = paths(&diff_object(&desired.clone().into(), live, schemas, &options));
    let options = options!(FingerprintOptions { ignore: ignore.to_vec(), unkeyed: true });
    let [own, found] = [desired, live].map(|live| fingerprint(desired, live, schemas, &options).unwrap());
    assert_eq!(own == found, drifted.is_empty(), "{drifted:?} ignoring {ignore:?}\n{desired}\n{live}");
    drifted
}

fn drift(desired: &Value, live: &Value) -> Vec<String> {
    drift_with(desired, live, &Schemas::default(), &[])
}

/// The JSON pointer of every value but the root.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => {
            map.iter().map(|(key, v)| (key.replace('~', "~0").replace('/', "~1"), v)).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(|(index, v)| (index.to_string(), v)).collect(),
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        [String::new()].into_iter().chain(pointers(child)).map(move |rest| format!("/{step}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

/// Objects that the server rewrites or fills in, after the CRD of one of them.
fn samples() -> (Vec<Value>, Schemas) {
    let samples = objects(include_str!("rewritten.yaml"));
    let mut schemas = Schemas::for_version("1.34").unwrap();
    assert!(schemas.add(&samples[0]).unwrap());
    (samples, schemas)
}
