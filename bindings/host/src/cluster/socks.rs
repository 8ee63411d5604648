//! Opens a connection through a SOCKS5 proxy.

use http::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::SocksV5;
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tower_service::Service;

use super::connector::BoxError;
use super::proxy;

const USUAL_PORT: u16 = 1080;
/// hyper-util's errors have private types, so only their words tell them apart.
const WANTS_ANOTHER_METHOD: [&str; 2] =
    ["does not support user/pass", "implements authentication incorrectly"];
const WRONG_PASSWORD: &str = "credentials not accepted";

/// The proxy lets nobody in with what we have, so trying again is no use.
#[derive(Debug)]
pub(super) struct Refused;

impl std::fmt::Display for Refused {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("the proxy refuses the login; check the user and password in its address")
    }
}

impl std::error::Error for Refused {}

pub(super) async fn open(
    proxy: &Uri,
    tcp: HttpConnector,
    server: Uri,
) -> Result<TokioIo<TcpStream>, BoxError> {
    let (host, port) = (proxy.host().unwrap_or_default(), proxy.port_u16().unwrap_or(USUAL_PORT));
    let anonymous = SocksV5::new(format!("socks5://{host}:{port}").parse()?, tcp);
    let with_login = proxy::login(proxy).map(|login| {
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let [user, password] =
            [user, password].map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned());
        anonymous.clone().with_auth(user, password)
    });
    // Go offers both methods at once, and hyper-util one at a time.
    for mut socks in with_login.into_iter().chain([anonymous]) {
        match socks.call(server.clone()).await {
            Err(error) if error.to_string().contains(WRONG_PASSWORD) => break,
            Err(error) if WANTS_ANOTHER_METHOD.iter().any(|words| error.to_string().contains(words)) => {}
            opened => return Ok(opened?),
        }
    }
    Err(Refused.into())
}
