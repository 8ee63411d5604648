//! A workspace, and an editor that has it open.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use kmanifest_testkit::language_client::{LanguageClient, uri};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Editor {
    pub(crate) client: LanguageClient,
    folder: TempDir,
    version: u32,
}

/// It trusts every workspace of these tests.
pub(crate) fn server(arguments: &[&str]) -> Command {
    let mut command = default_server(arguments);
    command.arg("--trust").arg(std::env::temp_dir());
    command
}

pub(crate) fn default_server(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kmanifest"));
    command.arg("lsp").args(arguments).env("PATH", "").env("KMANIFEST_OFFLINE", "1").stderr(Stdio::piped());
    command
}

/// Each as `LINE CODE`, with lines from 1.
pub(crate) fn summary(published: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        format!("{} {}", it["range"]["start"]["line"].as_u64().unwrap() + 1, it["code"].as_str().unwrap())
    };
    let mut all: Vec<_> = published["diagnostics"].as_array().unwrap().iter().map(describe).collect();
    all.sort();
    all
}

pub(crate) fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

impl Editor {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::with(server(&[]), json!({}), files)
    }

    pub(crate) fn with(server: Command, capabilities: Value, files: &[(&str, &str)]) -> Self {
        let mut editor = Self::unstarted(server, files);
        editor.client.initialize(Some(editor.folder.path()), capabilities).unwrap();
        editor
    }

    pub(crate) fn unstarted(mut server: Command, files: &[(&str, &str)]) -> Self {
        let folder = TempDir::with_prefix("café 100% ").unwrap();
        let editor = Self { client: LanguageClient::start(&mut server).unwrap(), folder, version: 0 };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A name with a colon is a URI already.
    pub(crate) fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { uri(&self.path(name)) }
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Gives its first diagnostics.
    pub(crate) fn open(&mut self, name: &str) -> Value {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        self.version += 1;
        let document =
            json!({"uri": self.uri(name), "languageId": "yaml", "version": self.version, "text": text});
        self.client.notify("textDocument/didOpen", json!({"textDocument": document})).unwrap();
        self.latest()
    }

    /// Gives the diagnostics of the new text.
    pub(crate) fn change(&mut self, name: &str, changes: Value) -> Value {
        self.version += 1;
        let document = json!({"uri": self.uri(name), "version": self.version});
        let parameters = json!({"textDocument": document, "contentChanges": changes});
        self.client.notify("textDocument/didChange", parameters).unwrap();
        self.latest()
    }

    pub(crate) fn retype(&mut self, name: &str, text: &str) -> Vec<String> {
        summary(&self.change(name, json!([{"text": text}])))
    }

    pub(crate) fn save(&mut self, name: &str, text: &str) {
        self.write(name, text);
        self.client.notify("textDocument/didSave", json!({"textDocument": {"uri": self.uri(name)}})).unwrap();
    }

    fn latest(&mut self) -> Value {
        self.client.wait_for("textDocument/publishDiagnostics", |it| it["version"] == self.version).unwrap()
    }

    /// Waits until a file has just these findings.
    pub(crate) fn expect(&mut self, name: &str, findings: &[&str]) -> Value {
        let uri = self.uri(name);
        self.until(|sent| {
            sent.iter().rfind(|it| it["uri"] == uri).filter(|it| summary(it) == findings).copied()
        })
    }

    /// The message to the user that has these words.
    pub(crate) fn message(&mut self, words: &str) -> Value {
        self.until(|sent| {
            sent.iter().find(|it| it["message"].as_str().is_some_and(|it| it.contains(words))).copied()
        })
    }

    /// `find` gets the parameters of all that the server has sent.
    fn until(&mut self, find: impl for<'a> Fn(&[&'a Value]) -> Option<&'a Value>) -> Value {
        loop {
            match find(&Vec::from_iter(self.client.transcript.iter().map(|it| &it["params"]))) {
                Some(found) => return found.clone(),
                None => drop(self.client.receive().unwrap()),
            }
        }
    }

    pub(crate) fn ask(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let parameters = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        self.client.request(&format!("textDocument/{method}"), parameters).unwrap()["result"].take()
    }

    pub(crate) fn actions(&mut self, name: &str, line: u32, only: &str) -> Vec<Value> {
        let context = json!({"diagnostics": [], "only": [only]});
        let parameters =
            json!({"textDocument": {"uri": self.uri(name)}, "range": range(line, 0, 0), "context": context});
        serde_json::from_value(
            self.client.request("textDocument/codeAction", parameters).unwrap()["result"].take(),
        )
        .unwrap()
    }

    pub(crate) fn edits<'a>(&self, name: &str, action: &'a Value) -> &'a Value {
        &action["edit"]["changes"][self.uri(name)]
    }
}
