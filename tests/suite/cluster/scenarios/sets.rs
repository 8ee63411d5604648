//! Pruning and recreating delete nothing that the user did not ask to delete.

use kmanifest::Code;
use kmanifest::cluster::Status::{Configured, Created, Failed, Kept, Pruned, Unchanged};
use kmanifest::cluster::{ApplyOptions, ClientOptions, DeleteAllOptions, Recreate, Until};
use kmanifest::manifest::{Input, LoadOptions, load_all};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::stage::*;

fn pruning() -> ApplyOptions {
    with(|it: &mut ApplyOptions| (it.set, it.prune) = (Some("shop".parse().unwrap()), true))
}

fn stays() -> Value {
    config("stays", json!({}))
}

fn with_metadata(mut object: Value, field: &str, value: Value) -> Value {
    object["metadata"][field] = value;
    object
}

fn inside(namespace: &str, object: Value) -> Value {
    with_metadata(object, "namespace", namespace.into())
}

fn reference(owner: &Value, is_controller: bool) -> Value {
    let metadata = &owner["metadata"];
    json!([{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": metadata["name"], "uid": metadata["uid"], "controller": is_controller}])
}

pub(super) async fn a_namespace_with_a_stranger(stage: Stage) {
    let there = |object| inside("shared", object);
    let member = there(config("member", json!({})));
    stage.applied(&[&namespace("shared"), &member, &there(service()), &stays()], &pruning()).await;
    let owners = reference(&stage.live(&member).await, true);
    let child =
        stage.make(&with_metadata(there(config("child", json!({}))), "ownerReferences", owners)).await;
    stage
        .make(&with_metadata(
            there(config("grandchild", json!({}))),
            "ownerReferences",
            reference(&child, true),
        ))
        .await;
    stage.make(&there(config("kube-root-ca.crt", json!({})))).await;
    stage
        .make(&there(json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}})))
        .await;
    let stranger = stage.make(&there(config("theirs", json!({})))).await;

    let done = stage.previewed(&[&stays()], &pruning()).await;
    done.assert_statuses(&[Unchanged, Pruned, Pruned, Kept]);
    assert!(done.report.resources[3].diagnostics[0].message.ends_with("it holds ConfigMap shared/theirs"));
    assert_eq!(stage.live(&stranger).await, stranger);

    stage.delete(&target(&stranger), &Default::default()).await.unwrap();
    stage.until(&there(config("grandchild", json!({}))), Until::Deleted).await;
    stage.previewed(&[&stays()], &pruning()).await.assert_statuses(&[Unchanged, Pruned]);
}

pub(super) async fn a_namespace_with_only_members(stage: Stage) {
    let there = |object| inside("all-ours", object);
    let mut with_endpoints = there(service());
    with_endpoints["spec"]["selector"] = json!({"app": "web"});
    stage
        .applied(&[&namespace("all-ours"), &there(deployment()), &with_endpoints, &stays()], &pruning())
        .await;
    let mut report = stage.apply(&loaded(&[&stays()]), &pruning()).await.unwrap();
    // Where another scenario deletes a CRD just then, the Namespace rightly stays until the next apply.
    let is_in_doubt = |row: &mut kmanifest::cluster::Row| {
        row.diagnostics.iter().any(|it| it.message.contains("does not serve"))
    };
    while report.resources.pop_if(is_in_doubt).is_some() {
        report.resources.extend(stage.apply(&loaded(&[&stays()]), &pruning()).await.unwrap().resources.pop());
    }
    assert_eq!(
        report.resources.iter().map(|it| it.status).collect::<Vec<_>>(),
        [Unchanged, Pruned, Pruned, Pruned],
        "{report:#?}"
    );
}

pub(super) async fn a_definition_with_a_stranger(stage: Stage) {
    let crd = stage.definition("Store", &[("v1", json!({}))]);
    let ours = stage.custom("Store", "v1", json!({}));
    stage.applied(&[&crd, &ours, &stays()], &pruning()).await;
    let stranger = stage.make(&inside("default", ours.clone())).await;
    let done = stage.previewed(&[&stays()], &pruning()).await;
    done.assert_statuses(&[Unchanged, Pruned, Kept]);
    assert!(done.report.resources[2].diagnostics[0].message.ends_with("it holds Store default/one"));
    stage.delete(&target(&stranger), &Default::default()).await.unwrap();
    stage.previewed(&[&stays()], &pruning()).await.assert_statuses(&[Unchanged, Pruned]);
}

pub(super) async fn recreating_what_holds_a_stranger(stage: Stage) {
    let always = with(|it: &mut ApplyOptions| it.recreate = Recreate::Always);
    let (home, crd) = (namespace("recreated"), stage.definition("Crate", &[("v1", json!({}))]));
    let object = inside("recreated", stage.custom("Crate", "v1", json!({})));
    stage.applied(&[&home, &crd, &object], &ApplyOptions::default()).await;
    let before = stage.live(&object).await;
    let done = stage.previewed(&[&home, &crd], &always).await;
    assert!(done.assert_statuses(&[Kept; 2]).error().message.ends_with("it holds Crate recreated/one"));
    assert_eq!(stage.live(&object).await, before);
    let (_, report) =
        crate::cluster::preview::preview_and_apply(&stage, &loaded(&[&crd, &object]), &always).await;
    assert_eq!(report.resources.iter().map(|row| row.status).collect::<Vec<_>>(), [Configured, Created]);
}

pub(super) async fn marks_and_other_owners(stage: Stage) {
    let marks = [
        ("annotations", json!({"argocd.argoproj.io/sync-options": "Validate=false, Prune=false"})),
        ("annotations", json!({"helm.sh/resource-policy": "keep"})),
        ("annotations", json!({"kustomize.toolkit.fluxcd.io/prune": "disabled"})),
        ("labels", json!({"kustomize.toolkit.fluxcd.io/prune": "disabled"})),
    ];
    let mut objects: Vec<_> = (0..)
        .zip(marks)
        .map(|(it, (map, mark))| with_metadata(config(&format!("a{it}"), json!({})), map, mark))
        .collect();
    let unmarked =
        json!({"argocd.argoproj.io/sync-options": "PruneLast=true", "meta.helm.sh/release-name": "ours"});
    objects.extend(["adopted", "charted"].map(|name| config(name, json!({}))));
    objects.extend([with_metadata(config("goes", json!({})), "annotations", unmarked), stays()]);
    stage.applied(&objects.iter().collect::<Vec<_>>(), &pruning()).await;
    let owner = stage.make(&config("owner", json!({}))).await;
    stage.edit(&objects[4], json!({"metadata": {"ownerReferences": reference(&owner, true)}})).await;
    stage
        .edit(&objects[5], json!({"metadata": {"annotations": {"meta.helm.sh/release-name": "theirs"}}}))
        .await;
    let report = stage.apply(&loaded(&[&stays()]), &pruning()).await.unwrap();
    let statuses: Vec<_> = report.resources.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [Unchanged, Kept, Kept, Kept, Kept, Kept, Kept, Pruned], "{report:#?}");
    for object in &objects[..6] {
        assert!(!stage.live(object).await.is_null(), "{object}");
    }
}

pub(super) async fn owners_of_what_stays(stage: Stage) {
    let owners = ["of-marked", "of-member", "of-leftover"].map(|name| config(name, json!({})));
    stage.applied(&owners.each_ref(), &pruning()).await;
    let mut owned = Vec::new();
    for (name, owner) in ["marked", "member", "leftover"].into_iter().zip(&owners) {
        let references = reference(&stage.live(owner).await, true);
        owned.push(with_metadata(config(name, json!({})), "ownerReferences", references));
    }
    owned[0]["metadata"]["annotations"] = json!({"helm.sh/resource-policy": "keep"});
    stage.applied(&owners.iter().chain(&owned).collect::<Vec<_>>(), &pruning()).await;
    let done = stage.previewed(&[&owned[1]], &pruning()).await;
    let rows: Vec<_> =
        done.report.resources.iter().map(|it| (it.id.name.as_deref().unwrap(), it.status)).collect();
    let leftovers = [
        ("leftover", Pruned),
        ("marked", Kept),
        ("of-leftover", Pruned),
        ("of-marked", Kept),
        ("of-member", Kept),
    ];
    assert_eq!(rows[1..], leftovers);
}

pub(super) async fn a_member_with_a_controller(stage: Stage) {
    let crd = stage.definition("Mug", &[("v1", json!({}))]);
    stage.applied(&[&crd, &stays()], &pruning()).await;
    stage.until(&crd, Until::Ready).await;
    let owned = |object, owner| with_metadata(object, "ownerReferences", reference(owner, true));
    let owner = stage.live(&stays()).await;
    stage.make(&owned(stage.custom("Mug", "v1", json!({})), &owner)).await;
    stage.applied(&[&crd, &stays(), &owned(config("child", json!({})), &owner)], &pruning()).await;
    stage.previewed(&[&stays()], &pruning()).await.assert_statuses(&[Unchanged, Kept, Kept]);
}

pub(super) async fn recreating_around_a_faulty_manifest(stage: Stage) {
    let always = with(|it: &mut ApplyOptions| it.recreate = Recreate::Always);
    let (home, crd) = (namespace("around-a-fault"), stage.definition("Jar", &[("v1", json!({}))]));
    let objects = [inside("around-a-fault", stays()), stage.custom("Jar", "v1", json!({}))];
    for (container, mut object) in [home, crd].into_iter().zip(objects) {
        stage.applied(&[&container, &object], &ApplyOptions::default()).await;
        let before = stage.live(&object).await;
        object["misspelt"] = 1.into();
        stage.previewed(&[&container, &object], &always).await.assert_statuses(&[Kept, Failed]);
        assert_eq!(stage.live(&object).await, before);
    }
}

pub(super) async fn an_input_with_a_gap(stage: Stage) {
    let db = config("db", json!({}));
    stage.applied(&[&db, &stays()], &pruning()).await;
    let together =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: db}\n".repeat(2).replacen("db", "first", 1);
    for text in ["", "# to do\n", "---\n---\n", "404: Not Found", &together] {
        let inputs = [Input::from(stays().to_string().as_str()), Input::from(text).named("db.yaml")];
        let loaded = load_all(inputs, &LoadOptions::default(), &Schemas::default());
        let options = with(|it: &mut ApplyOptions| (*it, it.allow_empty) = (pruning(), true));
        let (_, report) = crate::cluster::preview::preview_and_apply(&stage, &loaded, &options).await;
        assert!(
            report.diagnostics().any(|it| it.is_error() && it.file.as_deref() == Some("db.yaml")),
            "{report:#?}"
        );
        assert!(!stage.live(&db).await.is_null(), "{text}");
    }
}

pub(super) async fn an_apply_without_the_set(stage: Stage) {
    let object = config("member", json!({}));
    stage.applied(&[&object, &stays()], &pruning()).await;
    let always = with(|it: &mut ApplyOptions| it.recreate = Recreate::Always);
    for (options, status) in
        [(ApplyOptions::default(), Unchanged), (client_side(), Unchanged), (always, Configured)]
    {
        assert_eq!(stage.applied(&[&object], &options).await, [status]);
    }
    assert_eq!(stage.applied(&[&stays()], &pruning()).await, [Unchanged, Pruned]);
}

pub(super) async fn overlapping_applies(stage: Stage) {
    let crd = stage.definition("Task", &[("v1", json!({}))]);
    let mut slow = stage.custom("Task", "v1", json!({}));
    slow["status"] = json!({"conditions": [{"type": "Ready", "status": "False"}]});
    stage.applied(&[&crd], &ApplyOptions::default()).await;
    stage.until(&crd, Until::Ready).await;
    let (added, waiting) =
        (config("added", json!({})), with(|it: &mut ApplyOptions| (*it, it.wait) = (pruning(), true)));
    let older = [&slow, &stays()];
    let newer = async {
        stage.until(&slow, Until::Exists).await;
        assert_eq!(
            stage.applied(&[&slow, &stays(), &added], &pruning()).await,
            [Unchanged, Unchanged, Created]
        );
        stage.edit(&slow, json!({"status": null})).await;
    };
    let (statuses, ()) = tokio::join!(stage.applied(&older, &waiting), newer);
    assert_eq!(statuses, [Created; 2]);
    assert!(!stage.live(&added).await.is_null());
    assert_eq!(stage.applied(&[&stays(), &added], &pruning()).await, [Unchanged, Unchanged, Pruned]);
}

pub(super) async fn an_enforced_namespace(stage: Stage) {
    let mut settings: ClientOptions = stage.options().clone();
    settings.enforce_namespace = true;
    let (client, stray) = (stage.with_options(settings), inside("default", config("stray", json!({}))));
    let input = loaded(&[&stays(), &stray]);
    let refusals = [
        client.apply(&input, &pruning()).await.err(),
        client.diff(&input, &pruning()).await.err(),
        client.delete_all(&input, &DeleteAllOptions::default()).await.err(),
        client.wait_all(&input, &waiting(Until::Deleted, 0)).await.err(),
    ];
    assert_eq!(refusals.map(|error| error.unwrap().code()), [Code::NamespaceMismatch; 4]);
    assert_eq!(stage.live(&stays()).await, Value::Null);
    let fitting = [&inside(stage.namespace(), stays()), &inside("ignored", namespace("enforced-beside"))];
    assert!(client.apply(&loaded(&fitting), &pruning()).await.unwrap().ok);
}
