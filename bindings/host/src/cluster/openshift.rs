//! Trades an OpenShift user's password for a token. No redirect is followed.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use kmanifest::cluster::{Request, TransportError, TransportErrorKind};
use kmanifest::{Code, Error};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use serde_json::Value;

use super::headers::basic;
use super::oauth::{Answer, PATIENCE, form, post, send, split};
use super::route::Route;
use super::tls::Trust;
use super::{ConnectOptions, proxy, unusable};

const CLIENT: &str = "openshift-challenging-client";
const USE_A_TOKEN: &str = "use a token or a kubeconfig instead";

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
        .with_header("authorization", &basic(format!("{username}:{password}")))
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
    let fields = [
        ("grant_type", "authorization_code"),
        ("client_id", CLIENT),
        ("code", code),
        ("code_verifier", verifier),
    ];
    let request = post(&at.path, &fields).with_header("authorization", &basic(format!("{CLIENT}:")));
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
        let (server, path) = address.as_str().and_then(split).ok_or_else(absent)?;
        let (server_name, proxy) = match server.host() == api.server.host() {
            true => (api.server_name.clone(), api.proxy.clone()),
            false => (None, proxy::choose(&server, api.own_proxy.as_deref(), options)?),
        };
        let (trust, connect_timeout) = (api.trust.clone(), api.connect_timeout);
        let route = Route { server_name, trust, proxy, connect_timeout, ..Route::direct(server) };
        require_privacy(&route)?;
        Ok(Self { route, path })
    }

    /// The login server often sits behind a router whose certificate is of a public authority.
    async fn exchange(&self, request: Request) -> Result<Answer, Error> {
        match send(&self.route, request.clone()).await? {
            Err(error) if error.kind == TransportErrorKind::Permanent => {
                let public = Route { trust: Trust::System, ..self.route.clone() };
                send(&public, request).await.ok().and_then(Result::ok).ok_or_else(|| unreachable(error))
            }
            answer => answer.map_err(unreachable),
        }
    }
}

async fn exchange(route: &Route, request: Request) -> Result<Answer, Error> {
    send(route, request).await?.map_err(unreachable)
}

fn require_privacy(route: &Route) -> Result<(), Error> {
    let message = || format!("a login at `{}` would not be encrypted", route.address);
    route.is_private().then_some(()).ok_or_else(|| unusable(message(), "use an `https` address"))
}

fn unreachable(cause: TransportError) -> Error {
    Error::new(Code::Unreachable, format!("cannot log in at {cause}"))
}
