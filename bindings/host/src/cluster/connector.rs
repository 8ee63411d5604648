//! Opens one connection for the pool: TCP, then the proxy if there is one, then TLS.

use std::io;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::BoxFuture;
use http::{HeaderValue, Uri};
use hyper_rustls::{
    DefaultServerNameResolver, FixedServerNameResolver, HttpsConnector, MaybeHttpsStream, ResolveServerName,
};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::rt::TokioIo;
use kmanifest::Error;
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tower_service::Service;

use super::route::Route;
use super::tls::{Identity, Trust};
use super::{headers, proxy, socks};

/// Probes tell a dead peer from a quiet watch, which a read timeout cannot.
const KEEPALIVE: Duration = Duration::from_secs(30);

pub(super) type BoxError = Box<dyn std::error::Error + Send + Sync>;
/// It is encrypted already if it leads through an `https` proxy.
type Socket = MaybeHttpsStream<TokioIo<TcpStream>>;

#[derive(Clone)]
pub(super) struct Connector {
    tls: HttpsConnector<Dialer>,
    timeout: Duration,
}

#[derive(Clone)]
enum Dialer {
    Direct(HttpConnector),
    Socks(Uri),
    Tunnel(Tunnel<HttpsConnector<HttpConnector>>),
}

impl Connector {
    pub(super) fn new(route: &Route, identity: Option<&Identity>) -> Result<Self, Error> {
        let has_tls = proxy::is_https(&route.server) || route.proxy.as_ref().is_some_and(proxy::is_https);
        // Without TLS the system's authorities are of no use, and a bare container has none to load.
        let trust = if has_tls { &route.trust } else { &Trust::Nobody };
        let config = Arc::new(trust.config(identity)?);
        let name: Arc<dyn ResolveServerName + Send + Sync> = match &route.server_name {
            Some(name) => Arc::new(FixedServerNameResolver::new(name.clone())),
            None => Arc::new(DefaultServerNameResolver::default()),
        };
        let dialer = match &route.proxy {
            None => Dialer::Direct(tcp()),
            Some(proxy) if matches!(proxy.scheme_str(), Some("http" | "https")) => {
                // As in Go, an `https` proxy is held to the server's TLS settings.
                let to_proxy = HttpsConnector::new(tcp(), config.clone(), false, name.clone());
                let tunnel = Tunnel::new(proxy.clone(), to_proxy);
                Dialer::Tunnel(login_of(proxy).into_iter().fold(tunnel, Tunnel::with_auth))
            }
            Some(proxy) => Dialer::Socks(proxy.clone()),
        };
        Ok(Self { tls: HttpsConnector::new(dialer, config, false, name), timeout: route.connect_timeout })
    }
}

fn tcp() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    tcp.set_keepalive_interval(Some(KEEPALIVE));
    tcp
}

fn login_of(proxy: &Uri) -> Option<HeaderValue> {
    headers::basic(Vec::from_iter(percent_decode_str(proxy::login(proxy)?))).try_into().ok()
}

impl Service<Uri> for Connector {
    type Response = MaybeHttpsStream<Socket>;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Self::Response, BoxError>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        self.tls.poll_ready(context)
    }

    fn call(&mut self, server: Uri) -> Self::Future {
        let opening = tokio::time::timeout(self.timeout, self.tls.call(server));
        Box::pin(async { opening.await.map_err(io::Error::from)? })
    }
}

impl Service<Uri> for Dialer {
    type Response = Socket;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Socket, BoxError>>;

    /// Each kind waits only for the system's resolver, which is always ready.
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, server: Uri) -> Self::Future {
        let dialer = self.clone();
        Box::pin(async move {
            Ok(match dialer {
                Self::Direct(mut tcp) => Socket::Http(tcp.call(server).await?),
                Self::Socks(proxy) => Socket::Http(socks::open(&proxy, tcp(), server).await?),
                Self::Tunnel(mut tunnel) => tunnel.call(server).await?,
            })
        })
    }
}
