//! `kmanifest.toml`, and the CRDs of the workspace.

use serde_json::json;

use crate::editor::{Editor, server, summary};
use crate::{CRD, DEPLOYMENT, OVEN};

const WAIVER: &str = "[[waivers]]\ncode = \"unknown-field\"\nfile = \"old/*\"\nreason = \"ours\"\n";

#[test]
fn severities_waivers_and_variables_count() {
    let settings =
        format!("[variables]\nCOUNT = \"many\"\n[severities]\nunknown-field = \"warning\"\n{WAIVER}");
    let odd = format!("{DEPLOYMENT}colour: red\n");
    let mut editor =
        Editor::new(&[("kmanifest.toml", &settings), ("a.yaml", DEPLOYMENT), ("old/b.yaml", "")]);
    editor.open("a.yaml");
    assert_eq!(editor.change("a.yaml", json!([{"text": odd}]))["diagnostics"][0]["severity"], 2);
    assert_eq!(editor.retype("a.yaml", &DEPLOYMENT.replace("2", "${COUNT}")), ["6 wrong-type"]);
    editor.open("old/b.yaml");
    assert_eq!(editor.retype("old/b.yaml", &odd), [""; 0]);
}

#[test]
fn the_version_is_that_of_the_settings_unless_a_flag_names_one() {
    let flow = "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: {name: a}\n";
    let files = [("kmanifest.toml", "kubernetes-version = \"1.31\"\n"), ("a.yaml", flow)];
    assert!(summary(&Editor::new(&files).open("a.yaml")).contains(&"1 deprecated-api".to_owned()));
    let mut newer = Editor::with(server(&["--kubernetes-version", "1.33"]), json!({}), &files);
    assert_eq!(summary(&newer.open("a.yaml")), ["1 removed-api"]);
}

#[test]
fn a_catalogue_gives_kinds() {
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": {"heat": {"type": "string"}}}}});
    let settings = "paths = [\"deploy\"]\ncatalogs = [\"./catalog\"]\n";
    let mut editor = Editor::new(&[
        ("kmanifest.toml", settings),
        ("catalog/example.org/oven_v1.json", &schema.to_string()),
        ("deploy/oven.yaml", OVEN),
    ]);
    editor.open("deploy/oven.yaml");
    editor.expect("deploy/oven.yaml", &["5 wrong-type"]);
    assert_eq!(editor.retype("deploy/oven.yaml", &OVEN.replace("300", "low")), [""; 0]);
}

#[test]
fn excluded_files_are_left_alone_and_those_outside_the_paths_are_not() {
    let settings = "paths = [\"deploy\"]\nexclude = [\"drafts/\"]\n";
    let mut editor = Editor::new(&[
        ("kmanifest.toml", settings),
        ("deploy/crd.yaml", CRD),
        ("deploy/drafts/oven.yaml", OVEN),
        ("examples/oven.yaml", OVEN),
    ]);
    assert_eq!(summary(&editor.open("deploy/drafts/oven.yaml")), [""; 0]);
    assert_eq!(summary(&editor.open("examples/oven.yaml")), ["5 out-of-range"]);
}

#[test]
fn crds_are_read_again_when_they_are_saved_or_change() {
    let capabilities = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::with(server(&[]), capabilities, &[("crds/oven.yaml", CRD), ("a.yaml", OVEN)]);
    let asked = editor.client.wait_for("client/registerCapability", |_| true).unwrap();
    assert_eq!(asked["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(summary(&editor.open("a.yaml")), ["5 out-of-range"]);
    editor.save("crds/oven.yaml", &CRD.replace("250", "350"));
    editor.expect("a.yaml", &[]);
    std::fs::remove_file(editor.path("crds/oven.yaml")).unwrap();
    let changes = json!({"changes": [{"uri": editor.uri("crds/oven.yaml"), "type": 3}]});
    editor.client.notify("workspace/didChangeWatchedFiles", changes).unwrap();
    editor.expect("a.yaml", &["1 unknown-kind"]);
}

#[test]
fn bad_settings_are_shown_and_the_last_good_ones_stay() {
    let (bad, odd) = ("[variables]\nTOKEN = \"hunter2\n", format!("{DEPLOYMENT}colour: red\n"));
    let mut editor = Editor::new(&[("kmanifest.toml", bad), ("old/a.yaml", &odd)]);
    assert_eq!(summary(&editor.open("old/a.yaml")), ["16 unknown-field"]);
    let shown = editor.message("not TOML");
    assert!(shown["message"].as_str().unwrap().contains("kmanifest.toml:2:"), "{shown}");
    editor.expect("kmanifest.toml", &["2 invalid-settings"]);

    editor.save("kmanifest.toml", WAIVER);
    editor.expect("old/a.yaml", &[]);
    editor.expect("kmanifest.toml", &[]);
    editor.save("kmanifest.toml", bad);
    editor.expect("kmanifest.toml", &["2 invalid-settings"]);
    assert_eq!(editor.retype("old/a.yaml", &odd.replace("2", "two")), ["6 wrong-type"]);
    assert!(!json!(editor.client.transcript).to_string().contains("hunter2"));
}
