//! Waits.

use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::{
    ApplyOptions, Client, ClientOptions, Condition, FieldValue, MemoryCluster, MemoryOptions, Phase, Query,
    Status, Until,
};
use serde_json::{Value, json};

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

/// A CRD whose status subresource declares this list, and whose printer columns show these conditions.
fn reporting(stage: &Stage, kind: &str, list: &str, printed: &[&str]) -> Value {
    let mut crd = stage.definition(kind, &[("v1", json!({}))]);
    let column = |name: &&str| json!({"name": name, "type": "string", "jsonPath": format!(".status.conditions[?(@.type == '{name}')].status")});
    let items = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let version = &mut crd["spec"]["versions"][0];
    version["subresources"] = json!({"status": {}});
    version["additionalPrinterColumns"] = printed.iter().map(column).collect();
    version["schema"]["openAPIV3Schema"]["properties"]["status"] =
        json!({"type": "object", "properties": {list: {"type": "array", "items": items}}});
    crd
}

fn applying_and_waiting() -> ApplyOptions {
    with(|it: &mut ApplyOptions| (it.wait, it.timeout) = (true, Some(Duration::from_secs(1))))
}

pub(super) async fn the_status_that_a_crd_announces(stage: Stage) {
    let definitions = [
        reporting(&stage, "Server", "conditions", &["Synced", "Available"]),
        reporting(&stage, "Backup", "conditions", &[]),
        reporting(&stage, "Monitor", "bindings", &[]),
    ];
    stage.applied(&definitions.each_ref(), &with(|it: &mut ApplyOptions| it.wait = true)).await;
    for crd in &definitions {
        stage.until(crd, Until::Ready).await;
    }
    let [server, backup, monitor] =
        ["Server", "Backup", "Monitor"].map(|it| stage.custom(it, "v1", json!({})));
    let mut excused = backup.clone();
    excused["metadata"] = json!({"name": "excused", "annotations": {"kmanifest/expect-status": "false"}});
    let input = loaded(&[&server, &backup, &monitor, &excused]);
    let report = stage.apply(&input, &applying_and_waiting()).await.unwrap();
    let statuses: Vec<_> = report.resources.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Created, Status::Created], "{report:#?}");
    assert!(report.diagnostics().all(|it| it.code == Code::Timeout), "{report:#?}");

    let once = super::stage::waiting(Until::Ready, 0);
    let is_ready = async |object: &Value| stage.wait(&target(object), &once).await.is_ok();
    let servers = Query::new(server["apiVersion"].as_str().unwrap(), "Server");
    let met = |name: &str| json!({"conditions": [{"type": name, "status": "True"}]});
    stage.set_status(&server, met("Synced")).await;
    stage.set_status(&backup, met("Synced")).await;
    assert!(!is_ready(&server).await && is_ready(&backup).await && is_ready(&monitor).await);
    assert_eq!(stage.wait_matching(&servers, 1, &once).await.unwrap_err().code(), Code::Timeout);
    stage.set_status(&server, met("Available")).await;
    assert!(is_ready(&server).await && stage.wait_matching(&servers, 1, &once).await.is_ok());
}

async fn in_memory(ready_at_once: bool) -> Stage {
    let cluster = MemoryCluster::new(with(|it: &mut MemoryOptions| it.ready_at_once = ready_at_once));
    Stage::new(Client::new(cluster, ClientOptions::default()), "shop").await
}

#[tokio::test]
async fn ready_at_once_covers_load_balancers_and_custom_resources() {
    let stage = in_memory(true).await;
    let (crd, server) =
        (reporting(&stage, "Server", "conditions", &["Ready"]), stage.custom("Server", "v1", json!({})));
    let mut balancer = service();
    balancer["spec"]["type"] = "LoadBalancer".into();
    for status in [Status::Created, Status::Unchanged] {
        assert_eq!(stage.applied(&[&crd, &server, &balancer], &applying_and_waiting()).await, [status; 3]);
    }
    assert_eq!(stage.live(&balancer).await["status"]["loadBalancer"]["ingress"][0]["ip"], "192.0.2.1");
    assert_eq!(stage.live(&server).await["status"], Value::Null);
}

#[tokio::test]
async fn well_known_plain_data_needs_no_status() {
    for (group, kind, source, is_ready) in [
        ("networking.istio.io", "Sidecar", "", true),
        ("aws.upbound.io", "ProviderConfig", "", true),
        ("source.toolkit.fluxcd.io", "HelmRepository", "oci", true),
        ("source.toolkit.fluxcd.io", "HelmRepository", "default", false),
    ] {
        let stage = in_memory(false).await;
        let mut crd = reporting(&stage, kind, "conditions", &["Ready"]);
        crd["spec"]["group"] = group.into();
        crd["metadata"]["name"] = format!("{}s.{group}", kind.to_lowercase()).into();
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"] =
            json!({"type": {"type": "string"}});
        let mut object = stage.custom(kind, "v1", json!({"type": source}));
        object["apiVersion"] = format!("{group}/v1").into();
        let report = stage.apply(&loaded(&[&crd, &object]), &applying_and_waiting()).await.unwrap();
        let codes: Vec<_> = report.diagnostics().map(|it| it.code).collect();
        assert_eq!(codes, Vec::from_iter((!is_ready).then_some(Code::Timeout)), "{report:#?}");
    }
}
