//! Temporary edits.

use fastrand::Rng;
use kmanifest::cluster::Request;
use serde_json::{Value, json};

use super::{Fate, Stage, config_map, send};

fn edit(kind: &str, name: &str, patch: Value) -> Value {
    json!({"undos": [], "edit": {"target": {"kind": kind, "name": name}, "patch": patch}})
}

pub(super) fn restore(stage: &mut Stage, edited: &Value) {
    let restored = stage.run("undo", json!({"undos": edited["undos"]})).unwrap();
    assert_eq!((&restored["undos"], &restored["failure"]), (&json!([]), &Value::Null));
}

fn tree(rng: &mut Rng, depth: usize, is_patch: bool) -> Value {
    let member = |rng: &mut Rng| match rng.u8(..6) {
        0 if is_patch => Value::Null,
        0 | 1 => json!([rng.u8(..3)]),
        2..5 if depth > 0 => tree(rng, depth - 1, is_patch),
        _ => rng.u8(..3).into(),
    };
    Value::Object((0..rng.usize(..4)).map(|_| (rng.char('a'..='d').to_string(), member(rng))).collect())
}

#[test]
fn any_edit_is_undone_even_if_its_answer_is_lost() {
    let (mut stage, mut rng) = (Stage::new(), Rng::with_seed(6));
    stage.cluster.register_kind("example.com/v1", "Widget", "widgets", true).unwrap();
    for round in 0..300 {
        let (name, spec) = (format!("w{round}"), tree(&mut rng, 3, false));
        stage.create(json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": spec}));
        let is_update = rng.bool();
        let (patch, mut is_lost) = (json!({"spec": tree(&mut rng, 3, is_update)}), rng.bool());
        let was_lost = is_lost;
        let action = if is_update { "update" } else { "replace" };
        let mut request = edit("Widget", &name, patch.clone());
        request["action"] = action.into();
        request["patchType"] = (is_update && round % 2 == 0).then_some("merge").into();
        let fate = |need: &super::Need, _: &_| match need.method != "GET" && std::mem::take(&mut is_lost) {
            true => Fate::Lost,
            false => Fate::Answered,
        };
        let edited = stage.run_with("edit", request, fate).unwrap();
        assert_eq!(edited["failure"].is_object(), was_lost);
        restore(&mut stage, &edited);
        assert_eq!(stage.get("Widget", &name)["spec"], spec, "{action} {patch}, lost: {was_lost}");
    }
}

#[test]
fn what_a_rival_writes_during_an_edit_stays() {
    let mut stage = Stage::new();
    stage.create(config_map("shop", json!({"mode": "fast"})));
    let mut rivals = 0;
    let mut rival = |need: &super::Need, cluster: &_| {
        if need.method == "PATCH" && rivals % 2 == 0 {
            let patch = json!({"metadata": {"labels": {format!("rival{rivals}"): "yes"}}}).to_string();
            let request = Request::new("PATCH", "/api/v1/namespaces/default/configmaps/shop");
            assert_eq!(send(cluster, request.with_body("application/merge-patch+json", patch)).0, 200);
        }
        rivals += usize::from(need.method == "PATCH");
        Fate::Answered
    };
    let patch = json!({"metadata": {"labels": {"ours": "yes"}}, "data": {"mode": "safe"}});
    let edited = stage.run_with("edit", edit("cm", "shop", patch), &mut rival).unwrap();
    assert_eq!(stage.get("cm", "shop")["data"]["mode"], "safe");
    stage.run_with("undo", json!({"undos": edited["undos"]}), &mut rival).unwrap();

    let live = stage.get("cm", "shop");
    assert_eq!(live["metadata"]["labels"], json!({"rival0": "yes", "rival2": "yes"}));
    assert_eq!(live["data"], json!({"mode": "fast"}));
}

#[test]
fn a_secret_gets_its_data_back_and_stays_out_of_the_log() {
    for fate in [Fate::Answered, Fate::Lost] {
        let mut stage = Stage::new();
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"a": "hunter2"}});
        let before = stage.create(secret);
        let mut fates = [fate].into_iter();
        let first_write = |need: &super::Need, _: &_| {
            (need.method == "PATCH").then(|| fates.next()).flatten().unwrap_or(Fate::Answered)
        };
        let patch = json!({"stringData": {"a": "swordfish", "b": "swordfish"}});
        let edited = stage.run_with("edit", edit("Secret", "db", patch), first_write).unwrap();
        restore(&mut stage, &edited);

        assert_eq!(stage.get("Secret", "db")["data"], before["data"]);
        let log = stage.logs.join("\n");
        assert!(log.contains("Secret default/db restored") && log.contains("*******"), "{log}");
        assert!(!["hunter2", "aHVudGVy", "swordfish", "c3dvcmRm"].iter().any(|it| log.contains(it)), "{log}");
    }
}

#[test]
fn an_object_that_has_been_made_anew_is_left_alone() {
    let mut stage = Stage::new();
    stage.create(config_map("shop", json!({"mode": "fast"})));
    let edited = stage.run("edit", edit("cm", "shop", json!({"data": {"mode": "safe"}}))).unwrap();
    stage.run("delete", json!({"target": {"kind": "cm", "name": "shop"}})).unwrap();
    let new = stage.create(config_map("shop", json!({"mode": "safe"})));
    restore(&mut stage, &edited);
    assert_eq!(stage.get("cm", "shop"), new);
}
