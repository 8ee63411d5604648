//! What handles create, reuse and delete.

use kmanifest::api::FailureClass;
use serde_json::json;

use super::{Stage, config_map};

#[test]
fn each_form_of_a_switch_covers_what_it_names() {
    let mut stage = Stage::new();
    let uid = stage.create(config_map("web", json!({})))["metadata"]["uid"].take();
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
            .run("setUp", json!({"object": config_map("web", json!({})), "reuseExisting": switch}))
            .unwrap();
        assert_eq!(
            (&answer["object"]["metadata"]["uid"], &answer["createdUid"]),
            (&uid, &json!(null)),
            "{switch}"
        );
        let request = json!({"target": {"kind": "cm", "name": "web"}, "uid": uid, "skipTeardown": switch});
        assert_eq!(stage.run("tearDown", request).unwrap(), "kept", "{switch}");
    }
    for switch in ["", "{}", "{Pod: {}}", "{ConfigMap: {db:}}", "{ConfigMap: {web: shop}}"] {
        let failure = stage
            .run("setUp", json!({"object": config_map("web", json!({})), "reuseExisting": switch}))
            .unwrap_err();
        assert_eq!(failure.class, FailureClass::AlreadyExists, "{switch}");
    }
}

#[test]
fn a_malformed_switch_fails_before_anything_is_created() {
    let mut stage = Stage::new();
    for switch in ["true", "[Pod]", "{Pod: web}", "{Pod: {web: [a]}}", "{Pod: {"] {
        let failure = stage
            .run("setUp", json!({"object": config_map("web", json!({})), "skipTeardown": switch}))
            .unwrap_err();
        assert!(failure.error.message.contains("KMANIFEST_SKIP_TEARDOWN"), "{switch}");
    }
    assert!(stage.get("cm", "web").is_null());
}

#[test]
fn another_object_of_the_same_name_is_not_deleted() {
    let mut stage = Stage::new();
    let (target, object) = (json!({"kind": "cm", "name": "web"}), config_map("web", json!({})));
    let uid = stage.run("setUp", json!({"object": object})).unwrap()["createdUid"].take();
    stage.run("delete", json!({"target": target})).unwrap();
    let other = stage.create(object);
    assert_eq!(stage.run("tearDown", json!({"target": target, "uid": uid, "wait": true})).unwrap(), "absent");
    assert_eq!(stage.get("cm", "web"), other);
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
            let failure = stage.run(operation, json!({"object": object})).unwrap_err();
            assert_eq!((failure.class, failure.error.help.is_some()), (class, true), "{operation} {object}");
        }
    }
}
