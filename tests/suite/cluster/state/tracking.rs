use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::{
    Action, ApplyOptions, Client, DeleteOptions, ObjectRef, Plan, Record, RecordKey, Recreate, SyncStatus,
    WriteOptions,
};
use kmanifest::drift::{Change, ChangeKind};
use serde_json::{Value, json};

use super::{applied, deployment, edit, keyed, object, recorded, widget, widgets};

async fn status(client: &Client, record: &Record, manifest: &Value) -> SyncStatus {
    client.refresh(record, &manifest.clone().into(), &keyed()).await.unwrap().status
}

async fn plan(client: &Client, record: Option<&Record>, manifest: Option<&Value>) -> Plan {
    client.plan(record, manifest.cloned().map(Into::into).as_ref(), &keyed()).await.unwrap()
}

fn paths(changes: &[Change]) -> Vec<String> {
    changes.iter().map(|change| change.path.to_string()).collect()
}

async fn until(mut is_so: impl AsyncFnMut() -> bool) {
    for _ in 0..300 {
        if is_so().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("it never came about");
}

pub(super) async fn through_a_life(client: &Client) {
    let web = deployment("web");
    assert_eq!(plan(client, None, Some(&web)).await.action, Action::Create);
    let record = recorded(client, &web).await;
    assert_eq!(status(client, &record, &web).await, SyncStatus::InSync);
    assert_eq!(plan(client, Some(&record), Some(&web)).await.action, Action::Nothing);

    let mut shorter = web.clone();
    shorter["spec"]["template"]["spec"]["containers"][0].as_object_mut().unwrap().remove("args");
    assert_eq!(status(client, &record, &shorter).await, SyncStatus::InSync);
    let update = plan(client, Some(&record), Some(&shorter)).await;
    assert_eq!((update.action, update.changes[0].kind), (Action::Update, ChangeKind::Extra));
    assert_eq!(paths(&update.changes), ["spec.template.spec.containers[name=app].args"]);

    edit(client, &record.target(), json!({"spec": {"replicas": 5}})).await;
    let drift = client.refresh(&record, &web.clone().into(), &keyed()).await.unwrap();
    assert_eq!(
        (drift.status, paths(&drift.changes)),
        (SyncStatus::Drifted, vec!["spec.replicas".to_owned()])
    );
    let mut options = keyed();
    options.ignore = vec!["spec.replicas".parse().unwrap()];
    assert_eq!(
        client.refresh(&record, &web.clone().into(), &options).await.unwrap().status,
        SyncStatus::InSync
    );
    for key in [None, Some(RecordKey::new("salt").unwrap())] {
        options.record_key = key;
        let refused = client.refresh(&record, &web.clone().into(), &options).await.unwrap_err();
        assert_eq!(refused.code(), Code::InvalidArgument);
    }

    assert_eq!(plan(client, Some(&record), None).await.action, Action::Delete);
    client.delete(&record.target(), &DeleteOptions::default()).await.unwrap();
    assert_eq!(status(client, &record, &web).await, SyncStatus::Gone);
    assert_eq!(plan(client, Some(&record), Some(&web)).await.action, Action::Create);
    client.create(&web, &WriteOptions::default()).await.unwrap();
    assert_eq!(status(client, &record, &web).await, SyncStatus::Replaced);
    assert_eq!(plan(client, Some(&record), None).await.action, Action::Nothing);
}

pub(super) async fn moves_and_immutable_fields(client: &Client) {
    let secret = |name, password| {
        object("v1", "Secret", name, json!({"immutable": true, "stringData": {"password": password}}))
    };
    let record = recorded(client, &secret("db", "hunter2")).await;
    let mut elsewhere = secret("db", "hunter2");
    elsewhere["metadata"]["namespace"] = "kube-public".into();
    let moves = [
        (secret("db2", "hunter2"), "metadata.name"),
        (elsewhere, "metadata.namespace"),
        (object("v1", "ConfigMap", "db", json!({})), "kind"),
        (widget("db"), "apiVersion"),
    ];
    let mut plans = vec![plan(client, Some(&record), None).await];
    assert!(plans[0].changes.iter().any(|change| change.masked), "{plans:?}");
    for (manifest, path) in moves {
        let replacement = plan(client, Some(&record), Some(&manifest)).await;
        assert_eq!((replacement.action, &*paths(&replacement.changes)[0]), (Action::Replace, path));
        plans.push(replacement);
    }
    let refused = plan(client, Some(&record), Some(&secret("db", "hunter3"))).await;
    assert!(refused.diagnostics.iter().any(|it| it.code == Code::Immutable), "{refused:?}");
    let mut options = keyed();
    options.recreate = Recreate::WhenImmutable;
    let recreated =
        client.plan(Some(&record), Some(&secret("db", "hunter3").into()), &options).await.unwrap();
    assert_eq!(recreated.action, Action::Replace);
    let shown = json!([plans, refused, recreated]).to_string();
    assert!(!shown.contains("hunter") && !shown.contains("aHVudGVy"), "{shown}");
}

pub(super) async fn a_rewrite_is_no_drift(client: &Client) {
    let api = "admissionregistration.k8s.io/v1beta1";
    let rule = json!({"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"],
        "resources": ["deployments"], "resourceNames": ["mirrored"]});
    let expression = r#"[JSONPatch{op: "replace", path: "/spec/replicas", value: 3}]"#;
    let spec = json!({"matchConstraints": {"resourceRules": [rule]}, "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}]});
    applied(client, &object(api, "MutatingAdmissionPolicy", "mirror", json!({"spec": spec}))).await;
    applied(
        client,
        &object(api, "MutatingAdmissionPolicyBinding", "mirror", json!({"spec": {"policyName": "mirror"}})),
    )
    .await;
    let (web, mut dry) = (deployment("mirrored"), WriteOptions::default());
    dry.dry_run = true;
    until(async || client.create(&web, &dry).await.is_ok_and(|it| it.object["spec"]["replicas"] == 3)).await;

    let record = recorded(client, &web).await;
    assert_eq!(status(client, &record, &web).await, SyncStatus::InSync);
    let containers = |item: Value| json!({"spec": {"template": {"spec": {"containers": [item]}}}});
    edit(client, &record.target(), containers(json!({"name": "a-sidecar", "image": "proxy"}))).await;
    edit(client, &record.target(), json!({"metadata": {"labels": {"team": "a"}}})).await;
    assert_eq!(status(client, &record, &web).await, SyncStatus::InSync);
    edit(client, &record.target(), containers(json!({"name": "app", "args": ["a", "b"]}))).await;
    assert_eq!(status(client, &record, &web).await, SyncStatus::Drifted);
}

pub(super) async fn a_kind_goes(client: &Client) {
    let (manifest, options) = (widget("last"), ApplyOptions::default());
    let record = recorded(client, &manifest).await;
    applied(client, &widgets(&["v2"])).await;
    until(async || {
        client.discovery().await.unwrap().resources.iter().all(|it| it.api_version != "example.com/v1")
    })
    .await;
    assert_eq!(status(client, &record, &manifest).await, SyncStatus::InSync);
    let mut newer = manifest.clone();
    newer["apiVersion"] = "example.com/v2".into();
    assert_eq!(plan(client, Some(&record), Some(&newer)).await.action, Action::Nothing);

    client.delete(&ObjectRef::of(&widgets(&[])).unwrap(), &DeleteOptions::default()).await.unwrap();
    until(async || client.discovery().await.unwrap().resources.iter().all(|it| it.kind != "Widget")).await;
    assert_eq!(status(client, &record, &manifest).await, SyncStatus::Gone);
    assert_eq!(
        client.plan(Some(&record), Some(&newer.into()), &options).await.unwrap().action,
        Action::Create
    );
}
