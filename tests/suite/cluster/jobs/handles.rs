//! What handles create, reuse and delete.

use kmanifest::api::FailureClass;
use serde_json::json;

use super::{Fate, Stage, config_map};

#[test]
fn each_form_of_a_switch_covers_what_it_names() {
    let mut stage = Stage::new();
    let created = stage.run("setUp", json!({"undos": [], "object": config_map("web", json!({}))})).unwrap();
    let covering = [
        "{ConfigMap: {}}",
        "{ConfigMap:}",
        "{ConfigMap: {web:}}",
        "{ConfigMap: {db:, web: default}}",
        "ConfigMap:\r\n  web:\r\n",
        r#"{"ConfigMap": {"web": null}}"#,
    ];
    for switch in covering {
        let answer = stage
            .run(
                "setUp",
                json!({"undos": [], "object": config_map("web", json!({})), "reuseExisting": switch}),
            )
            .unwrap();
        assert_eq!((&answer["object"], &answer["undos"]), (&created["object"], &json!([])), "{switch}");
        let kept = stage.run("undo", json!({"undos": created["undos"], "skipTeardown": switch})).unwrap();
        assert_eq!(
            (&kept["undos"], &stage.get("cm", "web")),
            (&created["undos"], &created["object"]),
            "{switch}"
        );
    }
    for switch in ["", "{}", "{Pod: {}}", "{ConfigMap: {db:}}", "{ConfigMap: {web: shop}}"] {
        let failure = stage
            .run(
                "setUp",
                json!({"undos": [], "object": config_map("web", json!({})), "reuseExisting": switch}),
            )
            .unwrap_err();
        assert_eq!(failure.class, FailureClass::AlreadyExists, "{switch}");
    }
}

#[test]
fn a_malformed_switch_fails_before_anything_is_created() {
    let mut stage = Stage::new();
    for switch in ["true", "[Pod]", "{Pod: web}", "{Pod: {web: [a]}}", "{Pod: {"] {
        let failure = stage
            .run(
                "setUp",
                json!({"undos": [], "object": config_map("web", json!({})), "skipTeardown": switch}),
            )
            .unwrap_err();
        assert!(failure.error.message.contains("KMANIFEST_SKIP_TEARDOWN"), "{switch}");
    }
    assert!(stage.get("cm", "web").is_null());
}

#[test]
fn a_creation_whose_answer_is_lost_fails_and_says_so() {
    let mut stage = Stage::new();
    let request = json!({"undos": [], "object": config_map("web", json!({}))});
    let fate = |need: &super::Need, _: &_| if need.method == "POST" { Fate::Lost } else { Fate::Answered };
    let failure = stage.run_with("setUp", request, fate).unwrap_err();
    assert!(failure.error.help.unwrap().contains("may have carried the request out"));
}

#[test]
fn a_roll_back_leaves_what_its_handle_made_earlier() {
    let mut stage = Stage::new();
    let first = stage.run("setUp", json!({"undos": [], "object": config_map("a", json!({}))})).unwrap();
    let both =
        stage.run("setUp", json!({"undos": first["undos"], "object": config_map("b", json!({}))})).unwrap();
    let left = stage.run("undo", json!({"undos": both["undos"], "earlier": first["undos"]})).unwrap();
    assert_eq!(left["undos"], first["undos"]);
    assert_eq!([stage.get("cm", "a").is_null(), stage.get("cm", "b").is_null()], [false, true]);
}

#[test]
fn a_generated_name_is_given_up_only_with_nothing_to_clean_up() {
    let mut stage = Stage::new();
    let mut object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "a-"}});
    let first = stage.run("setUp", json!({"undos": [], "object": object})).unwrap();
    let name = &first["object"]["metadata"]["name"];
    object["metadata"]["name"] = name.clone();
    let request = |undos| json!({"undos": undos, "object": object, "generatedName": name});
    assert_eq!(stage.run("setUp", request(&first["undos"])).unwrap_err().class, FailureClass::AlreadyExists);
    assert_ne!(stage.run("setUp", request(&json!([]))).unwrap()["object"]["metadata"]["name"], *name);
}

#[test]
fn undos_that_no_job_gave_are_refused_and_not_shown() {
    let failure = Stage::new().run("undo", json!({"undos": ["hunter2"]})).unwrap_err();
    assert_eq!(failure.class, FailureClass::Argument);
    assert!(!format!("{failure:?}").contains("hunter2"));
}

#[test]
fn what_is_missing_has_a_failure_of_its_own_with_help() {
    let mut stage = Stage::new();
    let object = |kind: &str, metadata| json!({"apiVersion": "v1", "kind": kind, "metadata": metadata});
    for (object, class) in [
        (object("ConfigMap", json!({})), FailureClass::MissingName),
        (object("ConfigMap", json!({"name": "web", "namespace": "nowhere"})), FailureClass::MissingNamespace),
        (object("ConfigMop", json!({"name": "web"})), FailureClass::UnknownKind),
    ] {
        for operation in ["setUp", "applyOne"] {
            let failure = stage.run(operation, json!({"undos": [], "object": object})).unwrap_err();
            assert_eq!((failure.class, failure.error.help.is_some()), (class, true), "{operation} {object}");
        }
    }
}
