//! The function's own template functions, its sources, and what it makes of the documents.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{call, respond, written};

const META: &str = "apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1";

fn request() -> Value {
    let ready = json!({"type": "Ready", "status": "True", "reason": "Up", "lastTransitionTime": "2024-01-02T03:04:05Z"});
    json!({
        "observed": {
            "composite": {"resource": {"apiVersion": "a/v1", "kind": "X", "spec": {"n": 2, "f": 0.5}}},
            "resources": {"db": {"resource": {"status": {"conditions": [ready]}}, "connectionDetails": {"k": "dg=="}}},
        },
        "desired": {"composite": {"resource": {"status": {"a": {"b": 1, "c": [1]}}}}},
        "context": {"kept": {"a": 1}},
        "credentials": {"login": {"credentialData": {"data": {"k": "aGk="}}}},
        "requiredResources": {"maps": {"items": [{"resource": {"kind": "M"}}]}},
    })
}

#[test]
fn own_functions_read_the_request() {
    let table = r#"{{ with (getCompositeResource .).spec }}{{ typeOf .n }} {{ typeOf .f }}{{ end }} => int64 float64
        {{ $_ := set (getCompositeResource .) "kind" "Y" }}{{ .observed.composite.resource.kind }} => X
        {{ getComposedResource . "no" }} {{ getComposedResource . "no" | toJson }} {{ (getComposedResource . "no").a.b }} => map[] null <no value>
        {{ (getResourceCondition "Ready" .observed.resources.db).Reason }} {{ (getResourceCondition "Ready" .none).Status }} => Up Unknown
        {{ (getComposedResource . "db" | getResourceCondition "Ready").LastTransitionTime }} => 2024-01-02 03:04:05 +0000 UTC
        {{ getResourceCondition "A" dict | toJson }} => {"type":"A","status":"Unknown","lastTransitionTime":null,"reason":""}
        {{ getComposedConnectionDetails . "db" }} {{ getComposedConnectionDetails . "no" | empty }} => map[k:dg==] true
        {{ with (getCredentialData . "login").k }}{{ . }} {{ toString . }} {{ typeOf . }} {{ toJson . }}{{ end }} => [104 105] hi []uint8 "aGk="
        {{ getExtraResources . "maps" }} {{ len .extraResources }} {{ getExtraResourcesFromContext . "maps" }} => [map[resource:map[kind:M]]] 1 []
        {{ range fromYaml "[yes, true, 1, 1.0, ~]" }}{{ typeOf . }} {{ end }}{{ fromYaml "on: n" }} => string bool int float64 <nil> map[on:n]
        {{ randomChoice "a" "a" }} {{ now | date "2006" }} {{ eq uuidv4 uuidv4 }} {{ fromJson "{" }} => a 2024 false <no value>"#;
    for (template, expected) in table.lines().map(|row| row.trim().split_once(" => ").unwrap()) {
        assert_eq!(written(template, request()).as_deref(), Ok(expected), "{template}");
    }
    assert_eq!(written("{{ uuidv4 }}", request()), written("{{ uuidv4 }}", request()));
}

#[test]
fn to_yaml_indents_as_yaml_v3() {
    let text = "a:\n    - b: 1\n      c:\n        - - x\n          - z\n      d:\n        e: |\n            one\n            two\n    - |4-\n       lead\n      next\nf: {}\n";
    let value = json!({"a": [{"b": 1, "c": [["x", "z"]], "d": {"e": "one\ntwo\n"}}, " lead\nnext"], "f": {}});
    assert_eq!(written("{{ toYaml .context }}", json!({"context": value})).as_deref(), Ok(text));
}

#[test]
fn options_and_delimiters_apply() {
    let with = |option: &str| json!({"input": {"options": [format!("missingkey={option}")]}});
    assert_eq!(written(r#"{{ .a }} {{ (split "," "")._9 }}."#, with("zero")).unwrap(), "<no value> .");
    assert!(written("{{ .a.b }}", with("zero")).unwrap_err().contains("`b` of null"));
    assert_eq!(written("{{ .a.b.c }} {{ hasKey .a `b` }}", with("default")).unwrap(), "<no value> false");
    assert!(written("{{ .a }}", with("error")).unwrap_err().contains("`a` is missing"));
    let delimiters = json!({"input": {"delims": {"left": "[[", "right": "]]"}}});
    let response = respond(&format!("{META}\nkind: Context\ndata: {{a: '{{{{ [[- add 1 2 ]]'}}"), delimiters);
    assert_eq!(response.unwrap()["context"], json!({"a": "{{3"}));
}

#[test]
fn documents_change_the_response() {
    let template = format!(
        "apiVersion: a/v1\nkind: X\nspec: {{ignored: 1}}\nstatus: {{a: {{c: [2]}}}}\n---\n# empty\n---
kind: A\non: yes\nmetadata:\n  annotations:\n    {{{{ setResourceNameAnnotation \"a\" }}}}\n    gotemplating.fn.crossplane.io/ready: 'False'
---\n{META}\nkind: Context\ndata: {{kept: {{b: 2}}}}
---\n{META}\nkind: CompositeConnectionDetails\ndata: {{k: dg==}}
---\n{META}\nkind: ClaimConditions\nconditions: [{{type: T, status: 'True', reason: R, target: CompositeAndClaim}}]
---\n{META}\nkind: ExtraResources\nrequirements: {{one: {{apiVersion: v1, kind: M, matchName: m, namespace: ns}}}}"
    );
    let response = respond(&template, request()).unwrap();
    let composite =
        json!({"resource": {"status": {"a": {"b": 1, "c": [2]}}}, "connectionDetails": {"k": "dg=="}});
    let composed = json!({"resource": {"kind": "A", "true": true, "metadata": {"annotations": {}}}, "ready": "READY_FALSE"});
    assert_eq!(response["desired"], json!({"composite": composite, "resources": {"a": composed}}));
    let received = request()["requiredResources"].clone();
    assert_eq!(
        response["context"],
        json!({"kept": {"a": 1, "b": 2}, "apiextensions.crossplane.io/extra-resources": received})
    );
    assert_eq!(response["conditions"][0]["target"], "TARGET_COMPOSITE_AND_CLAIM");
    let selector = json!({"apiVersion": "v1", "kind": "M", "matchName": "m", "namespace": "ns"});
    assert_eq!(response["requirements"], json!({"resources": {"one": selector}}));
}

#[test]
fn files_are_those_of_the_folder_or_else_the_relative_ones() {
    let last = |names: &[&str]| {
        let file = |name: &&str| (name.to_string(), format!("{META}\nkind: Context\ndata: {{last: {name}}}"));
        let files: BTreeMap<_, _> = names.iter().map(file).collect();
        let response =
            call(json!({"input": {"source": "FileSystem", "fileSystem": {"dirPath": "/t/"}}}), &files);
        response["context"]["last"].as_str().map(str::to_owned)
    };
    assert_eq!(last(&["/t/a.yaml", "/t/a/z", "/t/z/.hidden", "/tz/a", "./z"]).unwrap(), "/t/a.yaml");
    assert_eq!(last(&["./a", "./b", "/other/c"]).unwrap(), "./b");
    assert_eq!(last(&["/other/c"]), None);
}

#[test]
fn the_first_step_has_an_empty_desired_state() {
    let template = r#"{{ toJson .desired }} {{ index .desired "resources" | empty }}"#;
    assert_eq!(written(template, json!({})).as_deref(), Ok("{} true"));
}

#[test]
fn each_context_document_starts_from_the_request() {
    let template = ["{kept: {b: 2}, first: 1, both: {a: 1}}", "{kept: {c: 3}, both: {b: 2}}"]
        .map(|data| format!("{META}\nkind: Context\ndata: {data}\n"))
        .join("---\n");
    let response = respond(&template, json!({"context": {"kept": {"a": 1}}})).unwrap();
    assert_eq!(response["context"], json!({"kept": {"a": 1, "c": 3}, "first": 1, "both": {"b": 2}}));
}
