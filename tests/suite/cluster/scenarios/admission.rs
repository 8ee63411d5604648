//! Objects that are changed or refused because of others.

use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::Status::{Created, Failed};
use kmanifest::cluster::{ApplyOptions, Client, ClientOptions, MemoryCluster};
use serde_json::{Value, json};

use super::stage::*;

pub(super) async fn a_new_namespace_admits_by_its_labels(stage: Stage) {
    let mut guarded = namespace("admission-guarded");
    guarded["metadata"]["labels"] = json!({"pod-security.kubernetes.io/enforce": "baseline"});
    let pod = |name: &str, on_host: bool| {
        let spec = json!({"hostPID": on_host, "containers": [{"name": "app", "image": "app:1"}]});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "admission-guarded"}, "spec": spec})
    };
    let (plain, on_host) = (pod("plain", false), pod("on-host", true));
    let done = stage.previewed(&[&guarded, &plain, &on_host], &ApplyOptions::default()).await;
    assert_eq!(done.assert_statuses(&[Created, Created, Failed]).error().code, Code::AccessDenied);
    assert_eq!(stage.live(&plain).await["spec"]["tolerations"][0]["tolerationSeconds"], 300);
}

pub(super) async fn a_policy_denies(stage: Stage) {
    let object = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "no-taboo"}, "spec": spec});
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["configmaps"], "resourceNames": ["taboo"]});
    let validation = json!({"expression": "!has(object.data)", "message": "keep it empty"});
    let policy = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]});
    stage.make(&object("ValidatingAdmissionPolicy", policy)).await;
    let binding = json!({"policyName": "no-taboo", "validationActions": ["Deny"]});
    stage.make(&object("ValidatingAdmissionPolicyBinding", binding)).await;
    let dry_run = with(|it: &mut ApplyOptions| it.dry_run = true);
    // A real server takes up a policy within seconds.
    for _ in 0..100 {
        let report = stage.0.apply(&loaded(&[&config("taboo", json!({"a": "1"}))]), &dry_run).await.unwrap();
        if let Some(error) = report.resources[0].diagnostics.first() {
            assert!(error.code == Code::Rejected && error.message.contains("keep it empty"), "{error:?}");
            return assert_eq!(stage.applied(&[&config("taboo", Value::Null)], &dry_run).await, [Created]);
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    panic!("the policy denies nothing");
}

/// In memory only: the real server of the tests runs no controller that would take the finalizer off.
#[tokio::test]
async fn a_claim_is_protected_until_it_is_deleted() {
    let stage = Stage(Client::new(MemoryCluster::default(), ClientOptions::default()));
    assert_eq!(stage.make(&claim()).await["metadata"]["finalizers"], json!(["kubernetes.io/pvc-protection"]));
    stage.delete(&target(&claim()), &Default::default()).await.unwrap();
    assert_eq!(stage.live(&claim()).await, Value::Null);
}
