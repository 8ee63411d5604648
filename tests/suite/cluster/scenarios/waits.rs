//! Waits.

use kmanifest::Code;
use kmanifest::cluster::{Condition, FieldValue, Phase, Query, Until};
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

pub(super) async fn waiting_on_a_selector(stage: Stage) {
    let labelled = |name: &str, app: &str| {
        let mut claim = claim();
        claim["metadata"] = json!({"name": name, "labels": {"app": app}});
        claim
    };
    let (a, b, stranger) = (labelled("a", "web"), labelled("b", "web"), labelled("c", "other"));
    let mut query = Query::new("v1", "PersistentVolumeClaim");
    query.label_selector = Some("app=web".into());
    let wait = async |at_least, until, seconds| {
        stage.wait_matching(&query, at_least, &super::stage::waiting(until, seconds)).await
    };
    let fails = async |at_least, until, seconds, code, words: &str| {
        let error = wait(at_least, until, seconds).await.unwrap_err();
        assert!(error.code() == code && error.to_string().contains(words), "{error}");
    };
    stage.make(&stranger).await;
    fails(1, Until::Ready, 0, Code::Timeout, "found 0").await;
    assert!(wait(1, Until::Deleted, 0).await.unwrap().is_empty());
    stage.make(&a).await;
    fails(1, Until::Ready, 1, Code::Timeout, "/a: ").await;
    let mut phase = Phase::new("Bound");
    phase.stop = Some("Pending".into());
    fails(1, Until::Phase(phase), 60, Code::WaitFailed, "`Pending`").await;

    let bind = async {
        stage.set_status(&a, json!({"phase": "Bound"})).await;
        stage.make(&b).await;
        stage.set_status(&b, json!({"phase": "Bound"})).await
    };
    let (ready, last) = tokio::join!(wait(2, Until::Ready, 120), bind);
    assert!(matches!(&ready.unwrap()[..], [_, second] if version(second) == version(&last)));

    let leave = async {
        for claim in [&a, &b] {
            stage.edit(claim, json!({"metadata": {"labels": null}})).await;
        }
    };
    assert!(tokio::join!(wait(1, Until::Deleted, 120), leave).0.unwrap().is_empty());
}

pub(super) async fn paths_without_braces(stage: Stage) {
    let template = stage.make(&pod_template(json!([{"name": "app", "image": "shop:1"}]))).await;
    let look = async |text: String| {
        let options = super::stage::waiting(Until::Value(text.parse().unwrap()), 0);
        stage.wait(&target(&template), &options).await.map(drop).map_err(|error| error.code())
    };
    for step in ["[0]", "[]", "[*]", r#"[?(@.name=="app")]"#, r#"[?(.name=="app")]"#] {
        for dot in [".", ""] {
            let path = format!("{dot}template.spec.containers{step}.image");
            assert_eq!(look(format!("{path}=shop:1")).await, Ok(()), "{path}");
            assert_eq!(look(format!("{path}=shop:2")).await, Err(Code::Timeout), "{path}");
        }
    }
    assert_eq!(look(".template.spec.containers[?(@.name=app)]".into()).await, Err(Code::InvalidQuery));
}
