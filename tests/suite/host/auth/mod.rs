//! Every way to authenticate. No test reads this machine's variables or kubeconfig.

mod kubeconfigs;
mod oidc;
mod openshift;
#[cfg(unix)]
mod plugins;
mod pods;
mod real_server;
mod tls;
mod transport;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest::cluster::{Request, Transport, TransportError};
use kmanifest::{Code, Error};
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::http_server::{HttpServer, reply};
use serde_json::{Value, json};

use crate::support::options;

/// Part of every credential in these tests, and of no error.
const SECRET: &str = "hunter2";

fn with_variables(variables: &[(&str, &str)]) -> ConnectOptions {
    let variables = variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned()));
    options!(ConnectOptions { environment: Some(variables.collect()) })
}

fn cluster_of(server: &HttpServer) -> Value {
    json!({"server": server.url(), "certificate-authority-data": STANDARD.encode(server.certificate())})
}

fn kubeconfig(cluster: Value, user: Value) -> Value {
    json!({
        "current-context": "main",
        "clusters": [{"name": "main", "cluster": cluster}],
        "users": [{"name": "main", "user": user}],
        "contexts": [{"name": "main", "context": {"cluster": "main", "user": "main"}}],
    })
}

fn with_value(cluster: Value, user: Value) -> ConnectOptions {
    let mut options = with_variables(&[]);
    options.kubeconfig_value = Some(kubeconfig(cluster, user));
    options
}

/// Answers with the `Authorization` header, and with 401 for the path `/401`.
fn echo_server() -> HttpServer {
    HttpServer::start(|request, out| {
        reply(out, if request.path == "/401" { 401 } else { 200 }, &[], request.header("authorization"))
    })
    .unwrap()
}

async fn connect(options: &ConnectOptions) -> HttpsTransport {
    let transport = HttpsTransport::connect(options).await.unwrap();
    assert!(!format!("{transport:?} {options:?}").contains(SECRET));
    transport
}

async fn send(transport: &HttpsTransport, request: Request) -> Result<(u16, String), TransportError> {
    let (mut response, mut body) = (transport.send(request).await?, Vec::new());
    while let Some(chunk) = response.body.next().await {
        body.extend(chunk?);
    }
    Ok((response.status, String::from_utf8(body).unwrap()))
}

async fn get(transport: &HttpsTransport, path: &str) -> Result<String, TransportError> {
    let answer = send(transport, Request::new("GET", path)).await;
    assert!(answer.as_ref().err().is_none_or(|error| !error.message.contains(SECRET)), "{answer:?}");
    Ok(answer?.1)
}

async fn assert_refused(options: &ConnectOptions, code: Code, words: &str) {
    let error: Error = HttpsTransport::connect(options).await.unwrap_err();
    let all = format!("{:?}", error.diagnostic());
    assert!(error.code() == code && all.contains(words), "wanted {words}: {all}");
    assert!(error.diagnostic().help.is_some() && !all.contains(SECRET), "{all}");
}
