//! Finalizers, owners and namespaces.

use kmanifest::Code;
use kmanifest::cluster::Status::{Deleted, Kept};
use kmanifest::cluster::{
    Action, ApplyOptions, DeleteAllOptions, DeleteOptions, FieldValue, ObjectRef, Propagation, Status, Until,
};
use kmanifest::merge::PatchType;
use serde_json::{Value, json};

use super::stage::*;

fn held(mut object: Value) -> Value {
    object["metadata"]["finalizers"] = json!(["example.com/hold"]);
    object
}

fn owned(name: &str, owner: &Value) -> Value {
    let mut object = config(name, json!({}));
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    object["metadata"]["ownerReferences"] = json!([{"apiVersion": "v1", "kind": "ConfigMap", "name": name, "uid": uid, "blockOwnerDeletion": true}]);
    object
}

async fn release(stage: &Stage, object: &Value) {
    stage.edit(object, json!({"metadata": {"finalizers": null}})).await;
}

fn marked() -> Until {
    Until::Value(FieldValue::new("metadata.deletionTimestamp", None))
}

pub(super) async fn finalizers(stage: Stage) {
    let object = stage.make(&held(config("one", json!({})))).await;
    let of_another = with(|it: &mut DeleteOptions| it.uid = Some("another".into()));
    assert!(!stage.delete(&target(&object), &of_another).await.unwrap());
    assert!(stage.delete(&target(&object), &DeleteOptions::default()).await.unwrap());
    assert!(stage.live(&object).await["metadata"]["deletionTimestamp"].is_string());
    let more = json!({"metadata": {"finalizers": ["example.com/more"]}});
    let refusal = stage.patch(&target(&object), &more, PatchType::Merge, &by("a")).await.unwrap_err();
    assert_eq!(refusal.code(), Code::Rejected);
    release(&stage, &object).await;
    assert!(!stage.delete(&target(&object), &DeleteOptions::default()).await.unwrap());
}

pub(super) async fn propagation(stage: Stage) {
    let delete = async |object: &Value, propagation| {
        let options = with(|it: &mut DeleteOptions| it.propagation = propagation);
        assert!(stage.delete(&target(object), &options).await.unwrap());
    };
    let owner = stage.make(&config("background", json!({}))).await;
    let child = stage.make(&owned("child", &owner)).await;
    let grandchild = stage.make(&owned("grandchild", &child)).await;
    delete(&owner, Propagation::Background).await;
    stage.until(&grandchild, Until::Deleted).await;

    let owner = stage.make(&config("foreground", json!({}))).await;
    let blocker = stage.make(&held(owned("blocker", &owner))).await;
    delete(&owner, Propagation::Foreground).await;
    stage.until(&blocker, marked()).await;
    assert_eq!(stage.live(&owner).await["metadata"]["finalizers"], json!(["foregroundDeletion"]));
    release(&stage, &blocker).await;
    stage.until(&owner, Until::Deleted).await;

    let owner = stage.make(&config("orphaning", json!({}))).await;
    let orphan = stage.make(&owned("orphan", &owner)).await;
    delete(&owner, Propagation::Orphan).await;
    stage.until(&owner, Until::Deleted).await;
    assert_eq!(stage.until(&orphan, Until::Exists).await["metadata"]["ownerReferences"], Value::Null);
}

pub(super) async fn namespaces(stage: Stage) {
    let default = ObjectRef::new("v1", "Namespace", "default");
    assert_eq!(
        stage.delete(&default, &DeleteOptions::default()).await.unwrap_err().code(),
        Code::AccessDenied
    );

    let own = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": stage.namespace()}});
    let object = stage.make(&held(config("one", json!({})))).await;
    stage.delete(&target(&own), &DeleteOptions::default()).await.unwrap();
    stage.until(&object, marked()).await;
    assert_eq!(stage.live(&own).await["status"]["phase"], "Terminating");
    assert_eq!(
        stage.create(&config("two", json!({})), &by("a")).await.unwrap_err().code(),
        Code::AccessDenied
    );
    release(&stage, &object).await;
    stage.until(&own, Until::Deleted).await;
}

fn with_keep_mark(mut object: Value) -> Value {
    object["metadata"]["annotations"] = json!({"helm.sh/resource-policy": "keep"});
    object
}

async fn delete_all(stage: &Stage, objects: &[&Value], options: &DeleteAllOptions) -> Vec<Status> {
    let report = stage.delete_all(&loaded(objects), options).await.unwrap();
    assert!(report.ok, "{report:#?}");
    report.resources.iter().map(|row| row.status).collect()
}

pub(super) async fn containers_of_a_kept_object(stage: Stage) {
    let (home, crd) = (namespace("vault-home"), stage.definition("Vault", &[("v1", json!({}))]));
    let recording = with(|it: &mut ApplyOptions| it.records = true);
    let applied = stage.apply(&loaded(&[&home, &crd]), &recording).await.unwrap();
    stage.until(&crd, Until::Ready).await;
    let mut object = with_keep_mark(stage.custom("Vault", "v1", json!({})));
    object["metadata"]["namespace"] = "vault-home".into();
    let object = stage.make(&object).await;

    for dry_run in [true, false] {
        let options = with(|it: &mut DeleteAllOptions| it.each.dry_run = dry_run);
        assert_eq!(delete_all(&stage, &[&home, &crd], &options).await, [Kept, Kept]);
    }
    for (container, row) in [&home, &crd].into_iter().zip(&applied.resources) {
        let refusal = stage.delete(&target(container), &DeleteOptions::default()).await.unwrap_err();
        assert!(refusal.diagnostic().message.ends_with("keep mark: Vault vault-home/one"), "{refusal}");
        assert_eq!(stage.plan(row.record.as_ref(), None, &recording).await.unwrap().action, Action::Nothing);
    }
    assert_eq!(stage.live(&object).await, object);

    stage.edit(&object, json!({"metadata": {"annotations": null}})).await;
    assert_eq!(delete_all(&stage, &[&home], &DeleteAllOptions::default()).await, [Deleted]);
}

pub(super) async fn owners_of_a_kept_object(stage: Stage) {
    let top = stage.make(&config("top", json!({}))).await;
    let middle = stage.make(&owned("middle", &top)).await;
    let kept = stage.make(&with_keep_mark(owned("kept", &middle))).await;
    stage.make(&owned("other", &top)).await;
    let manifests = ["top", "middle", "kept", "other"].map(|name| config(name, json!({})));
    let statuses = delete_all(&stage, &manifests.each_ref(), &DeleteAllOptions::default()).await;
    assert_eq!(statuses, [Kept, Kept, Kept, Deleted]);
    assert_eq!(stage.live(&kept).await, kept);

    let orphaning = with(|it: &mut DeleteAllOptions| it.each.propagation = Propagation::Orphan);
    assert_eq!(delete_all(&stage, &manifests.each_ref()[1..3], &orphaning).await, [Deleted, Kept]);
}
