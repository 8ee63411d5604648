//! The words that name a kind.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::{Client, ClientOptions, MemoryCluster};
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::stage::Stage;

/// A word, and the API version and plural that it means to kubectl.
const WORDS: &[(&str, Option<(&str, &str)>)] = &[
    ("cm", Some(("v1", "configmaps"))),
    ("ConfigMap", Some(("v1", "configmaps"))),
    ("pods.v1.", Some(("v1", "pods"))),
    ("events", Some(("v1", "events"))),
    ("ev.events", Some(("events.k8s.io/v1", "events"))),
    ("deploy.app", Some(("apps/v1", "deployments"))),
    ("Deployment.v1.apps", Some(("apps/v1", "deployments"))),
    ("hpa.autoscal", Some(("autoscaling/v2", "horizontalpodautoscalers"))),
    ("hpa.v1.autoscal", Some(("autoscaling/v1", "horizontalpodautoscalers"))),
    ("horizontalpodautoscalers.v1.autoscaling", Some(("autoscaling/v1", "horizontalpodautoscalers"))),
    ("role.rbac", Some(("rbac.authorization.k8s.io/v1", "roles"))),
    ("quota", Some(("a.names.test/v1", "quotas"))),
    ("limits", Some(("a.names.test/v1", "limits"))),
    ("bound", Some(("a.names.test/v1", "limits"))),
    ("Ceiling.a.names.test", Some(("a.names.test/v1", "limits"))),
    ("bound.a.na", Some(("a.names.test/v1", "limits"))),
    ("limits.v1.a.names.test", Some(("a.names.test/v1", "limits"))),
    ("kiln", Some(("b.names.test/v1", "kilns"))),
    ("kiln.a", Some(("a.names.test/v1", "quotas"))),
    ("statefulsets", Some(("apps/v1", "statefulsets"))),
    ("statefulsets.a.names", Some(("a.names.test/v1", "statefulsets"))),
    ("pvc", Some(("v1", "persistentvolumeclaims"))),
    ("deployments.v1.app", None),
    ("deployments.v9.apps", None),
    ("deploy.pps", None),
    ("pods.v1", None),
];

fn definition(group: &str, names: &Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.{group}", names["plural"].as_str().unwrap())},
        "spec": {"group": group, "scope": "Namespaced", "names": names, "versions": [
            {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}},
        ]},
    })
}

#[tokio::test]
async fn the_in_memory_cluster_takes_the_same_words() {
    check_words(Client::new(MemoryCluster::default(), ClientOptions::default())).await;
}

pub(super) async fn check_words(client: Client) {
    let stage = Stage(client);
    let kinds = [
        ("a.names.test", json!({"kind": "Quota", "plural": "quotas", "shortNames": ["kiln"]})),
        ("a.names.test", json!({"kind": "Ceiling", "plural": "limits", "singular": "bound"})),
        ("a.names.test", json!({"kind": "StatefulSet", "plural": "statefulsets"})),
        ("b.names.test", json!({"kind": "Kiln", "plural": "kilns"})),
        ("b.names.test", json!({"kind": "Pvc", "plural": "pipes", "singular": "pipe"})),
    ];
    for (group, names) in &kinds {
        stage.make(&definition(group, names)).await;
    }
    let are_listed = async || {
        let served = stage.discovery().await.unwrap().resources;
        served.iter().filter(|it| it.group().ends_with(".names.test")).count() == kinds.len()
    };
    let listed = async {
        while !are_listed().await {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), listed).await.unwrap();

    let only_ours = [
        ("Pvc", Some(("b.names.test/v1", "pipes"))),
        ("ceiling", Some(("a.names.test/v1", "limits"))),
        ("hpa.v1.autoscaling", Some(("autoscaling/v1", "horizontalpodautoscalers"))),
    ];
    for (word, meant) in WORDS.iter().chain(&only_ours) {
        let found = stage.resource_named(word).await;
        let found = found.as_ref().map(|it| (&*it.api_version, &*it.plural)).map_err(|error| error.code());
        assert_eq!(found, meant.ok_or(Code::UnknownKind), "{word}");
    }
}

/// For a real server on which [`check_words`] has run. kubectl's log shows the URL that it makes of a word.
pub(super) fn assert_kubectl_agrees(kubeconfig: &Path) {
    let (kubectl, cache) = (tools::kubernetes("kubectl").unwrap(), tempfile::tempdir().unwrap());
    for (word, meant) in WORDS {
        let mut command = Command::new(&kubectl);
        command
            .args(["get", word, "absent", "--namespace=default", "--v=6", "--cache-dir"])
            .arg(cache.path());
        let log = String::from_utf8(command.env("KUBECONFIG", kubeconfig).output().unwrap().stderr).unwrap();
        let expected = match meant {
            Some((api_version, plural)) => format!("/{api_version}/namespaces/default/{plural}/absent"),
            None => "doesn't have a resource type".to_owned(),
        };
        assert!(log.contains(&expected), "{word}: {log}");
    }
}
