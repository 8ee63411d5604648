use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const XR: &str = "{apiVersion: example.com/v1, kind: App, metadata: {name: shop, namespace: web}}";

/// A working folder with `xr.yaml`, and the example in `example/`.
pub(crate) struct Folder(TempDir);

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in ["xr", "composition", "xrd", "observed"] {
            let file = kmanifest_testkit::repository().join(format!("examples/composition/{name}.yaml"));
            folder.write(&format!("example/{name}.yaml"), fs::read_to_string(file).unwrap());
        }
        folder.write("xr.yaml", XR);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: impl ToString) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.to_string()).unwrap();
        self
    }

    /// Writes `composition.yaml`.
    pub(crate) fn compose(&self, step: Value) -> &Self {
        self.write("composition.yaml", composition("App", step))
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kmanifest"));
        command.arg("render").args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        // Neither may be used: that proxy has no address, and that kubeconfig is no kubeconfig.
        command.env("HTTP_PROXY", "http://:0").env("KUBECONFIG", self.path("xr.yaml"));
        let output = command.stdin(Stdio::null()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub(crate) fn render(&self, flags: &str) -> Run {
        self.run(&format!("xr.yaml composition.yaml {flags}"))
    }

    pub(crate) fn example(&self, flags: &str) -> Run {
        self.run(&format!("example/xr.yaml example/composition.yaml {flags}"))
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn documents(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{}", self.err);
        kmanifest::yaml::read(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn of_kind(&self, kind: &str) -> Value {
        let found = self.documents().into_iter().find(|document| document["kind"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} in {}", self.out))
    }

    /// Checks the exit status, and words on standard error.
    #[track_caller]
    pub(crate) fn ends(self, status: i32, words: &str) -> Self {
        assert!(self.status == Some(status) && self.err.contains(words), "no {status}, `{words}`: {self:#?}");
        self
    }
}

pub(crate) fn composition(kind: &str, step: Value) -> String {
    kmanifest::yaml::write(&json!({
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": kind.to_lowercase()},
        "spec": {"compositeTypeRef": {"apiVersion": "example.com/v1", "kind": kind}, "pipeline": [step]},
    }))
}

pub(crate) fn step(function: &str, input: Value) -> Value {
    json!({"step": "only", "functionRef": {"name": function}, "input": input})
}

/// Composes one object under the key `it`. `fields` are lines of its template.
pub(crate) fn template(api_version: &str, kind: &str, fields: &str) -> Value {
    let text = format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  annotations:\n    \
         gotemplating.fn.crossplane.io/composition-resource-name: it\n{fields}\n"
    );
    step("function-go-templating", json!({"source": "Inline", "inline": {"template": text}}))
}

/// Gives a step the credential `login`, from [`LOGIN`].
pub(crate) fn with_login(mut step: Value) -> Value {
    step["credentials"] =
        json!([{"name": "login", "source": "Secret", "secretRef": {"namespace": "web", "name": "login"}}]);
    step
}

/// Its password is `tr0ub4dor`.
pub(crate) const LOGIN: &str =
    "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: web}, data: {password: dHIwdWI0ZG9y}}";
