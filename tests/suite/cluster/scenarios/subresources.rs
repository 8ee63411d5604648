//! An apply to a subresource.

use kmanifest::Code;
use kmanifest::cluster::{ApplyOptions, Status};
use serde_json::json;

use super::stage::*;

pub(super) async fn applying_a_status(stage: Stage) {
    let mut definition =
        stage.definition("Widget", &[("v1", json!({"properties": {"size": {"type": "integer"}}}))]);
    definition["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    let widget = stage.custom("Widget", "v1", json!({"size": 1}));
    let with_status = |status| {
        let mut manifest = stage.custom("Widget", "v1", json!({"size": 2}));
        manifest["status"] = status;
        manifest
    };
    let to_status = with(|it: &mut ApplyOptions| it.subresource = Some("status".into()));
    let first = with_status(json!({"phase": "New", "note": "a"}));
    let second = with_status(json!({"phase": "Done"}));
    stage.applied(&[&definition, &widget], &ApplyOptions::default()).await;
    let mut absent = first.clone();
    absent["metadata"]["name"] = "absent".into();
    assert_eq!(stage.previewed(&[&absent], &to_status).await.error().code, Code::NotFound);
    assert!(stage.live(&absent).await.is_null());

    stage.previewed(&[&first], &to_status).await.assert_statuses(&[Status::Configured]);
    assert_eq!(stage.previewed(&[&second], &to_status).await.changed(), ["status.phase", "status.note"]);
    assert_eq!(stage.applied(&[&second], &to_status).await, [Status::Unchanged]);
    assert_eq!(stage.applied(&[&widget], &ApplyOptions::default()).await, [Status::Unchanged]);
    let live = stage.live(&widget).await;
    assert_eq!([&live["spec"], &live["status"]], [&widget["spec"], &second["status"]]);

    stage.set_status(&widget, json!({"phase": "Theirs"})).await;
    assert_eq!(stage.previewed(&[&second], &to_status).await.error().code, Code::FieldConflict);
    let mut other = to_status.clone();
    other.force_conflicts = true;
    assert_eq!(stage.applied(&[&second], &other).await, [Status::Configured]);

    assert_eq!(stage.previewed(&[&config("a", json!({}))], &to_status).await.error().code, Code::Unsupported);
    (other.set, other.prune) = (Some("shop".parse().unwrap()), true);
    assert_eq!(stage.apply(&loaded(&[&second]), &other).await.unwrap_err().code(), Code::InvalidArgument);
}
