//! A report that is `ok` means that the work was done.

use kmanifest::Code;
use kmanifest::cluster::Status::{Absent, Configured, Created, Deleted, Failed, Unchanged};
use kmanifest::cluster::{ApplyOptions, DeleteAllOptions, Event, Until};
use serde_json::{Value, json};

use super::stage::*;

pub(super) async fn kinds_that_do_not_resolve(stage: Stage) {
    let object = config("one", json!({}));
    stage.make(&object).await;
    let spelt = |api_version: &str, kind: &str| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "one"}});
    let statuses = async |objects: &[&Value]| {
        let waited = stage.wait_all(&loaded(objects), &waiting(Until::Deleted, 0)).await.unwrap();
        let options = with(|it: &mut DeleteAllOptions| it.wait = true);
        let deleted = stage.delete_all(&loaded(objects), &options).await.unwrap();
        [waited, deleted].map(|report| report.resources[0].status)
    };
    for unresolved in [spelt("v1", "configmap"), spelt("example.org/v1", "ConfigMap")] {
        assert_eq!(statuses(&[&unresolved]).await, [Failed; 2]);
    }
    let mut budget = spelt("policy/v1", "PodDisruptionBudget");
    stage.make(&budget).await;
    budget["apiVersion"] = "policy/v1beta1".into();
    assert_eq!(statuses(&[&budget]).await, [Failed, Deleted]);
    assert_eq!(statuses(&[&budget]).await, [Deleted, Absent]);
    let gone = [&stage.custom("Ghost", "v1", json!({})), &stage.definition("Ghost", &[("v1", json!({}))])];
    assert_eq!(statuses(&gone).await, [Deleted, Absent]);
}

pub(super) async fn an_empty_input(stage: Stage) {
    for allow_empty in [false, true] {
        let done = stage.previewed(&[], &with(|it: &mut ApplyOptions| it.allow_empty = allow_empty)).await;
        let errors: Vec<_> = done.report.diagnostics().filter(|it| it.is_error()).map(|it| it.code).collect();
        assert_eq!(errors, Vec::from_iter((!allow_empty).then_some(Code::NoObjects)));
    }
}

pub(super) async fn unusual_line_breaks(stage: Stage) {
    let text = "a \u{85} b\u{2028} c \u{2029}d\u{7f}\u{9b}\u{feff}\u{ffff}";
    for (name, options) in [("server", ApplyOptions::default()), ("client", client_side())] {
        let object = config(name, json!({"text": text}));
        stage.previewed(&[&object], &options).await.assert_statuses(&[Created]);
        assert_eq!(stage.live(&object).await["data"]["text"], text);
    }
}

pub(super) async fn nulls_in_a_client_side_apply(stage: Stage) {
    let mut object =
        pod_template(json!([{"name": "app", "image": "a", "resources": {"limits": {"cpu": null}}}]));
    object["metadata"]["labels"] = json!({"a": "1", "b": null});
    stage.previewed(&[&object], &client_side()).await.assert_statuses(&[Created]);
    object["template"]["spec"]["initContainers"] =
        json!([{"name": "first", "image": "a", "resources": {"limits": {"cpu": null}}}]);
    stage.previewed(&[&object], &client_side()).await.assert_statuses(&[Configured]);
    let live = stage.live(&object).await;
    assert_eq!(live["metadata"]["labels"], json!({"a": "1"}));
    assert!(!live["template"].to_string().contains("cpu"), "{live}");
}

pub(super) async fn a_client_side_secret_loses_only_its_own_keys(stage: Stage) {
    let mut secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"a": "1"}});
    stage.applied(&[&secret], &client_side()).await;
    stage.edit(&secret, json!({"data": {"theirs": "eA=="}})).await;
    stage.previewed(&[&secret], &client_side()).await.assert_statuses(&[Unchanged]);
    secret.as_object_mut().unwrap().remove("stringData");
    assert_eq!(stage.applied(&[&secret], &client_side()).await, [Configured]);
    assert_eq!(stage.live(&secret).await["data"], json!({"theirs": "eA=="}));
}

pub(super) async fn webhooks_come_last(stage: Stage) {
    let hook = |kind: &str| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "last"}});
    let mut config = config("one", json!({}));
    config["metadata"]["namespace"] = "hooked".into();
    let (crd, custom) =
        (stage.definition("Hooked", &[("v1", json!({}))]), stage.custom("Hooked", "v1", json!({})));
    let objects = [
        &hook("MutatingWebhookConfiguration"),
        &hook("ValidatingWebhookConfiguration"),
        &custom,
        &config,
        &crd,
        &namespace("hooked"),
    ];
    let (sender, started) = std::sync::mpsc::channel();
    let client = stage.observed_by(move |event| {
        if let Event::Started(id) = event {
            sender.send(id.kind.clone().unwrap()).unwrap();
        }
    });
    assert!(client.apply(&loaded(&objects), &ApplyOptions::default()).await.unwrap().ok);
    let is_webhook: Vec<_> = started.try_iter().map(|kind| kind.contains("Webhook")).collect();
    assert_eq!(is_webhook, [false, false, false, false, true, true]);
}

pub(super) async fn a_claim_that_binds_on_first_use(stage: Stage) {
    for (mode, seconds, expected) in [("WaitForFirstConsumer", 60, Created), ("Immediate", 1, Failed)] {
        let timeout = Some(std::time::Duration::from_secs(seconds));
        let options = with(|it: &mut ApplyOptions| (it.wait, it.timeout) = (true, timeout));
        let (name, mut claim) = (mode.to_lowercase(), claim());
        let class = json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name},
            "provisioner": "example.com/none", "volumeBindingMode": mode});
        (claim["metadata"]["name"], claim["spec"]["storageClassName"]) = (json!(name), json!(name));
        let report = stage.apply(&loaded(&[&claim, &class]), &options).await.unwrap();
        assert_eq!(report.resources[0].status, expected, "{report:#?}");
    }
}

pub(super) async fn the_source_of_a_mutation_comes_first(stage: Stage) {
    let mut reader = config("a", json!({}));
    let mutation = "- sourceRef: {apiVersion: v1, kind: ConfigMap, name: b}";
    reader["metadata"]["annotations"] = json!({"config.kubernetes.io/apply-time-mutation": mutation});
    stage.previewed(&[&reader], &ApplyOptions::default()).await.assert_statuses(&[Failed]);
    let source = config("b", json!({}));
    assert_eq!(stage.applied(&[&reader, &source], &ApplyOptions::default()).await, [Created; 2]);
    let revision = async |object| version(&stage.live(object).await).parse::<u64>().unwrap();
    assert!(revision(&source).await < revision(&reader).await);
}
