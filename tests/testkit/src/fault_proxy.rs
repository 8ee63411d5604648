//! A proxy on loopback in front of a real API server, which spoils the requests that a test picks.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::control_plane::ControlPlane;
use crate::http_server::{HttpServer, Incoming, begin, chunk, hang_up, reply};

/// What happens to a request.
#[derive(Clone)]
pub enum Fault {
    /// This status comes back, and the server sees nothing.
    Refuse(u16),
    /// 429 comes back with a `Retry-After` of so many seconds.
    Throttle(u64),
    /// The server acts, and this status comes back in place of its answer.
    FailAfter(u16),
    /// The connection closes, and the server sees nothing.
    DropBefore,
    /// The server acts, and the connection closes with no answer.
    DropAfter,
    /// The connection closes after so many whole lines of the answer, and half of the next.
    CutAfterLines(usize),
    /// A watch starts, and then says that its version is too old.
    ExpireWatch,
    /// The server acts, and its answer is held back for so long.
    Delay(Duration),
    /// This runs first, as another writer that comes just ahead.
    Preceded(Arc<dyn Fn() + Send + Sync>),
}

/// A request that reached the proxy.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The method, a space, and the path with its query.
    pub line: String,
    /// The real server's status, if it got the request.
    pub status: Option<u16>,
}

type Rule = Box<dyn FnMut(&str) -> Option<Fault> + Send>;

#[derive(Default)]
struct State {
    rules: Vec<Rule>,
    seen: Vec<Seen>,
    faults: usize,
}

/// It passes the client's own credentials on.
pub struct FaultProxy {
    /// The side that clients talk to.
    pub front: HttpServer,
    state: Arc<Mutex<State>>,
}

impl FaultProxy {
    /// Spoils nothing yet.
    pub fn start(plane: &ControlPlane) -> Result<Self> {
        let certificate = std::fs::read(plane.kubeconfig().with_file_name("server.crt"))?;
        let config = ureq::Agent::config_builder().tls_config(crate::api::trusting(&certificate)?);
        let agent = config.proxy(None).http_status_as_error(false).build().into();
        let state = Arc::<Mutex<State>>::default();
        let relay = Relay { agent, url: plane.url().to_owned(), state: state.clone() };
        Ok(Self { front: HttpServer::start(move |request, out| relay.handle(request, out))?, state })
    }

    /// Spoils the next `times` requests whose [`Seen::line`] holds each word of `words`.
    pub fn inject(&self, words: &str, mut times: usize, fault: Fault) {
        let words = words.to_owned();
        self.inject_with(move |line| {
            times = times.checked_sub(1).filter(|_| holds(line, &words))?;
            Some(fault.clone())
        });
    }

    /// Asks `rule` about the [`Seen::line`] of each request that no earlier rule spoils.
    pub fn inject_with(&self, rule: impl FnMut(&str) -> Option<Fault> + Send + 'static) {
        lock(&self.state).rules.push(Box::new(rule));
    }

    /// Forgets the rules and the requests. Gives how many were spoilt.
    pub fn reset(&self) -> usize {
        std::mem::take(&mut *lock(&self.state)).faults
    }

    /// The requests whose line holds each word of `words`.
    pub fn seen(&self, words: &str) -> Vec<Seen> {
        lock(&self.state).seen.iter().filter(|seen| holds(&seen.line, words)).cloned().collect()
    }
}

struct Relay {
    agent: ureq::Agent,
    url: String,
    state: Arc<Mutex<State>>,
}

impl Relay {
    fn handle(&self, request: &Incoming, out: &mut dyn Write) -> io::Result<()> {
        let line = format!("{} {}", request.method, request.path);
        let fault = self.pick(&line);
        let unseen = |answer| {
            lock(&self.state).seen.push(Seen { line: line.clone(), status: None });
            answer
        };
        match &fault {
            Some(Fault::Refuse(status)) => {
                return unseen(Ok(())).and(reply(out, *status, &[], "no upstream"));
            }
            Some(Fault::Throttle(seconds)) => {
                return unseen(Ok(())).and(reply(out, 429, &[&format!("Retry-After: {seconds}")], ""));
            }
            Some(Fault::DropBefore) => return unseen(hang_up()),
            Some(Fault::ExpireWatch) => {
                let status =
                    json!({"kind": "Status", "code": 410, "reason": "Expired", "message": "too old"});
                let event = format!("{}\n", json!({"type": "ERROR", "object": status}));
                return unseen(Ok(())).and(reply(out, 200, &[], &event));
            }
            Some(Fault::Preceded(rival)) => rival(),
            _ => {}
        }
        let (status, body) = self.forward(request).map_err(io::Error::other)?;
        lock(&self.state).seen.push(Seen { line, status: Some(status) });
        match fault {
            Some(Fault::FailAfter(status)) => reply(out, status, &[], "no upstream"),
            Some(Fault::DropAfter) => hang_up(),
            Some(Fault::CutAfterLines(lines)) => pass_on(status, body, lines, out),
            Some(Fault::Delay(time)) => {
                std::thread::sleep(time);
                pass_on(status, body, usize::MAX, out)
            }
            _ => pass_on(status, body, usize::MAX, out),
        }
    }

    fn pick(&self, line: &str) -> Option<Fault> {
        let mut state = lock(&self.state);
        let fault = state.rules.iter_mut().find_map(|rule| rule(line))?;
        state.faults += 1;
        Some(fault)
    }

    fn forward(&self, request: &Incoming) -> Result<(u16, impl Read + use<>)> {
        let address = format!("{}{}", self.url, request.path);
        let mut builder = ureq::http::Request::builder().method(request.method.as_str()).uri(address);
        for name in ["accept", "authorization", "content-type", "user-agent"] {
            builder = builder.header(name, request.header(name));
        }
        let response = match request.body.as_str() {
            "" => self.agent.run(builder.body(())?),
            body => self.agent.run(builder.body(body)?),
        }?;
        Ok((response.status().as_u16(), response.into_body().into_reader()))
    }
}

fn pass_on(status: u16, body: impl Read, whole_lines: usize, out: &mut dyn Write) -> io::Result<()> {
    begin(out, status)?;
    for (index, line) in BufReader::new(body).split(b'\n').enumerate() {
        let line = [line?, vec![b'\n']].concat();
        if index == whole_lines {
            return chunk(out, &line[..line.len().div_ceil(2)]).and(hang_up());
        }
        chunk(out, &line)?;
    }
    chunk(out, &[])
}

fn holds(line: &str, words: &str) -> bool {
    words.split_whitespace().all(|word| line.contains(word))
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
