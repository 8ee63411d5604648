//! Trades an OpenShift user's password for a token. No redirect is followed.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use http::Uri;
use kmanifest::cluster::{Request, TransportError, TransportErrorKind};
use kmanifest::{Code, Error};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use serde_json::Value;

use super::connection::{Route, parse_address};
use super::{ConnectOptions, proxy, unusable};

const CLIENT: &str = "openshift-challenging-client";
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_BYTES: usize = 1 << 20;
const USE_A_TOKEN: &str = "use a token or a kubeconfig instead";

struct Answer {
    status: u16,
    location: Option<String>,
    body: Value,
}

/// One address of the login server.
struct Endpoint {
    route: Route,
    path: String,
}

pub(super) async fn log_in(
    api: &Route,
    username: &str,
    password: &str,
    options: &ConnectOptions,
) -> Result<String, Error> {
    if username.contains(':') {
        return Err(unusable("a user name with a colon cannot log in with a password", USE_A_TOKEN));
    }
    let steps = async {
        require_privacy(api)?;
        let metadata = exchange(api, Request::new("GET", "/.well-known/oauth-authorization-server")).await?;
        let authorize = Endpoint::new(&metadata.body["authorization_endpoint"], api, options)?;
        let token = Endpoint::new(&metadata.body["token_endpoint"], api, options)?;
        let random = generate::<[u8; 32]>(&SystemRandom::new());
        let random = random.map_err(|_| unusable("the system gives no random numbers", USE_A_TOKEN))?;
        let verifier = URL_SAFE_NO_PAD.encode(random.expose());
        let code = ask_for_code(&authorize, username, password, &verifier).await?;
        redeem(&token, &code, &verifier).await
    };
    let late = |_| Error::new(Code::Timeout, "the login did not finish within a minute");
    tokio::time::timeout(PATIENCE, steps).await.map_err(late)?
}

async fn ask_for_code(
    to: &Endpoint,
    username: &str,
    password: &str,
    verifier: &str,
) -> Result<String, Error> {
    let challenge = URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
    let query = form(&[
        ("client_id", CLIENT),
        ("response_type", "code"),
        ("code_challenge", &challenge),
        ("code_challenge_method", "S256"),
    ]);
    let joint = if to.path.contains('?') { '&' } else { '?' };
    let request = Request::new("GET", format!("{}{joint}{query}", to.path))
        .with_header("authorization", &basic(username, password))
        .with_header("x-csrf-token", "1");
    let answer = to.exchange(request).await?;
    let query = answer.location.as_deref().and_then(|to| to.split('#').next()?.split_once('?'));
    let mut parameters = form_urlencoded::parse(query.unwrap_or_default().1.as_bytes());
    match (answer.status, parameters.find(|(name, _)| name == "code" || name == "error")) {
        (301..=308, Some((name, code))) if name == "code" => Ok(code.into_owned()),
        (401 | 403, _) | (301..=308, Some(_)) => {
            let message = format!("the server refuses the login of `{username}`");
            Err(Error::new(Code::Unauthorized, message).with_help("check the user name and the password"))
        }
        (301..=308, None) => {
            Err(unusable("the login server redirects elsewhere, and a password is not sent on", USE_A_TOKEN))
        }
        (status, _) => {
            Err(unusable(format!("the login server answered with the status {status}"), USE_A_TOKEN))
        }
    }
}

async fn redeem(at: &Endpoint, code: &str, verifier: &str) -> Result<String, Error> {
    let body = form(&[
        ("grant_type", "authorization_code"),
        ("client_id", CLIENT),
        ("code", code),
        ("code_verifier", verifier),
    ]);
    let request = Request::new("POST", &at.path)
        .with_header("authorization", &basic(CLIENT, ""))
        .with_body("application/x-www-form-urlencoded", body);
    let Answer { status, body, .. } = at.exchange(request).await?;
    let token = body["access_token"].as_str().filter(|token| status == 200 && !token.is_empty());
    token.map(str::to_owned).ok_or_else(|| {
        let message = format!("the login server gave no token for its own code (status {status})");
        Error::new(Code::Unauthorized, message).with_help(format!("try again, or {USE_A_TOKEN}"))
    })
}

impl Endpoint {
    fn new(address: &Value, api: &Route, options: &ConnectOptions) -> Result<Self, Error> {
        let absent = || unusable("the server offers no OpenShift login", USE_A_TOKEN);
        let mut parts = address.as_str().and_then(parse_address).ok_or_else(absent)?.into_parts();
        let path = parts.path_and_query.replace("/".parse().map_err(|_| absent())?).ok_or_else(absent)?;
        let mut config = api.config.clone();
        config.cluster_url = Uri::from_parts(parts).map_err(|_| absent())?;
        if config.cluster_url.host() != api.config.cluster_url.host() {
            config.tls_server_name = None;
            config.proxy_url = proxy::choose(&config.cluster_url, api.own_proxy.as_deref(), options)?;
        }
        let route = Route::of(config);
        require_privacy(&route)?;
        Ok(Self { route, path: path.to_string() })
    }

    /// The login server often sits behind a router whose certificate is of a public authority.
    async fn exchange(&self, request: Request) -> Result<Answer, Error> {
        match send(&self.route, request.clone()).await? {
            Err(error) if error.kind == TransportErrorKind::Permanent => {
                let mut public = self.route.clone();
                public.config.root_cert = None;
                send(&public, request).await.ok().and_then(Result::ok).ok_or_else(|| unreachable(error))
            }
            answer => answer.map_err(unreachable),
        }
    }
}

async fn exchange(route: &Route, request: Request) -> Result<Answer, Error> {
    send(route, request).await?.map_err(unreachable)
}

async fn send(route: &Route, request: Request) -> Result<Result<Answer, TransportError>, Error> {
    let connection = route.connect(Default::default())?;
    let answer = async {
        let mut response = connection.send(request).await?;
        let mut body = Vec::new();
        while body.len() < MOST_BYTES
            && let Some(chunk) = response.body.next().await
        {
            body.extend(chunk?);
        }
        let location = response.headers.into_iter().find(|(name, _)| name == "location").map(|(_, to)| to);
        Ok(Answer {
            status: response.status,
            location,
            body: serde_json::from_slice(&body).unwrap_or_default(),
        })
    };
    Ok(answer.await)
}

fn require_privacy(route: &Route) -> Result<(), Error> {
    let message = || format!("a login at `{}` would not be encrypted", route.address());
    route.is_private().then_some(()).ok_or_else(|| unusable(message(), "use an `https` address"))
}

fn unreachable(cause: TransportError) -> Error {
    Error::new(Code::Unreachable, format!("cannot log in at {cause}"))
}

fn basic(username: &str, password: &str) -> String {
    format!("Basic {}", STANDARD.encode(format!("{username}:{password}")))
}

fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}
