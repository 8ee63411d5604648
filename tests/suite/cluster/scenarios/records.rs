//! The records of Secrets.

use kmanifest::Code;
use kmanifest::cluster::{Action, ApplyOptions, Status, SyncStatus};
use serde_json::json;

use super::stage::{Stage, config, loaded, with};

pub(super) async fn a_secret_with_no_record_key(stage: Stage) {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"pin": "4821"}});
    let settings = config("settings", json!({"mode": "fast"}));
    let mut options = with(|it: &mut ApplyOptions| it.records = true);
    let refused = stage.previewed(&[&secret, &settings], &options).await;
    refused.assert_statuses(&[Status::Failed, Status::Created]);
    assert_eq!(refused.error().code, Code::UnkeyedSecret);
    assert!(refused.report.resources[0].record.is_none() && refused.report.resources[1].record.is_some());
    assert!(stage.live(&secret).await.is_null());

    options.unkeyed = true;
    let report = stage.apply(&loaded(&[&secret]), &options).await.unwrap();
    let record = report.resources[0].record.as_ref().unwrap();
    assert_eq!(stage.import("v1//Secret//db", &options).await.unwrap().record.uid(), record.uid());

    options.unkeyed = false;
    assert_eq!(stage.import("v1//Secret//db", &options).await.unwrap_err().code(), Code::UnkeyedSecret);
    let manifest = secret.clone().into();
    assert_eq!(stage.refresh(record, &manifest, &options).await.unwrap().status, SyncStatus::InSync);
    let plan = stage.plan(Some(record), Some(&manifest), &options).await.unwrap();
    assert_eq!((plan.action, plan.diagnostics), (Action::Nothing, Vec::new()));
    stage.edit(&secret, json!({"stringData": {"pin": "0000"}})).await;
    assert_eq!(stage.refresh(record, &manifest, &options).await.unwrap().status, SyncStatus::Drifted);
}
