//! Strategic merge patches, applied and generated.

use kmanifest::Code;
use kmanifest::merge::{PatchType, apply_patch, create_patch};
use serde_json::{Value, json};

use super::{named, object, patch_spec, path_of, schemas};

fn volumes_after(old: &str, patch: Value) -> Value {
    patch_spec("Pod", json!({"volumes": named(old)}), patch).unwrap()["volumes"].take()
}

#[test]
fn lists_come_out_in_kubectls_order() {
    for (old, patch, merged) in
        [("abc", "d", "dabc"), ("abc", "bd", "abdc"), ("abc", "ca", "bca"), ("aba", "c", "caab")]
    {
        assert_eq!(volumes_after(old, json!({"volumes": named(patch)})), named(merged), "{old} + {patch}");
    }
    assert_eq!(volumes_after("abc", json!({"$setElementOrder/volumes": named("cba")})), named("cba"));
}

#[test]
fn a_new_item_in_the_room_of_a_deleted_one_follows_the_old_ones() {
    let patch = json!({"$setElementOrder/volumes": named("d"), "volumes": [{"name": "d"}, {"name": "a", "$patch": "delete"}]});
    assert_eq!(volumes_after("abc", patch), named("bcd"));
}

#[test]
fn directives_act_on_maps_and_lists() {
    let old = json!({"m": {"a": 1, "b": 2}, "l": ["a", "b", "a"], "items": [{"k": 1, "v": 1}, {"k": 1, "v": 2}, {"k": 2}]});
    for (field, patch, expected) in [
        ("m", json!({"m": {"$patch": "replace", "c": 3}}), json!({"c": 3})),
        ("m", json!({"m": {"$patch": "delete"}}), json!({})),
        ("m", json!({"m": {"$retainKeys": ["b", "c"], "c": 3}}), json!({"b": 2, "c": 3})),
        ("m", json!({"m": {"$ref": "x", "a": null}}), json!({"b": 2, "$ref": "x"})),
        ("new", json!({"new": {"$patch": "replace", "c": 3}}), json!({"c": 3})),
        ("l", json!({"l": [{"$patch": "replace"}, "z"]}), json!(["z"])),
        ("l", json!({"$deleteFromPrimitiveList/l": ["a"]}), json!(["b"])),
        (
            "items",
            json!({"items": [{"k": 1, "v": 2, "$patch": "delete"}]}),
            json!([{"k": 1, "v": 1}, {"k": 2}]),
        ),
        ("items", json!({"items": [{"k": 1, "$patch": "delete"}, {"k": 3}]}), json!([{"k": 2}, {"k": 3}])),
        ("items", json!({"items": [{"$patch": "replace"}, {"k": 3}]}), json!([{"k": 3}])),
    ] {
        assert_eq!(patch_spec("Unknown", old.clone(), patch.clone()).unwrap()[field], expected, "{patch}");
    }
}

#[test]
fn with_no_schema_a_list_is_replaced_only_on_request() {
    let old = json!({"pod": {"containers": named("ab")}, "empty": [], "size": 1});
    for list in [
        json!({"containers": named("a")}),
        json!({"containers": named("abc")}),
        json!({"containers": []}),
        json!({"containers": named("a"), "$setElementOrder/containers": named("ba")}),
    ] {
        let error = patch_spec("Unknown", old.clone(), json!({"pod": list})).unwrap_err();
        assert_eq!((error.code(), path_of(&error).as_str()), (Code::InvalidPatch, "spec.pod.containers"));
        let help = error.diagnostic().help.as_deref().unwrap();
        assert!(help.contains("`--schema`") && help.contains("`--type merge`"), "{help}");
    }
    for (patch, field, expected) in [
        (json!({"size": 2, "pod": {"containers": named("ab")}}), "size", json!(2)),
        (json!({"empty": [1]}), "empty", json!([1])),
        (json!({"new": [1]}), "new", json!([1])),
        (json!({"pod": {"containers": null}}), "pod", json!({})),
        (json!({"pod": {"$patch": "replace", "containers": []}}), "pod", json!({"containers": []})),
    ] {
        assert_eq!(patch_spec("Unknown", old.clone(), patch).unwrap()[field], expected);
    }
    let plain = apply_patch(&json!({"a": [1]}), &json!({"a": [2]}), PatchType::Strategic, &schemas());
    assert_eq!(plain, Ok(json!({"a": [2]})));
}

#[test]
fn custom_resources_merge_by_list_type() {
    let old = json!({"routes": [{"host": "a"}, {"host": "a", "port": 443}], "tags": ["x"], "steps": ["x"]});
    let patch =
        json!({"routes": [{"host": "a", "port": 80, "weight": 2}], "tags": ["x", "y"], "steps": ["y"]});
    let routes = json!([{"host": "a", "port": 80, "weight": 2}, {"host": "a", "port": 443}]);
    assert_eq!(
        patch_spec("Gadget", old, patch),
        Ok(json!({"routes": routes, "tags": ["x", "y"], "steps": ["y"]}))
    );
}

#[test]
fn a_field_with_the_replace_strategy_is_not_merged() {
    let selector = |key: &str| json!({"selector": {"matchLabels": {key: "1"}}});
    assert_eq!(patch_spec("PodDisruptionBudget", selector("a"), selector("b")), Ok(selector("b")));
}

#[test]
fn key_order_is_kept() {
    let patched =
        patch_spec("Pod", json!({"z": 1, "y": 2, "x": 3, "w": 4}), json!({"a": 5, "x": 0, "z": null}));
    assert_eq!(patched.unwrap().to_string(), r#"{"y":2,"x":0,"w":4,"a":5}"#);
}

#[test]
fn errors_name_the_object_and_the_place_in_the_patch() {
    for (patch, path) in [
        (json!({"volumes": [{"name": "a"}, {"secret": "hunter2"}]}), "spec.volumes[1]"),
        (json!({"volumes": [{"name": "a", "$patch": "explode"}]}), "spec.volumes[0].$patch"),
        (json!({"absent": {"$patch": "explode"}}), "spec.absent.$patch"),
        (json!({"$retainKeys": ["volumes"], "hostname": "hunter2"}), "spec.hostname"),
        (json!({"$setElementOrder/volumes": named("ba"), "volumes": named("ab")}), "spec.volumes[1]"),
        (json!({"$deleteFromPrimitiveList/x": "hunter2"}), r#"spec["$deleteFromPrimitiveList/x"]"#),
        (json!({"$setElementOrder": []}), "spec.$setElementOrder"),
    ] {
        let error = patch_spec("Pod", json!({"volumes": named("ab")}), patch).unwrap_err();
        assert_eq!((error.code(), path_of(&error).as_str()), (Code::InvalidPatch, path));
        assert!(
            error.to_string().contains("Pod shop/web") && !format!("{error:?}").contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn deep_input_is_refused_by_name_of_the_limit() {
    let nest = |depth| (0..depth).fold(json!(1), |inner, _| Value::from_iter([("a", inner)]));
    assert!(apply_patch(&nest(256), &nest(256), PatchType::Strategic, &schemas()).is_ok());
    let error = apply_patch(&json!({}), &nest(257), PatchType::Strategic, &schemas()).unwrap_err();
    assert_eq!(error.code(), Code::LimitExceeded);
}

#[test]
fn a_generated_patch_holds_only_the_changes() {
    let before =
        object("Pod", json!({"hostname": "a", "containers": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}));
    let after = object("Pod", json!({"containers": [{"name": "c", "image": "x"}, {"name": "a"}]}));
    let expected = json!({"spec": {
        "$setElementOrder/containers": named("ca"),
        "containers": [{"name": "c", "image": "x"}, {"name": "b", "$patch": "delete"}],
        "hostname": null,
    }});
    assert_eq!(create_patch(&before, &after, PatchType::Strategic, &schemas()), Ok(expected));
}
