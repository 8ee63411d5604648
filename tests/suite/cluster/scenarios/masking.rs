//! A preview shows no credential, and a mask never reaches the cluster.

use kmanifest::Code;
use kmanifest::cluster::Status::Failed;
use kmanifest::cluster::{ApplyOptions, WriteOptions};
use kmanifest::redact::Redactor;
use serde_json::{Value, json};

use super::stage::*;

fn secret(word: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"word": word}})
}

pub(super) async fn a_rotated_secret_in_a_preview(stage: Stage) {
    let options = ApplyOptions::default();
    stage.applied(&[&config("app", json!({"old": "say Zq7-old"})), &secret("Zq7-old")], &options).await;
    let new = config("app", json!({"new": "say Zq7-new", "url": "redis://:Zq7-url@db"}));
    let input = loaded(&[&new, &secret("Zq7-new"), &config("added", json!({"a": "Zq7-new"}))]);
    let diff = stage.diff(&input, &options).await.unwrap();
    let dry_run = stage.apply(&input, &with(|it: &mut ApplyOptions| it.dry_run = true)).await.unwrap();
    for shown in [diff.unified(), json!(diff).to_string(), json!(dry_run).to_string()] {
        assert!(
            shown.contains("say *******") && shown.contains(":*******@db") && !shown.contains("Zq7"),
            "{shown}"
        );
    }
}

pub(super) async fn a_mask_is_never_sent(stage: Stage) {
    let objects = [secret("real"), config("app", json!({"url": "redis://:real@db"}))];
    stage.applied(&objects.each_ref(), &ApplyOptions::default()).await;
    let before = [stage.live(&objects[0]).await, stage.live(&objects[1]).await];
    let masked = objects.each_ref().map(|object| Redactor::default().redact(object));
    for options in [ApplyOptions::default(), client_side(), with(|it: &mut ApplyOptions| it.validate = false)]
    {
        let done = stage.previewed(&masked.each_ref(), &options).await;
        assert_eq!(done.assert_statuses(&[Failed; 2]).error().code, Code::MaskedValue);
    }
    assert_eq!(
        stage.create(&masked[0], &WriteOptions::default()).await.unwrap_err().code(),
        Code::MaskedValue
    );
    assert_eq!([stage.live(&objects[0]).await, stage.live(&objects[1]).await], before);
}

pub(super) async fn a_redacted_copy_is_refused_whole(stage: Stage) {
    let hashed = Redactor::default().hashing(b"a key").unwrap().redact(&secret("real"));
    let plain = config("app", json!({"mode": "fast"}));
    let options = with(|it: &mut ApplyOptions| (it.set, it.prune) = (Some("shop".parse().unwrap()), true));
    let done = stage.previewed(&[&hashed, &plain], &options).await;
    let error = done.assert_statuses(&[Failed; 2]).error();
    assert_eq!(error.message, "this has a hash in place of its real value");
    assert_eq!(error.help.as_deref(), Some("use the manifest from before it was redacted"));
    assert!(done.report.resources[1].diagnostics[0].message.ends_with("/db has a redacted value"));
    let parent = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shop"}});
    assert!(stage.live(&plain).await.is_null() && stage.live(&parent).await.is_null());
}
