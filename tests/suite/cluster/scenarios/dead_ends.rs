//! Changes that a plain server-side apply can never make, and recreation where no update can.

use kmanifest::Code;
use kmanifest::cluster::Status::{Configured, Failed};
use kmanifest::cluster::{ApplyOptions, Recreate};
use serde_json::{Value, json};

use super::stage::*;

fn plain() -> ApplyOptions {
    ApplyOptions::default()
}

fn recreating() -> ApplyOptions {
    with(|it: &mut ApplyOptions| it.recreate = Recreate::WhenImmutable)
}

/// The Deployment, with these further fields in its Pods.
fn with_pod(fields: Value) -> Value {
    let mut object = deployment();
    object["spec"]["template"]["spec"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

pub(super) async fn another_strategy(stage: Stage) {
    let mut object = with_pod(json!({"volumes": [{"name": "cache"}]}));
    stage.applied(&[&object], &plain()).await;
    object["spec"]["strategy"] = json!({"type": "Recreate"});
    object["spec"]["template"]["spec"]["volumes"][0]["configMap"] = json!({"name": "cache"});
    stage.previewed(&[&object], &plain()).await.assert_statuses(&[Configured]);
    let live = stage.live(&object).await;
    assert_eq!(live["spec"]["strategy"], json!({"type": "Recreate"}));
    assert_eq!(live["spec"]["template"]["spec"]["volumes"][0]["emptyDir"], Value::Null);
}

pub(super) async fn a_removed_account(stage: Stage) {
    let steps = [
        (json!({"serviceAccountName": "a"}), json!("a")),
        (json!({}), Value::Null),
        (json!({"serviceAccount": "b"}), json!("b")),
        (json!({"serviceAccount": "c"}), json!("c")),
        (json!({}), Value::Null),
    ];
    stage.applied(&[&deployment()], &plain()).await;
    for (fields, account) in steps {
        stage.previewed(&[&with_pod(fields)], &plain()).await.assert_statuses(&[Configured]);
        let pod = stage.live(&deployment()).await["spec"]["template"]["spec"].take();
        assert_eq!([&pod["serviceAccountName"], &pod["serviceAccount"]], [&account; 2]);
    }
}

pub(super) async fn an_emptied_map(stage: Stage) {
    let motor = json!({"type": "object", "properties": {"watts": {"type": "integer"}}});
    let crd = stage.definition("Drill", &[("v1", json!({"properties": {"motor": motor}}))]);
    let drill = |motor| stage.custom("Drill", "v1", json!({"motor": motor}));
    stage.applied(&[&crd, &drill(json!({"watts": 9}))], &plain()).await;
    stage.previewed(&[&drill(Value::Null)], &plain()).await.assert_statuses(&[Failed]);
    stage.previewed(&[&drill(json!({}))], &plain()).await.assert_statuses(&[Configured]);
    assert_eq!(stage.live(&drill(json!({}))).await["spec"], json!({"motor": {}}));
}

pub(super) async fn a_port_edited_by_hand(stage: Stage) {
    let mut object = service();
    for port in [json!({"port": 80}), json!({"name": "web", "port": 80})] {
        object["spec"]["ports"][0] = port.clone();
        stage.applied(&[&object], &plain()).await;
        stage.edit(&object, json!({"spec": {"ports": [{"name": port["name"], "port": 81}]}})).await;
        let done = stage.previewed(&[&object], &plain()).await;
        assert!(done.assert_statuses(&[Failed]).error().help.as_ref().unwrap().contains("--force-conflicts"));
        stage.previewed(&[&object], &forcing()).await.assert_statuses(&[Configured]);
        let ports = stage.live(&object).await["spec"]["ports"].take();
        assert_eq!((ports.as_array().unwrap().len(), &ports[0]["port"]), (1, &json!(80)));
    }
}

pub(super) async fn a_newer_version(stage: Stage) {
    let old = json!({"properties": {"size": {"type": "integer"}}});
    let new = json!({"properties": {"size": {"type": "integer"}, "colour": {"type": "string"}}});
    let crd = stage.definition("Brick", &[("v2", new), ("v1", old)]);
    let first = stage.custom("Brick", "v1", json!({"size": 1}));
    stage.applied(&[&crd, &first], &plain()).await;
    let uid = stage.live(&first).await["metadata"]["uid"].take();
    let second = stage.custom("Brick", "v2", json!({"colour": "red"}));
    for options in [plain(), recreating()] {
        let done = stage.previewed(&[&second], &options).await;
        assert!(done.assert_statuses(&[Failed]).error().help.as_ref().unwrap().contains("--force-conflicts"));
    }
    stage.previewed(&[&second], &forcing()).await.assert_statuses(&[Configured]);
    let third = stage.custom("Brick", "v2", json!({"colour": "blue"}));
    stage.previewed(&[&third], &plain()).await.assert_statuses(&[Configured]);
    let live = stage.live(&third).await;
    assert_eq!((&live["spec"], &live["metadata"]["uid"]), (&third["spec"], &uid));
}

pub(super) async fn recreating_by_behaviour(stage: Stage) {
    let once = json!([{"rule": "self == oldSelf", "message": "choose well"}]);
    let wood = json!({"type": "string", "maxLength": 5, "x-kubernetes-validations": once});
    let crd = stage.definition("Chair", &[("v1", json!({"properties": {"wood": wood}}))]);
    let chair = |wood: &str| stage.custom("Chair", "v1", json!({"wood": wood}));
    stage.applied(&[&crd, &chair("oak")], &plain()).await;
    let first = stage.live(&chair("")).await;
    stage.previewed(&[&chair("mahogany")], &recreating()).await.assert_statuses(&[Failed]);
    assert_eq!(stage.live(&chair("")).await, first);
    let done = stage.previewed(&[&chair("ash")], &recreating()).await;
    assert_eq!(done.assert_statuses(&[Configured]).changed(), ["spec.wood"]);
    assert_ne!(stage.live(&chair("")).await["metadata"]["uid"], first["metadata"]["uid"]);
}

pub(super) async fn nothing_is_deleted_for_a_refused_successor(stage: Stage) {
    let with_env = |env| pod_template(json!([{"name": "app", "image": "a", "env": env}]));
    let at_port = |name: &str, port: u16| {
        let spec = json!({"type": "NodePort", "ports": [{"port": 80, "nodePort": port}]});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec})
    };
    let first = [&with_env(json!([])), &at_port("a", 30_071), &at_port("b", 30_072)];
    stage.applied(&first, &plain()).await;
    let before = [stage.live(first[0]).await, stage.live(first[1]).await];
    for recreate in [Recreate::WhenImmutable, Recreate::Always] {
        let options = with(|it: &mut ApplyOptions| it.recreate = recreate);
        // A create takes a variable twice, and a server-side apply does not.
        let done = stage
            .previewed(&[&with_env(json!([{"name": "A"}, {"name": "A"}])), &at_port("a", 30_072)], &options)
            .await;
        assert_eq!(done.assert_statuses(&[Failed; 2]).error().code, Code::Rejected);
        assert_eq!([stage.live(first[0]).await, stage.live(first[1]).await], before);
    }
    let always = with(|it: &mut ApplyOptions| it.recreate = Recreate::Always);
    assert_eq!(stage.applied(&[first[1]], &always).await, [Configured]);
}
