//! The editor's side of the Language Server Protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

/// Only a server that hangs takes so long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A running server. It is stopped when this is dropped.
pub struct LanguageClient {
    /// The process.
    pub server: Child,
    /// The answer to the server's `workspace/configuration`.
    pub configuration: Value,
    /// All that the server has sent.
    pub transcript: Vec<Value>,
    incoming: Receiver<Value>,
    /// The notifications that came while an answer was waited for.
    unread: VecDeque<Value>,
    last_id: u32,
}

/// The URI of an absolute path.
pub fn uri(path: &Path) -> String {
    let escaped = |byte: &u8| match byte.is_ascii_alphanumeric() || b"/._-".contains(byte) {
        true => char::from(*byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_encoded_bytes().iter().map(escaped).collect::<String>())
}

impl LanguageClient {
    /// Starts the server, and says nothing yet.
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(server.stdout.take().context("no output")?);
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it)));
        let (configuration, transcript, unread) = Default::default();
        Ok(Self { server, configuration, transcript, incoming, unread, last_id: 0 })
    }

    /// Opens a workspace, and gives the server's capabilities.
    pub fn initialize(&mut self, folder: Option<&Path>, capabilities: Value) -> Result<Value> {
        let parameters = json!({"processId": null, "rootUri": folder.map(uri), "capabilities": capabilities});
        let mut answer = self.request("initialize", parameters)?;
        self.notify("initialized", json!({}))?;
        Ok(answer["result"]["capabilities"].take())
    }

    /// Sends any text as one message.
    pub fn send(&mut self, body: &str) -> Result<()> {
        let input = self.server.stdin.as_mut().context("no input")?;
        Ok(input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, parameters: Value) -> Result<()> {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": parameters}).to_string())
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters})
                .to_string(),
        )?;
        loop {
            let message = self.receive()?;
            if message["id"] == self.last_id && message["method"].is_null() {
                return Ok(message);
            }
            self.unread.push_back(message);
        }
    }

    /// Passes over the server's messages up to one with this method that fits, and gives its parameters.
    pub fn wait_for(&mut self, method: &str, fits: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let mut message = self.unread.pop_front().map_or_else(|| self.receive(), Ok)?;
            if message["method"] == method && fits(&message["params"]) {
                return Ok(message["params"].take());
            }
        }
    }

    /// Waits for one more message.
    pub fn receive(&mut self) -> Result<Value> {
        let last =
            || Vec::from_iter(self.transcript.iter().rev().take(3).map(Value::to_string)).join("\nafter ");
        let message =
            self.incoming.recv_timeout(PATIENCE).with_context(|| format!("nothing came after {}", last()))?;
        if !message["id"].is_null() && !message["method"].is_null() {
            let result = (message["method"] == "workspace/configuration").then_some(&self.configuration);
            self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string())?;
        }
        self.transcript.push(message.clone());
        Ok(message)
    }
}

impl Drop for LanguageClient {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<_> = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
