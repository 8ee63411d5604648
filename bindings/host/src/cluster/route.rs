//! The way to a server and the trust in it, with no credentials.

use std::time::Duration;

use http::Uri;
use kmanifest::Error;
use rustls::pki_types::ServerName;

use super::profile::{Profile, misshapen};
use super::tls::Trust;
use super::{ConnectOptions, proxy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Route {
    /// With no slash at its end.
    pub(super) address: String,
    pub(super) server: Uri,
    /// The name that its certificate must have, in place of the address's.
    pub(super) server_name: Option<ServerName<'static>>,
    pub(super) trust: Trust,
    pub(super) proxy: Option<Uri>,
    /// The proxy that the kubeconfig or the caller names, which serves every host.
    pub(super) own_proxy: Option<String>,
    pub(super) connect_timeout: Duration,
}

impl Route {
    pub(super) fn new(profile: &Profile, options: &ConnectOptions) -> Result<Self, Error> {
        let cluster = &profile.cluster;
        let server = cluster.text("server")?.map(str::trim).unwrap_or_default();
        let server = if server.contains("://") { server.to_owned() } else { format!("https://{server}") };
        let server = parse_address(&server).filter(|server| server.query().is_none()).ok_or_else(|| {
            misshapen("server", "an address such as `https://host:6443`, with no user in it")
        })?;
        let own_proxy = cluster.text("proxy-url")?;
        let server_name = cluster.text("tls-server-name")?.map(|name| name.to_owned().try_into());
        Ok(Self {
            proxy: proxy::choose(&server, own_proxy, options)?,
            own_proxy: own_proxy.map(str::to_owned),
            server_name: server_name.transpose().map_err(|_| misshapen("tls-server-name", "a host name"))?,
            trust: Trust::of_cluster(cluster)?,
            connect_timeout: options.connect_timeout.unwrap_or(CONNECT_TIMEOUT),
            ..Self::direct(server)
        })
    }

    /// With no proxy, to a server that the system's authorities vouch for.
    pub(super) fn direct(server: Uri) -> Self {
        Self {
            address: server.to_string().trim_end_matches('/').to_owned(),
            server,
            server_name: None,
            trust: Trust::System,
            proxy: None,
            own_proxy: None,
            connect_timeout: CONNECT_TIMEOUT,
        }
    }

    /// Whether credentials stay out of sight on their way.
    pub(super) fn is_private(&self) -> bool {
        proxy::is_https(&self.server) || proxy::is_loopback(&self.server) && self.proxy.is_none()
    }
}

pub(super) fn parse_address(text: &str) -> Option<Uri> {
    let address: Uri = text.parse().ok()?;
    let authority = address.authority()?;
    let has_sound_port = authority.port().is_some() || authority.as_str() == authority.host();
    let is_sound = has_sound_port && !authority.host().is_empty() && !authority.as_str().contains('@');
    (is_sound && matches!(address.scheme_str(), Some("https" | "http"))).then_some(address)
}
