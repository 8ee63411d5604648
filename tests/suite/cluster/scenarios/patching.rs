//! What a patch means by default, and which object it may name.

use kmanifest::Code;
use kmanifest::cluster::{ApplyOptions, WriteOptions};
use kmanifest::merge::PatchType;
use serde_json::{Value, json};

use super::stage::{Stage, deployment, target, through};

async fn by_default(stage: &Stage, object: &Value, patch: Value, options: &WriteOptions) -> Value {
    let patch_type = stage.default_patch_type(&target(object), &patch).await.unwrap();
    stage.patch(&target(object), &patch, patch_type, options).await.unwrap().object
}

pub(super) async fn default_patch_types(stage: Stage) {
    let (web, plain) = (stage.make(&deployment()).await, WriteOptions::default());
    let sidecar =
        json!({"spec": {"template": {"spec": {"containers": [{"name": "log", "image": "log:1"}]}}}});
    let patched = by_default(&stage, &web, sidecar, &plain).await;
    assert_eq!(patched["spec"]["template"]["spec"]["containers"][1]["name"], "app");
    let steps = json!([{"op": "replace", "path": "/spec/replicas", "value": 2}]);
    assert_eq!(by_default(&stage, &web, steps, &plain).await["spec"]["replicas"], 2);
    let scale = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "spec": {"replicas": 3}});
    assert_eq!(by_default(&stage, &web, scale, &through("scale")).await["spec"]["replicas"], 3);
    let status = json!({"status": {"conditions": [{"type": "Ours", "status": "True"}]}});
    let conditions =
        by_default(&stage, &web, status, &through("status")).await["status"]["conditions"].take();
    assert_eq!(conditions[0]["type"], "Ours");

    let schema = json!({"properties": {"ports": {"type": "array", "items": {"type": "integer"}}}});
    let custom = stage.custom("Kiln", "v1", json!({"ports": [1]}));
    let definition = stage.definition("Kiln", &[("v1", schema)]);
    stage.applied(&[&definition, &custom], &ApplyOptions::default()).await;
    let patched = by_default(&stage, &custom, json!({"spec": {"ports": [2]}}), &plain).await;
    assert_eq!(patched["spec"]["ports"], json!([2]));
}

pub(super) async fn a_patch_for_another_object(stage: Stage) {
    let web = stage.make(&deployment()).await;
    for mut patch in [
        json!({"kind": "StatefulSet"}),
        json!({"apiVersion": "batch/v1"}),
        json!({"metadata": {"name": "worker"}}),
        json!({"metadata": {"namespace": "staging"}}),
    ] {
        patch["spec"] = json!({"replicas": 0});
        for patch_type in [PatchType::Strategic, PatchType::Merge] {
            let refused = stage.patch(&target(&web), &patch, patch_type, &WriteOptions::default()).await;
            assert_eq!(refused.unwrap_err().code(), Code::InvalidPatch, "{patch}");
        }
    }
    assert_eq!(stage.live(&web).await["spec"]["replicas"], 1);
}
