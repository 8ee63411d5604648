use kmanifest::manifest::{LoadOptions, load_all};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use crate::support::load_with;

fn every_parameter(options: &mut LoadOptions) {
    let given = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "name": "given", "generateName": "given-", "namespace": "shop",
        "labels": {"team": "web", "tier": "front"}, "annotations": {"note": "hi"},
    });
    *options = serde_json::from_value(given).unwrap();
}

#[test]
fn parameters_fill_only_what_is_lacking() {
    let text = "kind: List\nitems:\n- {kind: Secret, metadata: {name: own, namespace: own, labels: {team: db}}}\n- {metadata: ~}\n";
    let objects = load_with(text, every_parameter).into_objects().unwrap();
    let own = json!({"name": "own", "namespace": "own", "labels": {"team": "db", "tier": "front"}, "annotations": {"note": "hi"}});
    let given = json!({"name": "given", "namespace": "shop", "labels": {"team": "web", "tier": "front"}, "annotations": {"note": "hi"}});
    assert_eq!(objects[0], json!({"apiVersion": "v1", "kind": "Secret", "metadata": own}));
    assert_eq!(objects[1], json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": given}));
}

#[test]
fn parameters_alone_make_an_object_but_empty_text_makes_none() {
    let mut options = LoadOptions::default();
    every_parameter(&mut options);
    options.name = None;
    let objects = load_all([], &options, &Schemas::default()).into_objects().unwrap();
    assert_eq!((objects.len(), &objects[0]["metadata"]["generateName"]), (1, &json!("given-")));
    assert!(load_with("# nothing\n", every_parameter).entries.is_empty());
}

#[test]
fn cluster_scoped_kinds_get_no_namespace_even_if_their_crd_comes_later() {
    let crd = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {
        "group": "example.org", "scope": "Cluster", "names": {"kind": "Zone", "plural": "zones"},
        "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}],
    }});
    let objects = json!([
        {"apiVersion": "example.org/v1", "kind": "Zone"},
        {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"},
        crd,
        {"apiVersion": "example.org/v1", "kind": "Unheard"},
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "own"}},
    ]);
    let loaded = load_with(objects, |options| {
        (options.namespace, options.override_namespace) = (Some("shop".into()), true)
    });
    let namespaces: Value = loaded.manifests().map(|manifest| manifest.id().namespace).collect();
    assert_eq!(namespaces, json!([null, null, null, "shop", "shop"]));
}
