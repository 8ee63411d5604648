//! Custom resources.

use kmanifest::Code;
use kmanifest::cluster::{ApplyOptions, DeleteOptions, Request, Status, Until};
use kmanifest::merge::PatchType;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::stage::*;

/// A CRD in a group of the scenario's own, and one of its objects. The object is applied first.
async fn widgets(stage: &Stage) -> (Value, Value) {
    let group = format!("{}.example.com", stage.namespace());
    let fixed = json!([{"rule": "self == oldSelf", "message": "it is immutable"}]);
    let schema = json!({"type": "object", "properties": {
        "spec": {"type": "object", "properties": {
            "size": {"type": "integer", "maximum": 9, "default": 3},
            "shape": {"type": "string", "x-kubernetes-validations": fixed},
        }},
        "status": {"type": "object", "properties": {"phase": {"type": "string"}}},
    }});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{group}")},
        "spec": {"group": group, "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [
            {"name": "v1", "served": true, "storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}},
        ]},
    });
    let widget = json!({"apiVersion": format!("{group}/v1"), "kind": "Widget", "metadata": {"name": "w"}, "spec": {"shape": "round"}});
    for expected in [Status::Created, Status::Unchanged] {
        assert_eq!(stage.applied(&[&widget, &definition], &ApplyOptions::default()).await, [expected; 2]);
    }
    (definition, widget)
}

pub(super) async fn custom_resources(stage: Stage) {
    let (_, widget) = widgets(&stage).await;
    assert_eq!(stage.live(&widget).await["spec"], json!({"shape": "round", "size": 3}));
    assert_eq!(stage.set_status(&widget, json!({"phase": "Up"})).await["metadata"]["generation"], 1);
    assert_eq!(stage.edit(&widget, json!({"spec": {"size": 4}})).await["metadata"]["generation"], 2);
    for (patch, patch_type, options, code) in [
        (json!({"spec": {"size": 10}}), PatchType::Merge, by("a"), Code::Rejected),
        (json!({"spec": {"shape": "flat"}}), PatchType::Merge, by("a"), Code::Immutable),
        (json!({"status": {"phase": 1}}), PatchType::Merge, through("status"), Code::Rejected),
        (json!({}), PatchType::Strategic, by("a"), Code::Unsupported),
    ] {
        assert_eq!(
            stage.patch(&target(&widget), &patch, patch_type, &options).await.unwrap_err().code(),
            code,
            "{patch}"
        );
    }
    assert_eq!(stage.replace(&widget, &by("a")).await.unwrap_err().code(), Code::Rejected);

    // A real server publishes a new schema after a moment, which a wait in vain lets pass.
    let api_version = target(&widget).api_version;
    for _ in 0..60 {
        if let Ok(mut response) =
            stage.raw(Request::new("GET", format!("/openapi/v3/apis/{api_version}"))).await
        {
            let (mut bytes, mut schemas) = (Vec::new(), Schemas::default());
            while let Some(chunk) = response.body.next().await {
                bytes.extend(chunk.unwrap());
            }
            schemas.add(&serde_json::from_slice(&bytes).unwrap()).unwrap();
            return assert_eq!(schemas.is_cluster_scoped(&api_version, "Widget"), Some(false));
        }
        stage.wait(&target(&widget), &waiting(Until::Deleted, 1)).await.unwrap_err();
    }
    panic!("there is no OpenAPI document");
}

pub(super) async fn definitions_take_their_objects(stage: Stage) {
    let (definition, widget) = widgets(&stage).await;
    stage.delete(&target(&definition), &DeleteOptions::default()).await.unwrap();
    stage.until(&definition, Until::Deleted).await;
    assert_eq!(
        stage.applied(&[&definition], &with(|it: &mut ApplyOptions| it.wait = true)).await,
        [Status::Created]
    );
    assert_eq!(stage.live(&widget).await, Value::Null);
}

pub(super) async fn a_null_that_only_a_create_drops(stage: Stage) {
    let motor = json!({"type": "object", "properties": {"watts": {"type": "integer"}}});
    let fields = json!({"motor": motor, "speed": {"type": "integer"}});
    let crd = stage.definition("Wheel", &[("v1", json!({"properties": fields}))]);
    let mut first = stage.custom("Wheel", "v1", json!({"speed": 1}));
    first["metadata"]["name"] = "first".into();
    stage.applied(&[&crd, &first], &ApplyOptions::default()).await;
    let wheel = stage.custom("Wheel", "v1", json!({"speed": 3, "motor": null}));
    let refusal = stage.apply_server_side(&wheel, &by("potter")).await.unwrap_err();
    assert_eq!(refusal.code(), Code::Rejected, "{refusal}");
    assert_eq!(stage.make(&wheel).await["spec"], json!({"speed": 3}));
}
