//! The real kubectl as a reader of files, with no server.

use std::path::{Path, PathBuf};
use std::process::Command;

use kmanifest_testkit::tools;
use serde_json::Value;

pub(crate) struct Kubectl(PathBuf);

impl Kubectl {
    pub(crate) fn find() -> Option<Self> {
        tools::or_skip(tools::kubernetes("kubectl")).map(Self)
    }

    pub(crate) fn read_file(&self, file: &Path) -> Result<Vec<Value>, String> {
        let arguments = [
            "patch",
            "--local",
            "--type=merge",
            "--patch={}",
            "--output=json",
            "--show-managed-fields",
            "--filename",
        ];
        let output = Command::new(&self.0).args(arguments).arg(file).env("KUBECONFIG", "").output().unwrap();
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect())
    }

    pub(crate) fn read(&self, text: &str) -> Result<Vec<Value>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        self.read_file(file.path())
    }
}
