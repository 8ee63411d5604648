use kmanifest::Code;
use kmanifest::cluster::{Action, ApplyOptions, Client, Status, SyncStatus, WriteOptions};
use serde_json::{Value, json};

use super::{applied, deployment, keyed, object, someone_else, widget};
use crate::support::{load, options};

fn samples(name: &str) -> [Value; 8] {
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "job", "image": "job"}]}});
    let claim = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    [
        deployment(name),
        object("v1", "Service", name, json!({"spec": {"type": "NodePort", "ports": [{"port": 80}]}})),
        object("v1", "Service", &format!("{name}-headless"), json!({"spec": {"clusterIP": "None"}})),
        object("batch/v1", "Job", name, json!({"spec": {"template": pod}})),
        object("v1", "Secret", name, json!({"stringData": {"password": "hunter2"}})),
        object("v1", "PersistentVolumeClaim", name, json!({"spec": claim})),
        object("v1", "Namespace", name, json!({})),
        widget(name),
    ]
}

pub(super) async fn applies_back_unchanged(client: &Client) {
    let other = someone_else(client);
    for origin in ["created", "server-side", "client-side", "ours"] {
        for sample in samples(origin) {
            let how = options!(ApplyOptions { client_side: origin == "client-side" });
            match origin {
                "created" => drop(other.create(&sample, &WriteOptions::default()).await.unwrap()),
                "ours" => drop(applied(client, &sample).await),
                _ => assert!(other.apply(&load(sample.to_string()), &how).await.unwrap().ok),
            }
            check(client, &sample).await;
        }
    }
    assert_eq!(client.import("v1//Secret//absent", &keyed()).await.unwrap_err().code(), Code::NotFound);
}

async fn check(client: &Client, sample: &Value) {
    let parts = [&sample["apiVersion"], &sample["kind"], &sample["metadata"]["name"]];
    let id = parts.map(|part| part.as_str().unwrap()).join("//");
    let imported = client.import(&id, &keyed()).await.unwrap();
    assert!(!format!("{imported:?}").contains("aHVudGVy"));
    let text = imported.manifest.to_string();
    for trace in ["uid\"", "managedFields", "\"status\"", "last-applied", "nodePort", "finalizers", "\"10."] {
        assert!(!text.contains(trace), "{text}");
    }
    assert_eq!(imported.manifest["spec"]["clusterIP"], sample["spec"]["clusterIP"]);

    let (record, manifest) = (&imported.record, imported.manifest.clone().into());
    assert_eq!(client.refresh(record, &manifest, &keyed()).await.unwrap().status, SyncStatus::InSync, "{id}");
    let plan = client.plan(Some(record), Some(&manifest), &keyed()).await.unwrap();
    assert_eq!((plan.action, &*plan.diagnostics), (Action::Nothing, &[][..]), "{id} {plan:?}");
    let row = applied(client, &imported.manifest).await;
    assert_eq!((row.status, row.record.as_ref()), (Status::Unchanged, Some(record)), "{id}");

    let mut twin = imported.manifest;
    twin["metadata"]["name"] = "twin".into();
    client.create(&twin, &options!(WriteOptions { dry_run: true })).await.unwrap();
}
