//! Folders as people keep them, built by the real kustomize, kubectl and Helm.

mod deploying;
mod flux;
mod helm;
mod kustomize;

use std::fs;

use kmanifest_testkit::tools;
use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, command, finish};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: nginx:1
";

/// A `PATH` with kustomize and Helm.
pub(crate) fn builders() -> Option<String> {
    let (kustomize, helm) = (tools::or_skip(tools::kustomize())?, tools::or_skip(tools::helm())?);
    Some(format!("{}:{}", kustomize.display(), helm.display()))
}

struct Tree {
    folder: TempDir,
    path: String,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Option<Self> {
        let tree = Self { folder: TempDir::new().unwrap(), path: builders()? };
        files.iter().for_each(|(name, text)| tree.write(name, text));
        Some(tree)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let file = self.folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn run(&self, arguments: &str) -> Run {
        finish(command(arguments).current_dir(&self.folder).env("PATH", &self.path), "")
    }

    fn diagnostics(&self, arguments: &str) -> Vec<Value> {
        let report = self.run(&format!("validate {arguments} -o json")).json();
        let lists = report["resources"].as_array().unwrap().iter().map(|row| &row["diagnostics"]);
        lists.chain([&report["notes"]]).flat_map(|list| list.as_array().unwrap().clone()).collect()
    }

    /// Each as `SEVERITY CODE FILE:LINE`.
    fn findings(&self, arguments: &str) -> Vec<String> {
        let describe = |it: &Value| {
            let [severity, code, file] =
                ["severity", "code", "file"].map(|field| it[field].as_str().unwrap_or(""));
            format!(
                "{severity} {code} {}:{}",
                file.trim_start_matches("./"),
                it["line"].as_u64().unwrap_or(0)
            )
        };
        let mut found: Vec<_> = self.diagnostics(arguments).iter().map(describe).collect();
        found.sort();
        found
    }
}

const NONE: [&str; 0] = [];

#[test]
fn other_tools_files_make_one_note_and_an_object_without_metadata_stays_an_error() {
    let Some(tree) = Tree::new(&[
        ("web.yaml", DEPLOYMENT),
        ("kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: []\n"),
        ("kubeconfig.yaml", "apiVersion: v1\nkind: Config\nclusters: []\n"),
        ("skaffold.yaml", "apiVersion: skaffold/v4beta1\nkind: Config\nmetadata: {name: a}\n"),
        ("alerts.yaml", "text: {{ template \"title\" . }}\n"),
        ("a.json", "{}"),
        ("b.yaml", "jobs: {}"),
    ]) else {
        return;
    };
    assert_eq!(tree.findings("."), ["note skipped-file :0"]);
    tree.write("lost.yaml", "apiVersion: v1\nkind: Namespace\n");
    tree.write("template.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ name }}\n");
    assert_eq!(
        tree.findings(".")[..2],
        ["error required lost.yaml:1", "error unrendered-template template.yaml:4"]
    );
}

#[test]
fn a_node_port_in_another_folder_may_be_for_another_cluster() {
    let service = |name| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\nspec: {{type: NodePort, ports: [{{port: 80, nodePort: 30080}}]}}\n"
        )
    };
    let files = [
        ("prod/a.yaml", &*service("a")),
        ("staging/b.yaml", &service("b")),
        ("staging/c.yaml", &service("c")),
    ];
    let Some(tree) = Tree::new(&files) else { return };
    assert_eq!(
        tree.findings("."),
        ["error duplicate-value staging/c.yaml:4", "warning duplicate-value staging/b.yaml:4"]
    );
}
