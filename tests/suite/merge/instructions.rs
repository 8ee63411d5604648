//! Directives taken out of a manifest, and carried out on another version of the object.

use kmanifest::merge::{apply_instructions, extract_instructions};
use serde_json::{Value, json};

use super::{named, object, path_of, schemas};

/// The clean `spec`, the target's `spec` afterwards, and the notes.
fn carry_out(kind: &str, manifest: Value, target: Value) -> (Value, Value, Vec<String>) {
    let found = extract_instructions(&object(kind, manifest), &schemas()).unwrap();
    let applied = apply_instructions(&found.instructions, &found.clean, &object(kind, target)).unwrap();
    let notes = applied.notes.iter().map(ToString::to_string).collect();
    (found.clean["spec"].clone(), applied.object["spec"].clone(), notes)
}

#[test]
fn items_are_found_by_merge_key_and_several_can_go() {
    let env = json!([{"name": "a", "value": "other", "$patch": "delete"}, {"name": "c", "$patch": "delete"}]);
    let manifest =
        json!({"containers": [{"name": "app", "env": env, "$deleteFromPrimitiveList/args": ["x"]}]});
    let sidecar = json!({"name": "mesh", "env": named("a")});
    let target =
        json!({"containers": [sidecar, {"name": "app", "env": named("abcd"), "args": ["x", "y", "x"]}]});
    let (clean, spec, notes) = carry_out("Pod", manifest, target);
    assert_eq!(clean, json!({"containers": [{"name": "app"}]}));
    assert_eq!(spec, json!({"containers": [sidecar, {"name": "app", "env": named("bd"), "args": ["y"]}]}));
    assert!(notes.is_empty());
}

#[test]
fn each_directive_is_carried_out() {
    let target =
        json!({"os": {"a": 1, "b": 2}, "volumes": [{"name": "a", "x": 1}, {"name": "b"}], "l": [1, 2, 3]});
    for (field, manifest, expected) in [
        ("os", json!({"os": {"$patch": "delete"}}), Value::Null),
        ("os", json!({"os": {"$patch": "replace", "c": 3}}), json!({"c": 3})),
        ("os", json!({"os": {"$retainKeys": ["b"]}}), json!({"b": 2})),
        ("volumes", json!({"volumes": [{"$patch": "replace"}, {"name": "z"}]}), named("z")),
        ("volumes", json!({"volumes": [{"$patch": "replace"}]}), json!([])),
        ("volumes", json!({"volumes": [{"name": "a", "$patch": "replace"}]}), named("ab")),
        ("volumes", json!({"volumes": [{"name": "a", "$patch": "delete"}, {"name": "a"}]}), named("ab")),
        (
            "volumes",
            json!({"$setElementOrder/volumes": named("ba")}),
            json!([{"name": "b"}, {"name": "a", "x": 1}]),
        ),
        ("l", json!({"$setElementOrder/l": [3, 2, 1]}), json!([3, 2, 1])),
    ] {
        assert_eq!(carry_out("Pod", manifest.clone(), target.clone()).1[field], expected, "{manifest}");
    }
}

#[test]
fn with_no_schema_an_item_matches_by_all_its_fields() {
    let manifest = json!({"rules": [{"to": {"host": "a"}, "port": 1, "$patch": "delete"}]});
    let kept = [json!({"to": {"host": "a"}, "port": 2}), json!({"to": {"host": "b"}, "port": 1})];
    let target = json!({"rules": [kept[0], {"to": {"host": "a", "tls": true}, "port": 1}, kept[1]]});
    assert_eq!(carry_out("Unknown", manifest, target).1, json!({"rules": kept}));
}

#[test]
fn a_key_left_out_matches_its_default() {
    let manifest =
        json!({"routes": [{"host": "a", "$patch": "delete"}, {"host": "b", "port": 80, "$patch": "delete"}]});
    let target = json!({"routes": [{"host": "a", "port": 80}, {"host": "a", "port": 443}, {"host": "b"}]});
    assert_eq!(carry_out("Gadget", manifest, target).1, json!({"routes": [{"host": "a", "port": 443}]}));
}

#[test]
fn an_absent_target_leaves_a_note_without_values() {
    let manifest = json!({"users": [{"name": "a", "password": "hunter2", "$patch": "delete"}], "x": {"$patch": "delete"}});
    let (_, spec, notes) = carry_out("Unknown", manifest, json!({"users": named("b")}));
    assert_eq!(spec, json!({"users": named("b")}));
    let note = |path| format!("{path}: Unknown shop/web has nothing here for a directive to act on");
    assert_eq!(notes, [note("spec.users[name=a]"), note("spec.x")]);
}

#[test]
fn other_dollar_keys_are_data() {
    let manifest = object("Unknown", json!({"$ref": "#/a", "$schema": {"$id": "b"}, "empty": []}));
    let found = extract_instructions(&manifest, &schemas()).unwrap();
    assert_eq!((found.clean, found.instructions), (manifest, Vec::new()));
}

#[test]
fn a_bad_directive_is_an_error_with_object_and_path() {
    for (spec, path) in [
        (json!({"volumes": [{"name": "a", "$patch": "explode"}]}), "spec.volumes[0].$patch"),
        (json!({"volumes": [{"$patch": "delete"}]}), "spec.volumes[0]"),
        (json!({"tolerations": [{"$patch": "delete"}]}), "spec.tolerations[0]"),
    ] {
        let error = extract_instructions(&object("Pod", spec), &schemas()).unwrap_err();
        assert_eq!(path_of(&error), path);
        assert!(error.to_string().contains("Pod shop/web"), "{error}");
    }
}

#[test]
fn instructions_have_a_plain_json_form() {
    let manifest = json!({"containers": [{"name": "app", "$deleteFromPrimitiveList/args": ["-v"]}], "os": {"$patch": "delete"}});
    let found = extract_instructions(&object("Pod", manifest), &schemas()).unwrap();
    let expected = json!([
        {"path": ["spec", "containers", {"fields": {"name": "app"}}, "args"], "action": "deleteValues", "with": ["-v"]},
        {"path": ["spec", "os"], "action": "delete"},
    ]);
    assert_eq!(serde_json::to_value(found.instructions).unwrap(), expected);
}
