//! A diff and a dry run say what the apply then does.

use kmanifest::Code;
use kmanifest::cluster::Status::{Configured, Created, Failed, Unchanged};
use kmanifest::cluster::{ApplyOptions, Until};
use kmanifest::drift::DiffStatus;
use serde_json::{Value, json};

use super::stage::*;

pub(super) async fn taking_over_from_kubectl(stage: Stage) {
    let (mut labelled, options) = (config("wiped", Value::Null), ApplyOptions::default());
    labelled["metadata"]["labels"] = json!({"team": "a"});
    let first =
        [&config("less", json!({"a": "1", "b": "1"})), &config("wiped", json!({"a": "1"})), &deployment()];
    stage.as_kubectl(&first).await;
    stage.edit(first[0], json!({"data": {"theirs": "1"}})).await;
    let done =
        stage.previewed(&[&config("less", json!({"a": "2"})), &labelled, &deployment()], &options).await;
    done.assert_statuses(&[Configured, Configured, Unchanged]);
    assert_eq!(done.changed(), ["data.a", "data.b", "metadata.labels.team", "data.a"]);
    assert_eq!(stage.live(first[0]).await["data"], json!({"a": "2", "theirs": "1"}));
    assert_eq!(managers(&stage.live(first[0]).await), ["kmanifest", "other"]);
}

pub(super) async fn taking_over_from_two_appliers(stage: Stage) {
    stage.applied(&[&config("one", json!({"a": "1", "b": "1", "gone": "1"}))], &client_side()).await;
    stage.as_kubectl(&[&config("one", json!({"a": "1", "b": "2", "gone": "1"}))]).await;
    let wanted = config("one", json!({"a": "3", "b": "2"}));
    stage.previewed(&[&wanted], &ApplyOptions::default()).await.assert_statuses(&[Configured]);
    assert_eq!(stage.live(&wanted).await["data"], wanted["data"]);
}

pub(super) async fn a_field_of_another_type(stage: Stage) {
    for (kind, size, status) in [("integer", json!(1), Created), ("string", json!("big"), Configured)] {
        let crd = stage.definition("Vase", &[("v1", json!({"properties": {"size": {"type": kind}}}))]);
        let vase = stage.custom("Vase", "v1", json!({"size": size}));
        stage.previewed(&[&crd, &vase], &ApplyOptions::default()).await.assert_statuses(&[status; 2]);
        assert_eq!(stage.live(&vase).await["spec"], vase["spec"]);
    }
}

pub(super) async fn a_new_version_with_a_default(stage: Stage) {
    let old = json!({"properties": {"size": {"type": "integer"}}});
    let mut new = old.clone();
    new["properties"]["finish"] = json!({"type": "string", "default": "matte"});
    let (tile, options) =
        (|version| stage.custom("Tile", version, json!({"size": 1})), ApplyOptions::default());
    stage.applied(&[&stage.definition("Tile", &[("v1", old.clone())]), &tile("v1")], &options).await;
    let crd = stage.definition("Tile", &[("v2", new), ("v1", old)]);
    let done = stage.previewed(&[&crd, &tile("v2")], &options).await;
    assert!(done.assert_statuses(&[Configured; 2]).changed().contains(&"spec.finish".to_owned()));
}

pub(super) async fn emptying_the_map_of_another(stage: Stage) {
    let mut object = service();
    stage.applied(&[&object], &ApplyOptions::default()).await;
    stage.edit(&object, json!({"spec": {"selector": {"app": "web"}}})).await;
    object["spec"]["selector"] = json!({});
    let done = stage.previewed(&[&object], &forcing()).await;
    assert_eq!(done.assert_statuses(&[Configured]).changed(), ["spec.selector.app"]);
}

pub(super) async fn changed_limits(stage: Stage) {
    let limits = json!([{"type": "PersistentVolumeClaim", "max": {"storage": "1Mi"}}]);
    let range = json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "small"}, "spec": {"limits": limits}});
    let input = loaded(&[&range, &claim(), &config("free", json!({}))]);
    let report = stage.diff(&input, &ApplyOptions::default()).await.unwrap();
    let is_noted =
        |row: usize| report.resources[row].diagnostics.iter().any(|it| it.code == Code::NotChecked);
    assert_eq!([0, 1, 2].map(is_noted), [false, true, false]);
}

pub(super) async fn taking_over_with_no_managers(stage: Stage) {
    let object = config("one", json!({"a": "1", "b": "1"}));
    stage.as_kubectl(&[&object]).await;
    stage.edit(&object, json!({"data": {"theirs": "1"}, "metadata": {"managedFields": [{}]}})).await;
    let done = stage.previewed(&[&config("one", json!({"a": "2"}))], &ApplyOptions::default()).await;
    assert_eq!(done.assert_statuses(&[Configured]).changed(), ["data.a", "data.b"]);
    assert_eq!(stage.live(&object).await["data"], json!({"a": "2", "theirs": "1"}));
}

pub(super) async fn a_third_manager_after_kubectl(stage: Stage) {
    let object = config("one", json!({"app.conf": "1", "b": "1"}));
    stage.as_kubectl(&[&object]).await;
    let edited = stage.edit(&object, json!({"data": {"app.conf": "2"}})).await;
    let wanted = config("one", json!({"app.conf": "1"}));
    let done = stage.previewed(&[&wanted], &ApplyOptions::default()).await;
    let error = done.assert_statuses(&[Failed]).error();
    assert!(error.code == Code::FieldConflict && error.message.contains("\"other\""), "{error}");
    assert_eq!(error.path, "data[\"app.conf\"]".parse().ok());
    assert_eq!(done.changed(), ["data[\"app.conf\"]", "data.b"]);
    assert_eq!(stage.live(&object).await, edited);
    stage.previewed(&[&wanted], &forcing()).await.assert_statuses(&[Configured]);
}

pub(super) async fn stored_nulls(stage: Stage) {
    let crd = stage.definition("Chart", &[("v1", json!({"x-kubernetes-preserve-unknown-fields": true}))]);
    let chart = |limits| stage.custom("Chart", "v1", json!({"limits": limits}));
    stage.applied(&[&crd, &chart(json!({"cpu": 1}))], &ApplyOptions::default()).await;
    for limits in [
        json!({"cpu": null}),
        json!({"cpu": null, "memory": null}),
        json!({}),
        json!({"cpu": 1}),
        Value::Null,
    ] {
        let object = chart(limits);
        stage.previewed(&[&object], &ApplyOptions::default()).await.assert_statuses(&[Configured]);
        assert_eq!(stage.live(&object).await["spec"], object["spec"]);
    }
}

pub(super) async fn aggregated_roles(stage: Stage) {
    let label = json!({"example.com/joins": stage.namespace()});
    let rules = json!([{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]);
    let role = |name: &str| json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": name}, "rules": []});
    let (mut whole, mut part) = (role("aggregated"), role("aggregated-part"));
    whole["aggregationRule"] = json!({"clusterRoleSelectors": [{"matchLabels": label}]});
    (part["metadata"]["labels"], part["rules"]) = (label, rules.clone());
    stage.applied(&[&whole, &part], &ApplyOptions::default()).await;
    // In memory there is no controller to do this.
    stage.edit(&whole, json!({"rules": rules})).await;
    for options in [ApplyOptions::default(), forcing(), client_side(), ApplyOptions::default()] {
        stage.previewed(&[&whole], &options).await.assert_statuses(&[Unchanged]);
        assert_eq!(stage.live(&whole).await["rules"], rules);
    }
}

pub(super) async fn a_definition_that_changes_too(stage: Stage) {
    let options = ApplyOptions::default();
    let small = json!({"properties": {"size": {"type": "integer"}}});
    let large =
        json!({"properties": {"size": {"type": "integer", "maximum": 5}, "lid": {"type": "boolean"}}});
    let pot = |version, spec| stage.custom("Pot", version, spec);
    let crd = stage.definition("Pot", &[("v1", small)]);
    stage.previewed(&[&crd, &pot("v1", json!({"size": 1}))], &options).await.assert_statuses(&[Created; 2]);

    let crd = stage.definition("Pot", &[("v1", large.clone())]);
    let done = stage.previewed(&[&crd, &pot("v1", json!({"size": 1, "lid": true}))], &options).await;
    assert!(done.assert_statuses(&[Configured; 2]).changed().contains(&"spec.lid".to_owned()));

    let crd = stage.definition("Pot", &[("v1", large.clone()), ("v2", large.clone())]);
    let done = stage.previewed(&[&crd, &pot("v2", json!({"size": 2, "lid": true}))], &options).await;
    assert_eq!(done.assert_statuses(&[Configured; 2]).changed(), ["spec.versions", "spec.size"]);

    let strict =
        json!({"properties": {"size": {"type": "integer", "maximum": 2}, "lid": {"type": "boolean"}}});
    let crd = stage.definition("Pot", &[("v1", large), ("v2", strict)]);
    stage
        .previewed(&[&crd, &pot("v2", json!({"size": 3}))], &options)
        .await
        .assert_statuses(&[Configured, Failed]);
}

pub(super) async fn what_the_server_would_refuse(stage: Stage) {
    let elsewhere = |mut object: Value, namespace: &str| {
        object["metadata"]["namespace"] = namespace.into();
        object
    };
    let home = namespace("refused-home");
    let twice = pod_template(json!([{"name": "app", "image": "a", "env": [{"name": "A"}, {"name": "A"}]}]));
    let objects = [
        &config("bad", json!({"a b": ""})),
        &elsewhere(config("lost", json!({})), "nowhere"),
        &twice,
        &home,
        &elsewhere(config("good", json!({})), "refused-home"),
        &elsewhere(twice.clone(), "refused-home"),
    ];
    let done = stage.previewed(&objects, &ApplyOptions::default()).await;
    done.assert_statuses(&[Failed, Failed, Failed, Created, Created, Failed]);
}

pub(super) async fn additions(stage: Stage) {
    let object = config("one", json!({"a": "1", "b": "1"}));
    stage.applied(&[&object], &ApplyOptions::default()).await;
    stage.edit(&object, json!({"data": {"theirs": "1"}})).await;
    assert!(stage.diff(&loaded(&[&object]), &ApplyOptions::default()).await.unwrap().is_unchanged());
    let options = with(|it: &mut ApplyOptions| it.additions = true);
    for (data, expected) in
        [(object["data"].clone(), &["data.theirs"][..]), (json!({"a": "1"}), &["data.b", "data.theirs"])]
    {
        let row = stage.diff(&loaded(&[&config("one", data)]), &options).await.unwrap().resources.remove(0);
        assert_eq!(row.status, DiffStatus::Changed);
        assert_eq!(crate::cluster::preview::paths(&row.changes), expected);
        assert!(row.changes.iter().all(|it| it.stays == (it.path.to_string() == "data.theirs")));
    }
    stage.as_kubectl(&[&deployment()]).await;
    let options = with(|it: &mut ApplyOptions| (it.additions, it.client_side) = (true, true));
    assert!(stage.diff(&loaded(&[&deployment()]), &options).await.unwrap().is_unchanged());
}

pub(super) async fn an_object_that_is_going(stage: Stage) {
    let mut object = config("held", json!({}));
    object["metadata"]["finalizers"] = json!(["example.com/hold"]);
    stage.applied(&[&object], &ApplyOptions::default()).await;
    stage.delete(&target(&object), &Default::default()).await.unwrap();
    for options in [ApplyOptions::default(), client_side()] {
        let done = stage.previewed(&[&object], &options).await;
        assert_eq!(done.assert_statuses(&[Failed]).error().code, Code::BeingDeleted);
    }
    stage.edit(&object, json!({"metadata": {"finalizers": null}})).await;
    stage.until(&object, Until::Deleted).await;
    stage.previewed(&[&object], &ApplyOptions::default()).await.assert_statuses(&[Created]);
}

fn managers(object: &Value) -> Vec<&str> {
    object["metadata"]["managedFields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["manager"].as_str().unwrap())
        .collect()
}
