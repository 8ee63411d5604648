//! Drives `kmanifest serve` with the real kubectl and Helm.
#![cfg(unix)]

mod helm;
mod kubectl;
mod safety;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use kmanifest_testkit::tools;
use tempfile::TempDir;

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: 'shop:1', env: [{name: A, value: a}]}]}
";

struct Served {
    folder: TempDir,
    server: Child,
}

impl Served {
    fn start(files: &[(&str, &str)], arguments: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut server = serve(&folder, arguments).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = String::new();
        BufReader::new(server.stderr.as_mut().unwrap()).read_line(&mut said).unwrap();
        assert!(said.starts_with("serving https://127.0.0.1:"), "{said}");
        Self { folder, server }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, program: impl Into<PathBuf>, arguments: &str) -> Command {
        let mut command = Command::new(program.into());
        command.args(arguments.split(' ')).current_dir(self.folder.path());
        command.env_clear().env("HOME", self.folder.path()).env("KUBECONFIG", self.path("config"));
        command
    }

    /// What it prints. It has to succeed with no warning.
    #[track_caller]
    fn kubectl(&self, arguments: &str) -> String {
        succeeded(self.command(tools::kubernetes("kubectl").unwrap(), arguments))
    }

    #[track_caller]
    fn kubectl_fails(&self, arguments: &str) -> String {
        let Output { status, stderr, .. } =
            self.command(tools::kubernetes("kubectl").unwrap(), arguments).output().unwrap();
        assert!(!status.success(), "{arguments}");
        String::from_utf8(stderr).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn serve(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kmanifest"));
    command
        .args(["serve", "--write-kubeconfig", "config"])
        .args(arguments.split_whitespace())
        .current_dir(folder);
    command
}

#[track_caller]
fn succeeded(mut command: Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn has_kubectl() -> bool {
    tools::or_skip(tools::kubernetes("kubectl")).is_some()
}
