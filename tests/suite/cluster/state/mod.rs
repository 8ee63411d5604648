//! Records, and refresh, plan and import against a real server.

mod import;
mod records;
mod tracking;

use kmanifest::cluster::{
    ApplyOptions, Client, ClientOptions, ObjectRef, Record, RecordKey, Row, WriteOptions,
};
use kmanifest::merge::PatchType;
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use serde_json::{Value, json};

use crate::support::{load, options};

#[tokio::test]
async fn on_a_real_server() {
    let flags = [
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ];
    let plane =
        ControlPlane::start_with(&Options { flags: flags.map(String::from).into(), ..Options::default() })
            .unwrap();
    let how = options!(ConnectOptions { kubeconfig: Some(plane.kubeconfig()) });
    let connect = async || HttpsTransport::connect(&how).await.unwrap();
    let client = Client::new(connect().await, ClientOptions::default());

    applied(
        &client,
        &json!({"apiVersion": "v1", "kind": "List", "items": [widgets(&["v1", "v2"]), widget("first")]}),
    )
    .await;
    tracking::through_a_life(&client).await;
    tracking::moves_and_immutable_fields(&client).await;
    tracking::a_rewrite_is_no_drift(&client).await;
    import::applies_back_unchanged(&client).await;
    super::schemas::from_a_real_server(&client, connect().await).await;
    tracking::a_kind_goes(&client).await;
}

fn keyed() -> ApplyOptions {
    options!(ApplyOptions { records: true, record_key: Some(RecordKey::new("pepper").unwrap()) })
}

async fn applied(client: &Client, manifest: &Value) -> Row {
    let report = client.apply(&load(manifest.to_string()), &keyed()).await.unwrap();
    assert!(report.ok, "{report:#?}");
    report.resources.last().unwrap().clone()
}

/// After a trip through JSON, as in a state file.
async fn recorded(client: &Client, manifest: &Value) -> Record {
    let record = applied(client, manifest).await.record.unwrap();
    serde_json::from_str(&serde_json::to_string(&record).unwrap()).unwrap()
}

fn someone_else(client: &Client) -> Client {
    client.with_options(options!(ClientOptions { field_manager: "someone".to_owned() }))
}

async fn edit(client: &Client, target: &ObjectRef, patch: Value) {
    someone_else(client).patch(target, &patch, PatchType::Strategic, &WriteOptions::default()).await.unwrap();
}

fn object(api_version: &str, kind: &str, name: &str, body: Value) -> Value {
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}});
    object.as_object_mut().unwrap().extend(body.as_object().unwrap().clone());
    object
}

fn deployment(name: &str) -> Value {
    let app = json!({"name": "app", "image": "shop:1", "args": ["a"], "ports": [{"containerPort": 80}],
        "resources": {"limits": {"cpu": "0.5"}}});
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": [app]}});
    let spec = json!({"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": template});
    object("apps/v1", "Deployment", name, json!({"spec": spec}))
}

fn widget(name: &str) -> Value {
    object("example.com/v1", "Widget", name, json!({"spec": {"size": 1}}))
}

fn widgets(served: &[&str]) -> Value {
    let spec = json!({"type": "object", "description": "prose", "properties": {"size": {"type": "integer", "maximum": 9}}});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let versions = ["v1", "v2"].map(|name| json!({"name": name, "served": served.contains(&name), "storage": name == "v2", "schema": schema}));
    let names = json!({"kind": "Widget", "plural": "widgets"});
    let spec = json!({"group": "example.com", "scope": "Namespaced", "names": names, "versions": versions});
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "widgets.example.com",
        json!({"spec": spec}),
    )
}
