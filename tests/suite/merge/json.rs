//! JSON Patch, JSON merge patch and its reverse.

use kmanifest::merge::{PatchType, apply_patch, reverse_patch};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use serde_json::{Value, json};

use super::path_of;

fn run(original: &Value, operations: Value) -> Result<Value, Error> {
    apply_patch(original, &operations, PatchType::Json, &Schemas::default())
}

#[test]
fn every_operation_works_and_keeps_key_order() {
    let operations = json!([
        {"op": "test", "path": "/z", "value": 1.0},
        {"op": "remove", "path": "/z"},
        {"op": "move", "from": "/y", "path": "/l/0"},
        {"op": "copy", "from": "/a~1b", "path": "/l/-"},
        {"op": "replace", "path": "/x", "value": null},
        {"op": "add", "path": "/z", "value": 9},
    ]);
    let patched = run(&json!({"z": 1, "y": 2, "x": 3, "l": [0], "a/b": 4}), operations).unwrap();
    assert_eq!(patched.to_string(), r#"{"x":null,"l":[2,0,4],"a/b":4,"z":9}"#);
}

#[test]
fn errors_point_at_the_operation_and_show_no_value() {
    let secret = json!({"kind": "Secret", "metadata": {"name": "db"}, "data": {"key": "hunter2"}});
    for (operation, path) in [
        (json!({"op": "test", "path": "/data/key", "value": "hunter3"}), "[1].value"),
        (json!({"op": "add", "path": "/absent/key", "value": "hunter3"}), "[1].path"),
        (json!({"op": "add", "path": "data", "value": "hunter3"}), "[1].path"),
        (json!({"op": "move", "from": "/data", "path": "/data/inner"}), "[1].path"),
        (json!({"op": "copy", "from": "/absent", "path": "/x"}), "[1].from"),
        (json!({"op": "upsert", "path": "/x"}), "[1].op"),
        (json!({"op": "add", "path": "/x"}), "[1]"),
        (json!("hunter3"), "[1]"),
    ] {
        let error =
            run(&secret, json!([{"op": "add", "path": "/type", "value": "Opaque"}, operation])).unwrap_err();
        assert_eq!(path_of(&error), path, "{error}");
        assert!(
            error.to_string().contains("Secret db") && !format!("{error:?}").contains("hunter"),
            "{error}"
        );
    }
}

#[test]
fn copies_cannot_grow_without_bound() {
    let doubling = vec![json!({"op": "copy", "from": "/a", "path": "/a/-"}); 60];
    let error = run(&json!({"a": ["x".repeat(10_000)]}), doubling.into()).unwrap_err();
    assert!(error.code() == Code::LimitExceeded && error.to_string().contains("16 MiB"), "{error}");

    let deepening = vec![json!({"op": "copy", "from": "", "path": "/a"}); 300];
    let error = run(&json!({}), deepening.into()).unwrap_err();
    assert!(error.code() == Code::LimitExceeded && error.to_string().contains("256 levels"), "{error}");
}

#[test]
fn a_merge_patch_replaces_lists_knows_no_directives_and_keeps_key_order() {
    let original = json!({"z": 1, "y": [1, 2], "x": {"a": 1}, "w": 4});
    let patch = json!({"n": {"gone": null}, "x": {"$patch": "delete"}, "y": [3], "z": null});
    let patched = apply_patch(&original, &patch, PatchType::Merge, &Schemas::default()).unwrap();
    assert_eq!(patched.to_string(), r#"{"y":[3],"x":{"a":1,"$patch":"delete"},"w":4,"n":{}}"#);
}

#[test]
fn a_reverse_patch_holds_only_what_changed() {
    let original = json!({"same": {"a": 1}, "changed": [1], "removed": {"a": 1}});
    let patch =
        json!({"same": {"a": 1, "absent": null}, "changed": {"a": 1}, "removed": null, "added": {"a": 1}});
    assert_eq!(
        reverse_patch(&original, &patch),
        Ok(json!({"changed": [1], "removed": {"a": 1}, "added": null}))
    );
}
