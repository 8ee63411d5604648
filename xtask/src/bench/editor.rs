//! A keystroke in a long file, beside yaml-language-server.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kmanifest::yaml;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::language_client::{LanguageClient, uri};
use kmanifest_testkit::{repository, tools};
use serde_json::{Value, json};

use super::median;
use super::offline::shown;
use super::workload::{Workload, read, renamed};
use crate::shell::command;

const LINES: usize = 2000;
const KEYSTROKES_IN_A_ROUND: usize = 10;
/// They let Node optimise the peer, and are not timed.
const FIRST_KEYSTROKES: usize = 20;
/// So long the peer waits for another keystroke before it validates.
const PEER_DELAY: f64 = 0.2;
/// The last letter of this field's name is deleted and typed in turn.
const FIELD: &str = "imagePullPolicy";

pub(super) fn run(ours: &Path, workload: &Workload, rounds: usize) -> Result<()> {
    let folder = workload.folder.path().join("editor");
    let (text, schema) = (deployments()?, workload.folder.path().join("deployment.json"));
    fs::create_dir(&folder)?;
    fs::write(folder.join("all.yaml"), &text)?;
    fs::write(&schema, deployment_schema()?.to_string())?;

    let [node, script] = tools::yaml_language_server()?;
    let mut peer = command(node, "");
    peer.arg(script).arg("--stdio");
    let off = json!({"enable": false});
    // Its globs do not reach into a temporary folder, whose name starts with a dot.
    let offline = json!([{"schemas": {uri(&schema): folder.join("all.yaml")}, "schemaStore": off, "kubernetesCRDStore": off}, {}, {}, {}]);
    let mut sessions = [
        Session::open(command(ours, "lsp"), Value::Null, &folder, &text)?,
        Session::open(peer, offline, &folder, &text)?,
    ];
    let mut times = [const { [Vec::new(), Vec::new()] }; 2];
    for round in 0..FIRST_KEYSTROKES + rounds * KEYSTROKES_IN_A_ROUND {
        for (session, [diagnostics, completion]) in sessions.iter_mut().zip(&mut times) {
            let pair = (session.until_completion()?, session.until_diagnostics()?);
            if round >= FIRST_KEYSTROKES {
                completion.push(pair.0);
                diagnostics.push(pair.1);
            }
        }
    }
    let [ours, theirs] = times.map(|times| times.map(median));
    println!(
        "| A keystroke in {} lines, until | kmanifest | yaml-language-server | Times as fast |",
        text.lines().count()
    );
    println!("|---|---|---|---|");
    for (name, ours, theirs) in [
        ("Diagnostics", ours[0], theirs[0]),
        ("The same, less the peer's delay", ours[0], theirs[0] - PEER_DELAY),
        ("Completion", ours[1], theirs[1]),
    ] {
        println!("| {name} | {} | {} | {:.1} |", shown(ours), shown(theirs), theirs / ours);
    }
    Ok(())
}

fn deployments() -> Result<String> {
    let mut one = read(&repository().join("examples/shop/storefront.yaml"))?.swap_remove(0);
    one["spec"]["template"]["spec"]["containers"][0][FIELD] = "Always".into();
    let one = [one];
    Ok(yaml::write_all(&renamed(&one, LINES.div_ceil(yaml::write_all(&one).lines().count()))))
}

/// From a real server. It has one kind, which spares the peer the search among all.
fn deployment_schema() -> Result<Value> {
    let plane = ControlPlane::start()?;
    let mut document =
        kmanifest_testkit::api::Api::connect(&plane.kubeconfig())?.get("/openapi/v3/apis/apps/v1")?;
    let definitions = document["components"]["schemas"].as_object_mut().context("no schemas")?;
    // As in the strict schemas that the peer would fetch.
    for definition in definitions.values_mut().filter(|it| it["properties"].is_object()) {
        definition["additionalProperties"] = false.into();
    }
    Ok(
        json!({"$ref": "#/components/schemas/io.k8s.api.apps.v1.Deployment", "components": document["components"]}),
    )
}

struct Session {
    client: LanguageClient,
    uri: String,
    version: u32,
    /// The line and the column of the last letter of the field, in the middle of the file.
    letter: (usize, usize),
}

impl Session {
    fn open(mut server: Command, configuration: Value, folder: &Path, text: &str) -> Result<Self> {
        let mut client = LanguageClient::start(&mut server)?;
        client.configuration = configuration;
        client.initialize(Some(folder), json!({"workspace": {"configuration": true}}))?;
        let uri = uri(&folder.join("all.yaml"));
        let document = json!({"uri": uri, "languageId": "yaml", "version": 0, "text": text});
        client.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        let mut later = text.lines().enumerate().skip(LINES / 2);
        let letter = later.find_map(|(line, text)| Some((line, text.find(FIELD)? + FIELD.len() - 1)));
        let mut session = Self { client, uri, version: 0, letter: letter.context("the field is absent")? };
        session.wait_for_diagnostics(false)?;
        Ok(session)
    }

    /// Deletes the letter. Only an answer that has the field counts.
    fn until_completion(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.replace(1, "")?;
        let place = json!({"textDocument": {"uri": self.uri}, "position": self.position(0)});
        let answer = self.client.request("textDocument/completion", place)?;
        let time = start.elapsed();
        let mut items = answer["result"]["items"].as_array().into_iter().flatten();
        ensure!(items.any(|item| item["label"] == FIELD), "`{FIELD}` is not offered: {answer}");
        self.wait_for_diagnostics(true)?;
        Ok(time)
    }

    /// Types the letter again, which clears the error.
    fn until_diagnostics(&mut self) -> Result<Duration> {
        let start = Instant::now();
        self.replace(0, &FIELD[FIELD.len() - 1..])?;
        self.wait_for_diagnostics(false)?;
        Ok(start.elapsed())
    }

    fn replace(&mut self, length: usize, text: &str) -> Result<()> {
        self.version += 1;
        let change =
            json!({"range": {"start": self.position(0), "end": self.position(length)}, "text": text});
        let document = json!({"uri": self.uri, "version": self.version});
        self.client
            .notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}))
    }

    fn position(&self, further: usize) -> Value {
        json!({"line": self.letter.0, "character": self.letter.1 + further})
    }

    fn wait_for_diagnostics(&mut self, is_faulty: bool) -> Result<()> {
        let line = self.letter.0;
        let fits = |published: &Value| {
            let mut all = published["diagnostics"].as_array().into_iter().flatten();
            all.any(|it| it["range"]["start"]["line"] == line) == is_faulty
        };
        self.client.wait_for("textDocument/publishDiagnostics", fits).map(drop)
    }
}
