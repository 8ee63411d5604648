//! The jobs that the bindings drive, with this file as the host language.

mod edits;
mod handles;
mod options;
mod scenarios;
mod strategic_edits;

use std::task::{Context, Poll, Waker};

use kmanifest::api::Failure;
use kmanifest::api::jobs::{Connection, Host, Job, JobState, Need, NeedKind};
use kmanifest::cluster::{MemoryCluster, Request, Transport};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

/// What the network does to one request.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Answered,
    /// The server acts, and its answer is lost.
    Lost,
}

struct Stage {
    cluster: MemoryCluster,
    connection: Connection,
    settings: Value,
    logs: Vec<String>,
    now: f64,
}

fn host() -> Host {
    Host { schemas: Schemas::default(), files: None, network: None, columns: ColumnUnit::Characters }
}

impl Stage {
    fn new() -> Self {
        let connection = Connection::open(json!({}), &host()).unwrap();
        Self {
            cluster: MemoryCluster::default(),
            connection,
            settings: json!({}),
            logs: Vec::new(),
            now: 1e9,
        }
    }

    fn run(&mut self, operation: &str, request: Value) -> Result<Value, Failure> {
        self.run_with(operation, request, |_, _| Fate::Answered)
    }

    fn run_with(
        &mut self,
        operation: &str,
        request: Value,
        mut fate: impl FnMut(&Need, &MemoryCluster) -> Fate,
    ) -> Result<Value, Failure> {
        let mut job = Job::start(&self.connection, self.settings.clone(), operation, request, host())?;
        let mut replies = Vec::new();
        loop {
            let step = job.poll(json!({"now": self.now, "replies": replies}), Waker::noop())?;
            self.logs.extend(step.logs.into_iter().map(|record| record.message));
            if step.state != JobState::Waiting {
                return step.failure.map_or(Ok(step.answer), Err);
            }
            // Nothing changes while a job waits here, so a watch gets no answer.
            let sends =
                step.needs.iter().filter(|it| it.kind == NeedKind::Send && !it.path.contains("watch="));
            replies = sends.map(|need| self.reply(need, fate(need, &self.cluster))).collect();
            if replies.is_empty() {
                self.now += step.sleep_seconds.unwrap() + 1e-3;
            }
        }
    }

    fn reply(&self, need: &Need, fate: Fate) -> Value {
        let request = Request::new(&need.method, &need.path).with_body("", need.text.clone());
        let request = need.headers.iter().fold(request, |sent, it| sent.with_header(&it.name, &it.value));
        let (status, headers, text) = send(&self.cluster, request);
        match fate {
            Fate::Answered => json!({"id": need.id, "status": status, "headers": headers, "text": text}),
            Fate::Lost => json!({"id": need.id, "error": {"kind": "broken", "message": "reset"}}),
        }
    }

    fn create(&mut self, object: Value) -> Value {
        self.run("create", json!({"object": object})).unwrap()["object"].take()
    }

    fn get(&mut self, kind: &str, name: &str) -> Value {
        self.run("get", json!({"target": {"kind": kind, "name": name}})).unwrap()["object"].take()
    }
}

fn send(cluster: &MemoryCluster, request: Request) -> (u16, Value, String) {
    let mut response = at_once(cluster.send(request)).unwrap();
    let body = at_once(response.body.next()).unwrap().unwrap();
    let headers =
        response.headers.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
    (response.status, headers, String::from_utf8(body).unwrap())
}

fn at_once<T>(work: impl Future<Output = T>) -> T {
    match std::pin::pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => panic!("the cluster in memory answers at once"),
    }
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}
