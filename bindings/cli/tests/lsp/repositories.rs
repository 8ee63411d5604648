//! Patches, charts and other tools' files.

use std::process::Command;

use kmanifest_testkit::tools;
use serde_json::json;

use crate::DEPLOYMENT;
use crate::editor::{Editor, server, summary};

const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n";
const TEMPLATE: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n{{- if true }}\ncolour: red\n{{- end }}\n";
const FILES: [(&str, &str); 10] = [
    ("base/kustomization.yaml", "resources: [web.yaml]\n"),
    ("base/web.yaml", DEPLOYMENT),
    (
        "live/kustomization.yaml",
        "resources: [../base]\npatches:\n- path: more.yaml\n- {path: steps.yaml, target: {kind: Deployment}}\n",
    ),
    ("live/more.yaml", PATCH),
    ("live/steps.yaml", "- {op: add, path: /spec/paused, value: true}\n"),
    ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
    ("chart/values.yaml", "name: shop\nkind: Deployment\n"),
    ("chart/templates/map.yaml", TEMPLATE),
    ("compose.yaml", "services:\n  web: {image: nginx}\n"),
    ("kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n"),
];

fn with_builders(arguments: &[&str]) -> Option<Command> {
    let folders = [tools::or_skip(tools::kustomize())?, tools::or_skip(tools::helm())?];
    let mut command = server(arguments);
    command.env("PATH", std::env::join_paths(folders).unwrap());
    Some(command)
}

#[test]
fn what_is_no_whole_object_gets_no_false_error() {
    for settings in ["", "paths = [\"base\"]\n"] {
        let mut editor = Editor::with(server(&["--no-build"]), json!({}), &FILES);
        editor.write("kmanifest.toml", settings);
        for (name, text) in FILES {
            assert_eq!(summary(&editor.open(name)), [""; 0], "{name}");
            assert_eq!(editor.retype(name, &format!("# more\n{text}")), [""; 0], "{name}");
        }
        assert_eq!(
            editor.retype("live/more.yaml", &PATCH.replace("replicas", "copies")),
            ["6 unknown-field"]
        );
        assert_eq!(editor.retype("chart/values.yaml", "a: b: c\n"), ["1 syntax"]);
        assert!(editor.retype("compose.yaml", PATCH).iter().any(|it| it.ends_with("required")));
        editor.open("chart/templates/unsaved.yaml");
        assert_eq!(editor.retype("chart/templates/unsaved.yaml", TEMPLATE), [""; 0]);
    }
}

#[test]
fn a_finding_of_a_build_follows_its_line_until_that_changes() {
    let Some(server) = with_builders(&[]) else { return };
    let (mut editor, name) = (Editor::with(server, json!({}), &FILES), "chart/templates/map.yaml");
    editor.open(name);
    editor.expect(name, &["6 unknown-field"]);
    assert_eq!(editor.retype(name, &format!("# above\n{TEMPLATE}# below\n")), ["7 unknown-field"]);
    assert_eq!(editor.retype(name, &TEMPLATE.replace("colour: red", "immutable: true")), [""; 0]);
}

#[test]
fn a_patch_is_built_when_it_is_saved() {
    let Some(server) = with_builders(&[]) else { return };
    let mut editor = Editor::with(server, json!({}), &FILES);
    editor.open("live/more.yaml");
    let text = format!("{PATCH}  template:\n    spec:\n      containers:\n      - name: imageless\n");
    assert_eq!(editor.retype("live/more.yaml", &text), [""; 0]);
    editor.save("live/more.yaml", &text);
    let shown = editor.expect("live/more.yaml", &["10 required"]);
    assert!(shown["diagnostics"][0]["message"].as_str().unwrap().contains("live)"), "{shown}");
}

#[test]
fn another_file_can_refute_a_finding_or_cause_one() {
    let reading = format!(
        "{DEPLOYMENT}        env:\n        - name: A\n          valueFrom:\n            configMapKeyRef: {{name: shop, key: a}}\n"
    );
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shop}\ndata: {a: b}\n";
    let mut editor = Editor::new(&[("web.yaml", &reading), ("map.yaml", map)]);
    assert_eq!(summary(&editor.open("web.yaml")), [""; 0]);
    editor.save("map.yaml", &map.replace("{a: b}", "{other: b}"));
    editor.expect("web.yaml", &["19 missing-key"]);
}

#[test]
fn a_missing_program_is_reported() {
    let mut editor = Editor::new(&FILES);
    assert_eq!(summary(&editor.open("chart/templates/map.yaml")), [""; 0]);
    assert_eq!(editor.message("`helm` is not on PATH")["type"], 2);
    editor.message("install it");
    assert_eq!(summary(&editor.open("base/web.yaml")), [""; 0]);
    assert_eq!(editor.retype("base/web.yaml", &DEPLOYMENT.replace("2", "two")), ["6 wrong-type"]);
}

#[cfg(unix)]
#[test]
fn a_build_holds_up_no_keystroke() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    // This Helm ends only when the pipe is closed.
    let bin = tempfile::tempdir().unwrap();
    let (helm, pipe) = (bin.path().join("helm"), bin.path().join("pipe"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    fs::write(&helm, format!("#!/bin/sh\nread line < '{}'\n", pipe.display())).unwrap();
    fs::set_permissions(&helm, fs::Permissions::from_mode(0o755)).unwrap();
    let mut server = server(&[]);
    server.env("PATH", bin.path());
    let mut editor = Editor::with(server, json!({}), &FILES);
    editor.open("base/web.yaml");
    let _while_it_builds = fs::File::options().write(true).open(&pipe).unwrap();
    assert_eq!(editor.retype("base/web.yaml", &DEPLOYMENT.replace("2", "two")), ["6 wrong-type"]);
    assert!(editor.client.transcript.iter().all(|it| it["method"] != "window/showMessage"));
}
