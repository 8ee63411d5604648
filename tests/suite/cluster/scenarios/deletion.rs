//! Finalizers, owners and namespaces.

use kmanifest::Code;
use kmanifest::cluster::{DeleteOptions, FieldValue, ObjectRef, Propagation, Until};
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
