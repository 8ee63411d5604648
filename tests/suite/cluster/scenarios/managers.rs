//! Field managers.

use kmanifest::Code;
use kmanifest::cluster::WriteOptions;
use serde_json::{Value, json};

use super::stage::*;

/// The fields of each manager and operation.
fn record(object: &Value) -> Value {
    let entry = |entry: &Value| {
        let word = |name: &str| entry[name].as_str().unwrap().to_owned();
        (word("manager") + " " + &word("operation"), entry["fieldsV1"].clone())
    };
    object["metadata"]["managedFields"].as_array().unwrap().iter().map(entry).collect()
}

pub(super) async fn managed_fields(stage: Stage) {
    let mut object = service();
    object["metadata"]["labels"] = json!({"app": "web"});
    let port = r#"k:{"port":80,"protocol":"TCP"}"#;
    stage.apply_server_side(&object, &by("a")).await.unwrap();
    let edited = stage.edit(&object, json!({"metadata": {"finalizers": ["example.com/hold"]}})).await;
    let expected = json!({
        "a Apply": {"f:metadata": {"f:labels": {"f:app": {}}}, "f:spec": {"f:ports": {port: {".": {}, "f:port": {}}}}},
        "other Update": {"f:metadata": {"f:finalizers": {".": {}, "v:\"example.com/hold\"": {}}}},
    });
    assert_eq!(record(&edited), expected);

    object["metadata"] = json!({"name": "made"});
    let expected = json!({"kmanifest Update": {"f:spec": {
        "f:internalTrafficPolicy": {}, "f:sessionAffinity": {}, "f:type": {},
        "f:ports": {".": {}, port: {".": {}, "f:port": {}, "f:protocol": {}, "f:targetPort": {}}},
    }}});
    assert_eq!(record(&stage.make(&object).await), expected);
}

pub(super) async fn shared_fields(stage: Stage) {
    let apply = async |manager: &str, names: &[&str]| {
        let containers = names.iter().map(|name| json!({"name": name, "image": "shop:1"})).collect();
        let object = stage.apply_server_side(&pod_template(containers), &by(manager)).await.unwrap().object;
        let found = object["template"]["spec"]["containers"].as_array().unwrap();
        found.iter().map(|it| it["name"].as_str().unwrap()).collect::<String>()
    };
    assert_eq!(apply("one", &["a", "b", "c"]).await, "abc");
    assert_eq!(apply("two", &["b", "d"]).await, "abcd");
    assert_eq!(apply("one", &["c"]).await, "bcd");
    assert_eq!(apply("two", &["d"]).await, "cd");
}

pub(super) async fn conflicts(stage: Stage) {
    let refusal = async |object: &Value| {
        let error = stage.apply_server_side(object, &by("b")).await.unwrap_err();
        assert_eq!(error.code(), Code::FieldConflict);
        error.diagnostic().message.clone()
    };
    let image = |image: &str| pod_template(json!([{"name": "app", "image": image}]));
    stage.apply_server_side(&image("shop:1"), &by("a")).await.unwrap();
    assert_eq!(
        refusal(&image("shop:2")).await,
        r#"Apply failed with 1 conflict: conflict with "a": .template.spec.containers[name="app"].image"#
    );

    stage.make(&config("one", json!({"x": "1", "y": "1"}))).await;
    let rival = config("one", json!({"x": "2", "y": "2"}));
    assert_eq!(
        refusal(&rival).await,
        r#"Apply failed with 2 conflicts: conflicts with "kmanifest" using v1: - .data.x - .data.y"#
    );
    let mut forced: WriteOptions = by("b");
    forced.force_conflicts = true;
    let taken = stage.apply_server_side(&rival, &forced).await.unwrap().object;
    assert_eq!(
        record(&taken),
        json!({"b Apply": {"f:data": {"f:x": {}, "f:y": {}}}, "kmanifest Update": {"f:data": {}}})
    );
}
