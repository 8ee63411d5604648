use kmanifest::Code;
use serde_json::json;

use crate::support::{codes, load, names, only_diagnostic};

#[test]
fn a_typed_list_gives_its_type_but_not_its_metadata() {
    let text = "apiVersion: apps/v1\nkind: DeploymentList\nmetadata: {namespace: other}\nitems:\n- metadata: {name: a}\n";
    let objects = load(text).into_objects().unwrap();
    assert_eq!(
        json!(objects).to_string(),
        r#"[{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"a"}}]"#
    );
}

#[test]
fn lists_nest_and_null_items_are_none() {
    let text = "kind: List\nitems:\n- {kind: List, items: ~}\n- {apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}\n";
    assert_eq!((names(&load(text)), codes(&load(text))), (vec!["a".to_owned()], vec![]));
}

#[test]
fn only_a_list_kind_with_items_is_a_list() {
    for object in [
        json!({"apiVersion": "example.org/v1", "kind": "AllowList", "spec": {"items": []}}),
        json!({"apiVersion": "example.org/v1", "kind": "Basket", "items": ["pear"]}),
    ] {
        assert_eq!(load(object.clone()).into_objects().unwrap(), [object]);
    }
}

#[test]
fn a_bad_item_is_reported_at_its_line_and_the_others_load() {
    let loaded = load(
        "apiVersion: v1\nkind: List\nitems:\n- metadata: {name: bare}\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n",
    );
    let found = only_diagnostic(&loaded);
    assert_eq!((found.is_error(), found.line), (true, Some(4)));
    assert_eq!(names(&loaded), ["a"]);
    assert_eq!(codes(&load("apiVersion: v1\nkind: List\nitems: {}\n")), [Code::InvalidList]);
}

#[test]
fn a_warning_goes_to_the_item_that_it_is_about() {
    let loaded = load("apiVersion: v1\nkind: PodList\nitems:\n- {}\n- {spec: 1, spec: 2}\n");
    let paths: Vec<Vec<_>> = loaded
        .manifests()
        .map(|item| item.warnings().iter().map(|warning| json!(warning.path)).collect())
        .collect();
    assert_eq!(paths, [vec![], vec![json!("spec")]]);
}
