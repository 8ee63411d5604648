//! A real API server's answer to a manifest is never drift.

use kmanifest::drift::{DiffOptions, diff_object};
use kmanifest::schema::Schemas;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools::or_skip;
use serde_json::{Value, json};

use super::{drift_with, object, pointers, samples};
use crate::support::options;
use crate::support::server_schemas;

fn collection(object: &Value, schemas: &Schemas) -> String {
    let (version, kind) = (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap());
    let root = if version == "v1" { "api" } else { "apis" };
    let plural = &schemas.resource(version, kind).unwrap().plural;
    if schemas.is_cluster_scoped(version, kind) == Some(true) {
        return format!("/{root}/{version}/{plural}");
    }
    let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
    format!("/{root}/{version}/namespaces/{namespace}/{plural}")
}

/// For each field that the server added, the manifest with a zero in that field.
fn with_zeros(desired: &Value, live: &Value) -> Vec<Value> {
    let is_added = |pointer: &String| {
        desired.pointer(pointer).is_none()
            && !pointer.starts_with("/status")
            && !pointer.starts_with("/metadata")
    };
    let with_zero = |pointer: String| {
        let mut value = match live.pointer(&pointer)? {
            Value::String(_) => json!(""),
            Value::Number(_) => json!(0),
            Value::Bool(_) => json!(false),
            Value::Array(_) => json!([]),
            _ => json!({}),
        };
        let (mut variant, mut rest) = (desired.clone(), pointer.as_str());
        loop {
            let (parent, key) = rest.rsplit_once('/')?;
            live.pointer(parent)?.as_object()?;
            let key = key.replace("~1", "/");
            if let Some(parent) = variant.pointer_mut(parent) {
                parent[key] = value;
                return Some(variant);
            }
            (value, rest) = (json!({key: value}), parent);
        }
    };
    pointers(live).into_iter().filter(is_added).filter_map(with_zero).collect()
}

#[test]
fn what_the_server_rewrites_or_fills_in_is_not_drift() {
    let Some(mut plane) = or_skip(ControlPlane::start()) else { return };
    let (samples, schemas) = samples();
    let (mut faults, mut variants) = (Vec::new(), 0);
    for desired in &samples {
        let (path, name) = (collection(desired, &schemas), desired["metadata"]["name"].as_str().unwrap());
        plane.wait_for(&path).unwrap();
        let mut judge = |desired: &Value, live: &Value| {
            let drifted = drift_with(desired, live, &schemas, &[]);
            faults.extend(drifted.iter().map(|field| format!("{} {name}: {field}", desired["kind"])));
        };
        let dry_run =
            |object| plane.post(&format!("{path}?dryRun=All&fieldValidation=Strict"), object).unwrap();
        let (status, answer) = dry_run(desired);
        if status != 201 {
            faults.push(format!("{name} was refused: {}", answer["message"]));
            continue;
        }
        for variant in &with_zeros(desired, &answer) {
            if let (201, live) = plane.post(&format!("{path}?dryRun=All"), variant).unwrap() {
                variants += 1;
                judge(variant, &live);
            }
        }
        judge(desired, &plane.post(&path, desired).unwrap().1);
        judge(desired, &plane.get(&format!("{path}/{name}")).unwrap());
    }
    faults.sort();
    faults.dedup();
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(variants > 150, "the server accepted only {variants} variants");
    println!("{} objects, {variants} variants", samples.len());
}

#[test]
fn changes_and_additions_name_their_real_managers() {
    let Some(plane) = or_skip(ControlPlane::start()) else { return };
    let desired =
        object("v1", "Service", "spec: {selector: {app: a}, ports: [{name: web, port: 80, targetPort: 81}]}");
    let path = "/api/v1/namespaces/default/services";
    assert_eq!(plane.post(&format!("{path}?fieldManager=us"), &desired).unwrap().0, 201);
    let ports = json!([{"port": 80, "targetPort": 82}, {"name": "debug", "port": 90}]);
    let patch =
        json!({"metadata": {"labels": {"by": "hand"}}, "spec": {"selector": {"app": "b"}, "ports": ports}});
    let strategic = "application/strategic-merge-patch+json";
    let (_, live) = plane
        .request("PATCH", &format!("{path}/a?fieldManager=them"), strategic, &patch.to_string())
        .unwrap();

    let options = options!(DiffOptions { additions: true });
    let diff = diff_object(&desired.into(), &live, &server_schemas(), &options);
    let expected =
        ["spec.selector.app", "spec.ports[port=80].targetPort", "metadata.labels.by", "spec.ports[port=90]"];
    assert_eq!(super::paths(&diff), expected);
    assert!(diff.changes.iter().all(|change| change.manager.as_deref() == Some("them")));
}
