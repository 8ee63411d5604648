//! The connection to a real API server.

mod clock;
mod connection;
mod connector;
mod convert;
mod exec;
mod failure;
mod headers;
#[cfg(feature = "kube")]
mod kube_client;
mod kubeconfig;
#[cfg(feature = "api")]
mod network;
mod oauth;
mod oidc;
mod openshift;
mod options;
mod pod;
mod profile;
mod proxy;
mod route;
mod session;
mod small_file;
mod socks;
mod tls;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use kmanifest::cluster::{BoxFuture, ClientOptions, Clock, Request, Response, Transport, TransportError};
use kmanifest::{Code, Error};

use profile::Profile;
use route::Route;
use session::Session;

pub use clock::SystemClock;
#[cfg(feature = "api")]
pub use network::NativeNetwork;
pub use options::ConnectOptions;

/// Carries requests to an API server over HTTPS, inside a tokio runtime. Clones share their connections.
///
/// ```no_run
/// use kmanifest::cluster::{Client, ClientOptions};
/// use kmanifest_host::{ConnectOptions, HttpsTransport};
///
/// # async fn example() -> Result<(), kmanifest::Error> {
/// let transport = HttpsTransport::connect(&ConnectOptions::default()).await?;
/// let mut options = ClientOptions::default();
/// options.namespace = transport.namespace().map(str::to_owned);
/// let client = Client::new(transport, options);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct HttpsTransport(Origin);

#[derive(Clone)]
enum Origin {
    Own(Arc<Session>),
    #[cfg(feature = "kube")]
    Callers(kube::Client),
}

impl HttpsTransport {
    /// Finds the cluster and obtains the credentials. Only an OpenShift login sends anything yet.
    pub async fn connect(options: &ConnectOptions) -> Result<Self, Error> {
        let mut profile = Profile::find(options)?;
        let route = Route::new(&profile, options)?;
        if let Some((username, password)) = options.login()? {
            profile.use_token(&openshift::log_in(&route, username, password, options).await?);
        }
        Ok(Self(Origin::Own(Arc::new(Session::open(profile, route).await?))))
    }

    /// Sends through a client of your own. Build it with `default_retry` off and with no read timeout.
    #[cfg(feature = "kube")]
    pub fn from_kube_client(client: kube::Client) -> Self {
        Self(Origin::Callers(client))
    }

    /// The namespace of the context or of the Pod, if it names one.
    pub fn namespace(&self) -> Option<&str> {
        match &self.0 {
            Origin::Own(session) => session.profile.namespace.as_deref(),
            #[cfg(feature = "kube")]
            Origin::Callers(client) => Some(client.default_namespace()),
        }
    }

    /// The server's address. That of a caller's own client is not known.
    pub fn server(&self) -> Option<&str> {
        match &self.0 {
            Origin::Own(session) => Some(&session.route.address),
            #[cfg(feature = "kube")]
            Origin::Callers(_) => None,
        }
    }

    /// Writes a kubeconfig with this one context, for child processes. Only its owner can read it.
    pub fn write_kubeconfig(&self, path: &Path) -> Result<(), Error> {
        self.write_kubeconfig_as(path, &ClientOptions::default())
    }

    /// As [`HttpsTransport::write_kubeconfig`], with the impersonation of a client's `options`.
    pub fn write_kubeconfig_as(&self, path: &Path, options: &ClientOptions) -> Result<(), Error> {
        match &self.0 {
            Origin::Own(session) => kubeconfig::write(&session.profile.impersonating(options), path),
            #[cfg(feature = "kube")]
            Origin::Callers(_) => {
                Err(Error::new(Code::Unsupported, "the credentials of a caller's own client are not known"))
            }
        }
    }
}

impl Transport for HttpsTransport {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            match &self.0 {
                Origin::Own(session) => session.send(request).await,
                #[cfg(feature = "kube")]
                Origin::Callers(client) => kube_client::send(client, request).await,
            }
        })
    }
}

impl Clock for HttpsTransport {
    fn now(&self) -> Duration {
        SystemClock.now()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        SystemClock.sleep(duration)
    }
}

impl fmt::Debug for HttpsTransport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("HttpsTransport").field("server", &self.server()).finish_non_exhaustive()
    }
}

fn unusable(message: impl Into<String>, help: impl Into<String>) -> Error {
    Error::new(Code::InvalidCredentials, message).with_help(help)
}
