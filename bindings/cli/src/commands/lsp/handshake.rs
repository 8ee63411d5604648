//! What client and server agree on. Only what is needed is read, so that no odd capability can spoil the start.

use std::path::PathBuf;

use lsp_server::Request;
use serde_json::{Value, json};

use super::actions::{FIX_ALL, QUICK_FIX};
use super::text::Encoding;
use super::uris;
use crate::settings;

/// The client sends only what has changed.
const INCREMENTAL: u8 = 2;

#[derive(Default)]
pub(super) struct Terms {
    pub(super) encoding: Encoding,
    pub(super) folders: Vec<PathBuf>,
    can_watch: bool,
}

impl Terms {
    pub(super) fn new(parameters: &Value) -> Self {
        let capabilities = &parameters["capabilities"];
        let mut offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let encoding = offered.find_map(|name| Encoding::ALL.into_iter().find(|it| name == it.name()));
        let mut folders = folders(&parameters["workspaceFolders"]);
        if folders.is_empty() {
            folders.extend(parameters["rootUri"].as_str().and_then(uris::path));
        }
        let can_watch = capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        Self { encoding: encoding.unwrap_or_default(), folders, can_watch }
    }

    pub(super) fn answer(&self) -> Value {
        json!({
            "serverInfo": {"name": "kmanifest", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding.name(),
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
                "completionProvider": {},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": [QUICK_FIX, FIX_ALL]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    /// Asks to be told of the files that change outside the editor.
    pub(super) fn watch(&self) -> Option<Request> {
        let names = ["*.{yaml,yml,json,tpl}", "Kustomization", settings::FILE_NAME];
        let watchers = names.map(|name| json!({"globPattern": format!("**/{name}")}));
        let registration = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
        let parameters = json!({"registrations": [registration]});
        self.can_watch.then(|| Request::new(1.into(), "client/registerCapability".to_owned(), parameters))
    }

    pub(super) fn change_folders(&mut self, event: &Value) {
        let removed = folders(&event["removed"]);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(folders(&event["added"]));
    }
}

fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| uris::path(folder["uri"].as_str()?)).collect()
}
