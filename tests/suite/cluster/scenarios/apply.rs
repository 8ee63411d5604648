//! Applying, comparing and deleting sets of manifests.

use kmanifest::Code;
use kmanifest::cluster::Status::{Absent, Configured, Created, Deleted, Pruned, Unchanged};
use kmanifest::cluster::{ApplyOptions, DeleteAllOptions, Recreate};
use kmanifest::drift::DiffStatus;
use serde_json::{Value, json};

use super::stage::{self, *};

fn plain() -> ApplyOptions {
    ApplyOptions::default()
}

async fn failure(stage: &Stage, object: &Value) -> Code {
    let report = stage.apply(&loaded(&[object]), &plain()).await.unwrap();
    report.diagnostics().find(|finding| finding.is_error()).unwrap().code
}

pub(super) async fn applying_twice(stage: Stage) {
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"a": "b"}});
    let objects = [&deployment(), &service(), &job(), &secret];
    assert_eq!(stage.applied(&objects, &plain()).await, [Created; 4]);
    assert_eq!(stage.applied(&objects, &plain()).await, [Unchanged; 4]);
    for expected in [Deleted, Absent] {
        let options = with(|it: &mut DeleteAllOptions| it.wait = true);
        let report = stage.delete_all(&loaded(&objects), &options).await.unwrap();
        assert_eq!(report.resources.iter().map(|row| row.status).collect::<Vec<_>>(), [expected; 4]);
    }
}

pub(super) async fn forcing(stage: Stage) {
    let object = config("one", json!({"a": "1"}));
    stage.applied(&[&object], &plain()).await;
    stage.edit(&object, json!({"data": {"a": "2"}})).await;
    assert_eq!(failure(&stage, &object).await, Code::FieldConflict);
    assert_eq!(stage.applied(&[&object], &stage::forcing()).await, [Configured]);
    assert_eq!(stage.live(&object).await["data"], object["data"]);
}

pub(super) async fn client_side(stage: Stage) {
    let options = stage::client_side();
    let first = config("one", json!({"a": "1", "b": "1", "c": "1"}));
    assert_eq!(stage.applied(&[&first], &options).await, [Created]);
    assert_eq!(stage.applied(&[&first], &options).await, [Unchanged]);
    stage.edit(&first, json!({"data": {"theirs": "1"}})).await;
    assert_eq!(stage.applied(&[&config("one", json!({"a": "2", "b": "1"}))], &options).await, [Configured]);
    assert_eq!(stage.live(&first).await["data"], json!({"a": "2", "b": "1", "theirs": "1"}));
    assert_eq!(stage.applied(&[&config("one", json!({"a": "3"}))], &plain()).await, [Configured]);
    assert_eq!(stage.live(&first).await["data"], json!({"a": "3", "theirs": "1"}));
}

pub(super) async fn merge_directives(stage: Stage) {
    let with_env = |env: Value| pod_template(json!([{"name": "app", "image": "shop:1", "env": env}]));
    let theirs = with_env(json!([{"name": "DEBUG", "value": "1"}, {"name": "KEPT", "value": "1"}]));
    stage.create(&theirs, &by("other")).await.unwrap();
    let ours = with_env(json!([{"name": "DEBUG", "$patch": "delete"}]));
    assert_eq!(stage.applied(&[&ours], &plain()).await, [Configured]);
    assert_eq!(
        stage.live(&ours).await["template"]["spec"]["containers"][0]["env"],
        json!([{"name": "KEPT", "value": "1"}])
    );
    assert_eq!(stage.applied(&[&ours], &plain()).await, [Unchanged]);
}

pub(super) async fn ignoring(stage: Stage) {
    let options = with(|it: &mut ApplyOptions| it.ignore = vec!["data.count".parse().unwrap()]);
    let object = config("one", json!({"count": "1", "a": "1"}));
    stage.applied(&[&object], &options).await;
    assert_eq!(
        stage.applied(&[&config("one", json!({"count": "2", "a": "1"}))], &options).await,
        [Unchanged]
    );
    stage.edit(&object, json!({"data": {"count": "5"}})).await;
    assert_eq!(
        stage.applied(&[&config("one", json!({"count": "1", "a": "2"}))], &options).await,
        [Configured]
    );
    assert_eq!(stage.live(&object).await["data"], json!({"count": "5", "a": "2"}));
}

pub(super) async fn recreating(stage: Stage) {
    let mut object = job();
    stage.applied(&[&object], &plain()).await;
    let before = stage.live(&object).await;
    object["spec"]["template"]["spec"]["containers"][0]["image"] = "shop:2".into();
    assert_eq!(failure(&stage, &object).await, Code::Immutable);
    let options = with(|it: &mut ApplyOptions| it.recreate = Recreate::WhenImmutable);
    assert_eq!(stage.applied(&[&object], &options).await, [Configured]);
    assert_ne!(stage.live(&object).await["metadata"]["uid"], before["metadata"]["uid"]);
}

pub(super) async fn pruning(stage: Stage) {
    let options = with(|it: &mut ApplyOptions| (it.set, it.prune) = (Some("shop".parse().unwrap()), true));
    let (kept, dropped) = (config("kept", json!({})), service());
    let stranger = stage.make(&config("stranger", json!({}))).await;
    assert_eq!(stage.applied(&[&kept, &dropped], &options).await, [Created; 2]);
    assert_eq!(stage.applied(&[&kept], &options).await, [Unchanged, Pruned]);
    assert_eq!((stage.live(&dropped).await, stage.live(&stranger).await), (Value::Null, stranger));
}

pub(super) async fn diffing(stage: Stage) {
    let before = config("one", json!({"a": "1", "b": "1"}));
    stage.applied(&[&before, &deployment()], &plain()).await;
    let objects = loaded(&[&config("one", json!({"a": "2"})), &deployment(), &service()]);
    let report = stage.diff(&objects, &plain()).await.unwrap();
    let statuses: Vec<_> = report.resources.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [DiffStatus::Changed, DiffStatus::Unchanged, DiffStatus::Missing]);
    let paths: Vec<_> = report.resources[0].changes.iter().map(|change| change.path.to_string()).collect();
    assert_eq!(paths, ["data.a", "data.b"]);
    assert_eq!(stage.live(&before).await["data"], before["data"]);
}
