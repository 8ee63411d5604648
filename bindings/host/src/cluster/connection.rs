//! A pool of connections to one server, and one exchange over it.

use std::time::Duration;

use futures_util::StreamExt;
use http::header::{AUTHORIZATION, USER_AGENT};
use http::{HeaderValue, Uri};
use http_body_util::BodyExt;
use hyper_timeout::TimeoutConnector;
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kmanifest::Error;
use kmanifest::cluster::{Body, Request, Response, TransportError, TransportErrorKind};
use kube::client::ConfigExt;
use kube::config::AuthInfo;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use tower::{BoxError, ServiceBuilder};

use super::profile::{Profile, misshapen};
use super::{ConnectOptions, failure, proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Probes tell a dead peer from a quiet watch, which a read timeout cannot.
const KEEPALIVE: Duration = Duration::from_secs(30);

/// The way to a server and the trust in it, with no credentials.
#[derive(Clone)]
pub(super) struct Route {
    pub(super) config: kube::Config,
    /// The proxy that the kubeconfig or the caller names, which serves every host.
    pub(super) own_proxy: Option<String>,
    address: String,
}

impl Route {
    pub(super) fn new(profile: &Profile, options: &ConnectOptions) -> Result<Self, Error> {
        let cluster = &profile.cluster;
        let server = cluster.text("server")?.map(str::trim).unwrap_or_default();
        let server = if server.contains("://") { server.to_owned() } else { format!("https://{server}") };
        let server = parse_address(&server).filter(|server| server.query().is_none()).ok_or_else(|| {
            misshapen("server", "an address such as `https://host:6443`, with no user in it")
        })?;
        let mut config = kube::Config::new(server.clone());
        config.default_retry = false;
        config.read_timeout = None;
        config.write_timeout = None;
        config.connect_timeout = Some(options.connect_timeout.unwrap_or(CONNECT_TIMEOUT));
        config.proxy_url = proxy::choose(&server, cluster.text("proxy-url")?, options)?;
        config.tls_server_name = cluster.text("tls-server-name")?.map(str::to_owned);
        config.accept_invalid_certs = cluster.get("insecure-skip-tls-verify", "true or false")? == Some(true);
        config.root_cert = cluster.pem("certificate-authority")?.as_deref().map(certificates).transpose()?;
        if config.accept_invalid_certs && config.root_cert.is_some() {
            return Err(misshapen(
                "insecure-skip-tls-verify",
                "off for a cluster with a certificate authority",
            ));
        }
        if config.accept_invalid_certs || !proxy::is_https(&server) && config.proxy_url.is_none() {
            // The system's authorities are of no use then, and a bare container has none to load.
            config.root_cert.get_or_insert_default();
        }
        Ok(Self { own_proxy: cluster.text("proxy-url")?.map(str::to_owned), ..Self::of(config) })
    }

    pub(super) fn of(config: kube::Config) -> Self {
        Self {
            address: config.cluster_url.to_string().trim_end_matches('/').to_owned(),
            own_proxy: None,
            config,
        }
    }

    pub(super) fn address(&self) -> &str {
        &self.address
    }

    /// Whether credentials stay out of sight on their way.
    pub(super) fn is_private(&self) -> bool {
        let server = &self.config.cluster_url;
        proxy::is_https(server) || proxy::is_loopback(server) && self.config.proxy_url.is_none()
    }

    pub(super) fn connect(&self, user: AuthInfo) -> Result<Connection, Error> {
        // `kube` takes the process's provider, and rustls panics if there is none.
        #[allow(deprecated, reason = "ureq uses ring too, and the other provider needs a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut config = self.config.clone();
        config.auth_info = user;
        let (client, peer) = match config.proxy_url.as_ref().and_then(Uri::host) {
            Some(proxy) => {
                let peer = format!("`{}` through the proxy `{proxy}`", self.address);
                (kube::Client::try_from(config), peer)
            }
            None => (direct(&config), format!("`{}`", self.address)),
        };
        Ok(Connection {
            client: client.map_err(|error| failure::of_setup(&error))?,
            peer,
            authorization: None,
        })
    }
}

pub(super) fn parse_address(text: &str) -> Option<Uri> {
    let address: Uri = text.parse().ok()?;
    let authority = address.authority()?;
    let has_sound_port = authority.port().is_some() || authority.as_str() == authority.host();
    let is_sound = has_sound_port && !authority.host().is_empty() && !authority.as_str().contains('@');
    (is_sound && matches!(address.scheme_str(), Some("https" | "http"))).then_some(address)
}

fn certificates(pem: &str) -> Result<Vec<Vec<u8>>, Error> {
    let all: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(pem.as_bytes()).map(|found| found.map(|der| der.to_vec())).collect();
    all.ok()
        .filter(|all| !all.is_empty())
        .ok_or_else(|| misshapen("certificate-authority", "PEM certificates"))
}

/// As `kube` builds a client, but with keepalive probes and without Nagle's delay.
fn direct(config: &kube::Config) -> Result<kube::Client, kube::Error> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    tcp.set_keepalive_interval(Some(KEEPALIVE));
    let mut connector = TimeoutConnector::new(config.rustls_https_connector_with_connector(tcp)?);
    connector.set_connect_timeout(config.connect_timeout);
    let pool = legacy::Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector);
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(pool);
    Ok(kube::Client::new(service, "default"))
}

#[derive(Clone)]
pub(super) struct Connection {
    client: kube::Client,
    /// What errors call the other end.
    peer: String,
    pub(super) authorization: Option<HeaderValue>,
}

impl Connection {
    pub(super) fn of_caller(client: kube::Client) -> Self {
        Self { client, peer: "the server".to_owned(), authorization: None }
    }

    pub(super) async fn send(&self, request: Request) -> Result<Response, TransportError> {
        let request = self.outgoing(request).ok_or_else(|| {
            let message = "the request's method, path or headers are not valid in HTTP";
            TransportError::new(TransportErrorKind::Permanent, message)
        })?;
        let sent = self.client.send(request).await;
        let (head, body) = sent.map_err(|error| failure::of_request(&error, &self.peer))?.into_parts();
        let headers = head.headers.iter();
        let headers =
            headers.map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_ref()).into()));
        let peer = self.peer.clone();
        let chunks = body
            .into_data_stream()
            .map(move |chunk| chunk.map(Vec::from).map_err(|error| failure::of_body(&error, &peer)));
        Ok(Response::new(head.status.as_u16(), headers.collect(), Body::streaming(chunks)))
    }

    fn outgoing(&self, request: Request) -> Option<http::Request<kube::client::Body>> {
        let path = Some(request.path.as_str()).filter(|path| path.starts_with('/'))?;
        let mut builder = http::Request::builder().method(request.method.as_str()).uri(path);
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        let headers = builder.headers_mut()?;
        let agent = HeaderValue::from_static(concat!("kmanifest/", env!("CARGO_PKG_VERSION")));
        headers.entry(USER_AGENT).or_insert(agent);
        if let Some(authorization) = &self.authorization {
            headers.insert(AUTHORIZATION, authorization.clone());
        }
        builder.body(request.body.into()).ok()
    }
}
