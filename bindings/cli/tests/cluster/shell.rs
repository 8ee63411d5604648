use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use kmanifest_testkit::control_plane::ControlPlane;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Shell<'a> {
    pub(crate) plane: &'a ControlPlane,
    pub(crate) namespace: String,
    kubectl: PathBuf,
    home: TempDir,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    pub(crate) fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub(crate) fn rows(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"));
        report["resources"].as_array().unwrap().clone()
    }

    /// Checks the exit status, and the status of each row.
    #[track_caller]
    pub(crate) fn is(self, status: i32, rows: &str) -> Self {
        let found: Vec<_> =
            self.rows().iter().map(|row| row["status"].as_str().unwrap().to_owned()).collect();
        assert_eq!((self.status, &*found.join(" ")), (Some(status), rows), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "no `{words}` in {}{}",
            self.out,
            self.err
        );
        self
    }
}

impl<'a> Shell<'a> {
    pub(crate) fn new(plane: &'a ControlPlane, kubectl: &Path, namespace: &str) -> Self {
        assert_eq!(
            plane.post("/api/v1/namespaces", &json!({"metadata": {"name": namespace}})).unwrap().0,
            201
        );
        let home = TempDir::new().unwrap();
        let mut kubeconfig: Value = serde_json::from_slice(&fs::read(plane.kubeconfig()).unwrap()).unwrap();
        kubeconfig["contexts"][0]["context"]["namespace"] = namespace.into();
        fs::write(home.path().join("kubeconfig"), kubeconfig.to_string()).unwrap();
        Self { plane, namespace: namespace.to_owned(), kubectl: kubectl.to_owned(), home }
    }

    pub(crate) fn start(&self, arguments: &str, input: &str) -> Child {
        self.spawn(Path::new(env!("CARGO_BIN_EXE_kmanifest")), arguments, input)
    }

    /// Runs `kmanifest ARGUMENTS -o json`.
    pub(crate) fn run(&self, arguments: &str, input: &str) -> Run {
        Run::of(self.start(&format!("{arguments} -o json"), input))
    }

    /// Runs `kmanifest ARGUMENTS`.
    pub(crate) fn text(&self, arguments: &str, input: &str) -> Run {
        Run::of(self.start(arguments, input))
    }

    /// Runs `kmanifest render ARGUMENTS`.
    pub(crate) fn render(&self, arguments: &str, input: &str) -> Run {
        self.text(&format!("render {arguments}"), input)
    }

    pub(crate) fn try_kubectl(&self, arguments: &str, input: &str) -> Run {
        Run::of(self.spawn(&self.kubectl, arguments, input))
    }

    #[track_caller]
    pub(crate) fn kubectl(&self, arguments: &str, input: &str) -> Run {
        let run = self.try_kubectl(arguments, input);
        assert_eq!(run.status, Some(0), "kubectl {arguments}: {}{}", run.out, run.err);
        run
    }

    /// Reads an object such as `configmaps/a` or `apps/v1/deployments/a`. It is null if there is none.
    pub(crate) fn live(&self, name: &str) -> Value {
        self.plane.get(&self.path(name)).unwrap_or_default()
    }

    /// A merge patch by the manager `other`.
    #[track_caller]
    pub(crate) fn patch(&self, name: &str, patch: Value) {
        let path = format!("{}?fieldManager=other", self.path(name));
        let (status, answer) =
            self.plane.request("PATCH", &path, "application/merge-patch+json", &patch.to_string()).unwrap();
        assert_eq!(status, 200, "{answer}");
    }

    fn path(&self, name: &str) -> String {
        match name.split_once("/v1/") {
            Some((group, name)) => format!("/apis/{group}/v1/namespaces/{}/{name}", self.namespace),
            None => format!("/api/v1/namespaces/{}/{name}", self.namespace),
        }
    }

    /// `NAMESPACE` stands for that of the scenario, which is also that of the context.
    fn spawn(&self, program: &Path, arguments: &str, input: &str) -> Child {
        let mut command = Command::new(program);
        command.args(arguments.replace("NAMESPACE", &self.namespace).split(' ')).env_clear();
        command
            .env("KUBECONFIG", self.home.path().join("kubeconfig"))
            .env("HOME", self.home.path())
            .env("KUBECTL_APPLYSET", "true");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that refuses its arguments never reads its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child
    }
}

pub(crate) fn config_map(name: &str, data: &str) -> String {
    format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {{{data}}}\n")
}

/// `container` holds further fields of its only container.
pub(crate) fn deployment(replicas: u32, container: &str) -> String {
    format!(
        "---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec:
      containers: [{{name: web, image: 'web:1', {container}}}]
"
    )
}
