//! `kmanifest.toml`, and the flags that judge findings.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::{Run, command, finish};

/// A repository in a temporary folder.
pub(crate) struct Tree(tempfile::TempDir);

impl Tree {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        fs::create_dir(tree.path(".git")).unwrap();
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn run(&self, folder: &str, arguments: &str) -> Run {
        finish(command(arguments).current_dir(self.path(folder)), "")
    }
}

pub(crate) fn map(name: &str, rest: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\n{rest}\n")
}

fn shop(settings: &str) -> Tree {
    Tree::new(&[
        ("kmanifest.toml", settings),
        ("apps/web/a.yaml", &map("web", "")),
        ("apps/old/a.yaml", &map("old", "colour: red")),
        ("infra/a.yaml", &map("infra", "")),
    ])
}

#[test]
fn the_settings_are_found_upwards_and_their_paths_start_at_them() {
    let tree = shop("paths = ['apps', 'infra']\nexclude = ['apps/old/']\n");
    for folder in [".", "apps", "apps/web", "infra"] {
        let run = tree.run(folder, "validate -o json");
        assert_eq!((run.status, run.column("name")), (0, json!(["web", "infra"])), "{folder}");
    }
    for (folder, path) in [(".", "apps"), ("apps", "."), ("infra", "../apps/")] {
        assert_eq!(tree.run(folder, &format!("validate {path} -o json")).column("name"), json!(["web"]));
    }
    let elsewhere = Tree::new(&[]);
    let by_path = elsewhere.run(".", &format!("validate {} -o json", tree.path("apps").display()));
    assert_eq!(by_path.column("name"), json!(["web"]));
    let named =
        elsewhere.run(".", &format!("validate --config {} -o json", tree.path("kmanifest.toml").display()));
    assert_eq!(named.column("name"), json!(["web", "infra"]));
    assert_eq!(tree.run(".", "validate apps --no-config").status, 1);
    assert_eq!(tree.run(".", "validate apps/old").status, 1);

    tree.write("apps/.git", "");
    let inner = tree.run("apps", "validate");
    assert!(inner.status == 2 && inner.err.contains("no PATH"), "{}", inner.err);
    assert_eq!(tree.run(".", "validate . --config absent.toml").status, 2);
}

#[test]
fn a_glob_for_one_folder_picks_nothing_in_another() {
    let tree = shop("include = ['apps/**/web/*.yaml']\n");
    assert_eq!(tree.run(".", "validate apps -o json").column("name"), json!(["web"]));
    assert_eq!(tree.run(".", "validate infra -o json").column("name"), json!([]));
    assert_eq!(tree.run(".", "validate infra --include a.yaml -o json").column("name"), json!(["infra"]));

    let tree = shop("exclude = ['apps/old/a.yaml']\n");
    let run = tree.run(".", "validate apps/old apps/web");
    assert!(run.status == 2 && run.err.contains("one folder that holds them all"), "{}", run.err);
}

#[test]
fn flags_override_the_settings() {
    let tree = shop(
        "kubernetes-version = 1.30\npod-security = 'restricted'\n[severities]\nunknown-field = 'warning'\n",
    );
    assert_eq!(tree.run(".", "validate apps").status, 0);
    assert_eq!(tree.run(".", "validate apps --warnings-as-errors").status, 1);
    assert_eq!(tree.run(".", "validate apps --severity unknown-field=error").status, 1);
    assert_eq!(tree.run(".", "validate apps --severity syntax=off").status, 2);

    tree.write(
        "pod.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}",
    );
    assert!(tree.run(".", "validate pod.yaml").out.contains("error[pod-security]"));
    assert_eq!(tree.run(".", "validate pod.yaml --pod-security baseline").status, 0);

    tree.write("flow.yaml", "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema}");
    assert!(tree.run(".", "validate flow.yaml").out.contains("deprecated-api"));
    assert!(tree.run(".", "validate flow.yaml --kubernetes-version 1.33").out.contains("removed-api"));
}

#[test]
fn schemas_and_existing_objects_come_from_the_settings() {
    let tree =
        shop("schemas = ['crds']\nexisting = ['cluster']\nexclude = ['ns.yaml']\nrequire-schemas = true\n");
    tree.write("crds/widgets.yaml", include_str!("../../../../tests/suite/validate/widgets.yaml"));
    let labels = "labels: {pod-security.kubernetes.io/enforce: restricted}";
    tree.write(
        "cluster/ns.yaml",
        format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: a, {labels}}}}}"),
    );
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: a}, spec: {containers: [{name: a, image: a}]}}";
    let widget = "{apiVersion: decoding.example.com/v1, kind: Widget, metadata: {name: a}, colour: red}";
    tree.write(
        "infra/a.yaml",
        format!("{pod}\n---\n{widget}\n---\n{{apiVersion: other.example/v1, kind: Gadget}}\n"),
    );
    let run = tree.run("infra", "validate .");
    for code in ["error[pod-security]", "error[unknown-field]", "error[unknown-kind]"] {
        assert!(run.out.contains(code), "{code}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_mistake_in_the_settings_has_its_place_and_shows_no_value() {
    for (text, place, words) in [
        ("paths = ['apps']\nexclud = []", "2:1", "did you mean `exclude`?"),
        ("kubernetes_version = '1.33'", "1:1", "did you mean `kubernetes-version`?"),
        ("paths = 'hunter2'", "1:9", "takes a list"),
        ("paths = ['apps', 1]", "1:18", "takes a string"),
        ("paths = ['-']", "1:10", "standard input"),
        ("exclude = ['a{']", "1:12", "glob"),
        ("pod-security = 'hunter2'", "1:16", "`baseline`, `restricted`"),
        ("kubernetes-version = '0.1'", "1:22", "bundled are"),
        ("[variables]\nTOKEN = hunter2", "2:9", "not TOML"),
        ("[variables]\nTOKEN = ['hunter2']", "2:9", "takes a string"),
        ("[variables]\nbaseline = 'hunter2'", "2:1", "move it above"),
        ("[severities]\nunknown-feild = 'off'", "2:1", "did you mean `unknown-field`?"),
        ("[severities]\nrequired = 'warn'", "2:12", "`warning`"),
        ("[severities]\nsyntax = 'off'", "2:1", "cannot be waived"),
        ("[waivers]\ncode = 'required'", "1:1", "[[waivers]]"),
        ("\n[[waivers]]\ncode = 'required'", "2:1", "no reason"),
        ("[[waivers]]\nreason = 'old'", "1:1", "no `code`"),
        ("[[waivers]]\ncode = 'required'\nreason = 'old'\npath = 'a['", "4:8", "not a path"),
        ("[[waivers]]\ncode = 'required'\nreason = 'old'\nfiles = 'a'", "4:1", "did you mean `file`?"),
    ] {
        let run = shop(text).run(".", "validate infra");
        let expected = ["error[invalid-settings]", &format!("kmanifest.toml:{place}\n"), words];
        assert!(expected.iter().all(|part| run.err.contains(part)), "{text}: {}", run.err);
        assert!(run.status == 2 && !run.err.contains("hunter2"), "{text}: {}", run.err);
    }
}

#[test]
fn settings_that_windows_saved_read_the_same() {
    let tree = shop("");
    let text = "\u{FEFF}paths = ['infra']\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        tree.write("kmanifest.toml", bytes);
        assert_eq!(tree.run(".", "validate -o json").column("name"), json!(["infra"]));
    }
}

#[test]
fn a_waiver_is_unused_only_when_everything_was_checked() {
    let tree = shop(
        "paths = ['apps', 'infra']\n[[waivers]]\ncode = 'unknown-field'\nfile = 'apps/old'\nreason = 'ours'\n",
    );
    for (folder, arguments) in [(".", "validate"), ("apps/old", "validate a.yaml")] {
        let run = tree.run(folder, arguments);
        assert!(run.status == 0 && run.err.contains("1 finding waived by the settings"), "{}", run.err);
    }
    tree.write("apps/old/a.yaml", map("old", ""));
    for (arguments, is_whole) in [
        ("validate", true),
        ("validate .", true),
        ("validate apps", false),
        ("validate --exclude web", false),
    ] {
        let run = tree.run(".", arguments);
        assert_eq!(
            run.err.contains("warning[unused-waiver]") && run.err.contains("kmanifest.toml:2:1"),
            is_whole,
            "{arguments}"
        );
    }
}

#[test]
fn a_baseline_serves_from_any_folder_and_is_not_overwritten_in_doubt() {
    let tree = shop("paths = ['.']\nbaseline = 'known.json'\n");
    let absent = tree.run(".", "validate");
    assert!(absent.status == 2 && absent.err.contains("--write-baseline"), "{}", absent.err);
    assert_eq!(tree.run("infra", "validate --write-baseline").status, 0);
    let written = fs::read_to_string(tree.path("known.json")).unwrap();
    assert!(
        written.contains(r#"{"file":"apps/old/a.yaml","kind":"ConfigMap","name":"old","path":"colour""#),
        "{written}"
    );
    let absolute = format!("validate {}", tree.path("apps").display());
    for (folder, arguments) in [(".", "validate"), ("apps/old", "validate a.yaml"), ("infra", &absolute)] {
        let run = tree.run(folder, arguments);
        assert_eq!((run.status, run.err.trim()), (0, "note[waived]: left out: 1 finding in the baseline"));
    }

    tree.write("infra/a.yaml", map("infra", "colour: red"));
    assert_eq!(tree.run(".", "validate -o json").column("status"), json!(["valid", "valid", "invalid"]));
    assert_eq!(tree.run(".", "validate infra --write-baseline").status, 2);
    assert_eq!(tree.run(".", "validate --baseline infra/a.yaml --write-baseline").status, 2);
    assert_eq!(tree.run(".", "validate . --no-config --write-baseline").status, 2);
    tree.write("infra/b.yaml", map("b", "data: ["));
    assert_eq!(tree.run(".", "validate --write-baseline").status, 1);
    assert_eq!(fs::read_to_string(tree.path("known.json")).unwrap(), written);
}

#[test]
fn reports_for_ci_name_files_from_the_root_of_the_repository() {
    let tree = shop("");
    let absolute = tree.path("apps/old/a.yaml");
    for path in ["../apps/old/a.yaml", absolute.to_str().unwrap()] {
        for (format, name) in [
            ("sarif", r#""uri": "apps/old/a.yaml""#),
            ("github", "file=apps/old/a.yaml,"),
            ("junit", r#"classname="apps/old/a.yaml""#),
            ("markdown", "`apps/old/a.yaml:4`"),
        ] {
            let run = tree.run("infra", &format!("validate {path} -o {format}"));
            assert!(run.status == 1 && run.out.contains(name), "{}", run.out);
        }
    }
    assert!(tree.run(".", "validate . -o markdown").out.contains("failed on 3 objects: 2 valid, 1 invalid"));
    assert_eq!(tree.run(".", "validate . -o markdown --show-secrets").status, 2);
}

#[test]
fn a_catalogue_in_the_settings_is_found_from_any_folder() {
    let tree = shop("catalogs = ['catalogue']\n");
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object"}}});
    tree.write("catalogue/example.com/gadget_v1.json", schema.to_string());
    tree.write("infra/a.yaml", "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}, spec: 1}");
    let run = tree.run("infra", "validate .");
    assert!(run.out.contains("error[wrong-type]"), "{}{}", run.out, run.err);
    assert!(tree.run("infra", "diff . --old . --no-config").err.contains("no schema"));
    let run = tree.run("infra", "diff . --old .");
    assert_eq!((run.status, &*run.err), (0, ""));
}
