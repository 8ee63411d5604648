//! The in-memory cluster on a loopback port.

use std::path::PathBuf;

use kmanifest::{Code, Error};
use kmanifest_host::serve::{self, ServeOptions};
use napi_derive::napi;
use serde_json::json;
use tempfile::TempDir;

use crate::Session;

/// A served cluster, and the folder of its kubeconfig.
#[napi]
#[derive(Default)]
pub struct Server {
    running: Option<(serve::Server, TempDir)>,
}

#[napi]
impl Server {
    /// One that has not started yet.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Serves the session's schemas, and answers with the URL and the kubeconfig's text and path.
    #[napi(catch_unwind)]
    pub fn start(&mut self, session: &Session, ready_at_once: bool) -> String {
        kmanifest_javascript::answer(|| {
            let mut options = ServeOptions::default();
            options.memory.schemas = session.inner.schemas().clone();
            options.memory.ready_at_once = ready_at_once;
            let (server, (folder, file)) = (serve::Server::start(options)?, temporary_file()?);
            server.write_kubeconfig(&file)?;
            let answer =
                json!({"url": server.url(), "text": server.kubeconfig(), "path": file.to_string_lossy()});
            self.running = Some((server, folder));
            Ok(answer)
        })
    }

    /// Stops it, and removes the kubeconfig.
    #[napi(catch_unwind)]
    pub fn free(&mut self) {
        self.running = None;
    }
}

/// In a folder of its own, which also takes the lock file that kubectl makes beside a kubeconfig.
fn temporary_file() -> Result<(TempDir, PathBuf), Error> {
    let folder = TempDir::with_prefix("kmanifest-").map_err(|error| {
        Error::new(
            Code::Unwritable,
            format!("no temporary folder can be made for the kubeconfig: {}", error.kind()),
        )
    })?;
    let file = folder.path().join("kubeconfig");
    Ok((folder, file))
}
