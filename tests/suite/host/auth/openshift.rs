//! The login, against a server of the tests' own that follows OpenShift's documented exchange.

use std::sync::Mutex;

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};

use super::*;

fn parameter<'a>(form: &'a str, name: &str) -> &'a str {
    form.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).unwrap_or_default()
}

/// After the right password it redirects to `landing`.
fn login_server(landing: String) -> HttpServer {
    let challenge = Mutex::new(String::new());
    HttpServer::start(move |request, out| {
        let mut challenge = challenge.lock().unwrap();
        if request.method == "POST" {
            let proof =
                URL_SAFE_NO_PAD.encode(digest(&SHA256, parameter(&request.body, "code_verifier").as_bytes()));
            let form = ["grant_type", "code"].map(|name| parameter(&request.body, name));
            return match proof == *challenge && form == ["authorization_code", "a%2Fb"] {
                true => reply(out, 200, &[], r#"{"access_token": "sha256-hunter2"}"#),
                false => reply(out, 400, &[], &request.body),
            };
        }
        let query = ["client_id", "response_type", "code_challenge_method"]
            .map(|name| parameter(&request.path, name));
        if query != ["openshift-challenging-client", "code", "S256"]
            || request.header("x-csrf-token").is_empty()
            || request.header("authorization") != format!("Basic {}", STANDARD.encode("ann:hunter2"))
        {
            return reply(out, 401, &[], request.header("authorization"));
        }
        *challenge = parameter(&request.path, "code_challenge").to_owned();
        reply(out, 302, &[&format!("Location: {landing}")], "")
    })
    .unwrap()
}

fn api_server(login_url: &str) -> HttpServer {
    let metadata = json!({
        "authorization_endpoint": format!("{login_url}/oauth/authorize"),
        "token_endpoint": format!("{login_url}/oauth/token"),
    });
    HttpServer::start(move |request, out| match request.path.as_str() {
        "/.well-known/oauth-authorization-server" => reply(out, 200, &[], &metadata.to_string()),
        _ => reply(out, 200, &[], request.header("authorization")),
    })
    .unwrap()
}

fn login(api: &HttpServer, trusted: &[&HttpServer], password: &str) -> ConnectOptions {
    let bundle: String = trusted.iter().map(|server| server.certificate()).collect();
    let cluster = json!({"server": api.url(), "certificate-authority-data": STANDARD.encode(bundle)});
    let mut options = with_value(cluster, json!({"token": "stale"}));
    (options.username, options.password) = (Some("ann".into()), Some(password.into()));
    options
}

#[tokio::test]
async fn a_password_is_traded_for_a_token_and_is_not_kept() {
    let landing = echo_server();
    let oauth = login_server(format!("{}/implicit?code=a%2Fb&state=", landing.url()));
    let api = api_server(&oauth.url());
    let transport = connect(&login(&api, &[&api, &oauth], SECRET)).await;
    assert_eq!(get(&transport, "/").await.unwrap(), "Bearer sha256-hunter2");
    assert_eq!(landing.connections(), 0);

    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    transport.write_kubeconfig(&file).unwrap();
    let written: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert_eq!(written["users"][0]["user"], json!({"token": "sha256-hunter2"}));
    assert_refused(&login(&api, &[&api, &oauth], "hunter22"), Code::Unauthorized, "login of `ann`").await;
}

#[tokio::test]
async fn a_login_that_goes_astray_sends_the_password_no_further() {
    let elsewhere = echo_server();
    for (query, code, words) in [
        ("", Code::InvalidCredentials, "redirects elsewhere"),
        ("?error=access_denied", Code::Unauthorized, "refuses"),
        ("?code=hunter2", Code::Unauthorized, "no token"),
    ] {
        let oauth = login_server(format!("{}/{query}", elsewhere.url()));
        let api = api_server(&oauth.url());
        assert_refused(&login(&api, &[&api, &oauth, &elsewhere], SECRET), code, words).await;
    }
    assert_eq!(elsewhere.connections(), 0);

    let untrusted = api_server(&elsewhere.url());
    let error = HttpsTransport::connect(&login(&untrusted, &[&untrusted], SECRET)).await.unwrap_err();
    assert!(error.to_string().contains("not trusted"), "{error}");
    assert_refused(&login(&elsewhere, &[&elsewhere], SECRET), Code::InvalidCredentials, "no OpenShift").await;
}
