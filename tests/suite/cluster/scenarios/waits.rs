//! Waits.

use kmanifest::Code;
use kmanifest::cluster::{Condition, FieldValue, Phase, Until};
use serde_json::json;

use super::stage::*;

pub(super) async fn waiting(stage: Stage) {
    let claim = claim();
    let (seen, made) = tokio::join!(stage.until(&claim, Until::Exists), stage.make(&claim));
    assert_eq!(seen["metadata"]["uid"], made["metadata"]["uid"]);

    let failure = async |until, seconds| {
        stage.wait(&target(&claim), &super::stage::waiting(until, seconds)).await.unwrap_err()
    };
    let late = failure(Until::Ready, 5).await;
    assert_eq!(late.code(), Code::Timeout);
    assert!(late.to_string().contains("not bound"), "{late}");
    let mut phase = Phase::new("Bound");
    phase.stop = Some("Pending".into());
    assert_eq!(failure(Until::Phase(phase), 60).await.code(), Code::WaitFailed);

    let status = json!({"phase": "Bound", "conditions": [{"type": "Resizing", "status": "True"}]});
    let (ready, condition, value, written) = tokio::join!(
        stage.until(&claim, Until::Ready),
        stage.until(&claim, Until::Condition(Condition::new("Resizing"))),
        stage.until(&claim, Until::Value(FieldValue::new("{.status.phase}", Some("Bound".into())))),
        stage.set_status(&claim, status),
    );
    assert_eq!([&ready, &condition, &value].map(version), [version(&written); 3]);
}
