//! The ways to a cluster: in memory, through the host language, or over the host's own network.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::lock::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::Host;
use super::exchange::ViaHost;
use crate::api::{Failure, request};
use crate::cluster::{
    BoxFuture, Client, ClientOptions, Clock, MaybeSend, MaybeSync, MemoryCluster, MemoryOptions, Request,
    Response, Transport, TransportError, seconds,
};
use crate::diagnostic::{Code, Error};

requests! {
    /// Which cluster to use. With neither field, every request is a need for the host language to meet.
    struct ConnectionRequest {
        /// A new cluster in memory.
        #[serde(default)]
        memory: Option<MemorySettings>,
        /// A real cluster.
        #[serde(default)]
        credentials: Option<Credentials>,
    }

    /// The settings of a cluster in memory.
    struct MemorySettings {
        /// Gives workloads, Jobs, Pods and claims the status of a ready object at once.
        #[serde(default)]
        ready_at_once: bool,
        /// How many changes it remembers for watches and paged lists: 1,000.
        #[serde(default)]
        history: Option<usize>,
    }
}

/// Which cluster to connect to, and as whom. By default, that of kubectl's current context.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Credentials {
    /// A kubeconfig file, in place of `KUBECONFIG` and `~/.kube/config`.
    pub kubeconfig: Option<String>,
    /// The content of a kubeconfig, in place of any file.
    pub kubeconfig_value: Option<Value>,
    /// A context, in place of the current one.
    pub context: Option<String>,
    /// Uses the Pod's service account even if there is a kubeconfig.
    pub in_cluster: bool,
    /// Where that account is mounted.
    pub service_account_folder: Option<String>,
    /// The server's address. With it, a kubeconfig is read only if one, or a context, is named.
    pub server: Option<String>,
    /// A bearer token, in place of the context's user.
    pub token: Option<String>,
    /// A PEM file with a client certificate, in place of the context's user.
    pub client_certificate: Option<String>,
    /// A PEM file with that certificate's key.
    pub client_key: Option<String>,
    /// The user of an OpenShift login.
    pub username: Option<String>,
    /// That user's password.
    pub password: Option<String>,
    /// A PEM file with the authorities to trust, in place of the context's or the system's.
    pub certificate_authority: Option<String>,
    /// Accepts any certificate, so that anyone on the way can read the credentials.
    pub insecure_skip_tls_verify: bool,
    /// A proxy, in place of the context's and of `HTTPS_PROXY`. The empty text means none.
    pub proxy: Option<String>,
    /// The seconds to open a connection: 10.
    #[serde(deserialize_with = "seconds::deserialize_optional")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
    pub connect_timeout: Option<Duration>,
    /// Variables such as `KUBECONFIG`, `HOME` and `HTTPS_PROXY`, to read in place of the process's own.
    pub environment: Option<BTreeMap<String, String>>,
}

/// The host's way to real clusters. Its futures can be polled from any thread.
pub trait Network: Sync {
    /// Finds the cluster and obtains the credentials.
    fn connect(&self, credentials: Credentials) -> BoxFuture<'static, Result<Arc<dyn Link>, Error>>;

    /// The composition function at a gRPC address. It connects when it is first called.
    #[cfg(feature = "render")]
    fn dial(&self, address: &str) -> Result<Arc<dyn crate::render::Function>, Error>;
}

/// An open way to a real cluster.
pub trait Link: MaybeSend + MaybeSync {
    /// As [`Transport::send`].
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>>;
    /// The namespace of the context or of the Pod.
    fn namespace(&self) -> Option<&str>;
    /// The server's address.
    fn server(&self) -> Option<&str>;
    /// Writes a kubeconfig that only its owner can read, and that impersonates whom `options` do.
    fn write_kubeconfig(&self, path: &str, options: &ClientOptions) -> Result<(), Error>;
}

/// One cluster, and what is known of it. Any number of jobs can use it at once.
#[derive(Clone)]
pub struct Connection {
    way: Arc<Way>,
    /// Holds what has been discovered. Each job gives it its own transport and settings.
    client: Client,
}

enum Way {
    Memory(MemoryCluster),
    ViaHost,
    Network {
        network: &'static dyn Network,
        credentials: Box<Credentials>,
        link: Mutex<Option<Arc<dyn Link>>>,
    },
}

impl Connection {
    /// Reads and sends nothing yet. A cluster in memory serves the host's schemas.
    pub fn open(request: Value, host: &Host) -> Result<Self, Failure> {
        let ConnectionRequest { memory, credentials } = request::decode(request)?;
        let way = match (memory, credentials) {
            (None, None) => Way::ViaHost,
            (Some(MemorySettings { ready_at_once, history }), None) => {
                let history = history.unwrap_or(MemoryOptions::default().history);
                Way::Memory(MemoryCluster::new(MemoryOptions {
                    ready_at_once,
                    history,
                    schemas: host.schemas.clone(),
                }))
            }
            (None, Some(credentials)) => {
                let network = host.network.ok_or_else(|| {
                    Error::new(Code::Unsupported, "this build cannot read a kubeconfig or open connections")
                        .with_help("give a server and a token, or a transport")
                })?;
                Way::Network { network, credentials: Box::new(credentials), link: Mutex::default() }
            }
            (Some(_), Some(_)) => {
                return Err(
                    Error::new(Code::InvalidArgument, "a cluster in memory takes no credentials").into()
                );
            }
        };
        Ok(Self {
            way: Arc::new(way),
            client: Client::new(ViaHost(Arc::default()), ClientOptions::default()),
        })
    }

    pub(super) async fn client(&self, host: ViaHost, mut options: ClientOptions) -> Result<Client, Error> {
        let client = match (self.link().await?, self.memory()) {
            (Some(link), _) => {
                options.namespace = options.namespace.or_else(|| link.namespace().map(str::to_owned));
                self.client.over(Linked { link, clock: host })
            }
            (_, Some(memory)) => self.client.over(memory.clone().with_clock(host)),
            _ => self.client.over(host),
        };
        Ok(client.with_options(options))
    }

    pub(super) fn memory(&self) -> Option<&MemoryCluster> {
        if let Way::Memory(memory) = &*self.way { Some(memory) } else { None }
    }

    /// Connects on first use. A failure is not kept.
    pub(super) async fn link(&self) -> Result<Option<Arc<dyn Link>>, Error> {
        let Way::Network { network, credentials, link } = &*self.way else { return Ok(None) };
        let mut link = link.lock().await;
        if link.is_none() {
            *link = Some(network.connect((**credentials).clone()).await?);
        }
        Ok(link.clone())
    }
}

struct Linked {
    link: Arc<dyn Link>,
    clock: ViaHost,
}

impl Clock for Linked {
    fn now(&self) -> Duration {
        self.clock.now()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        self.clock.sleep(duration)
    }
}

impl Transport for Linked {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        self.link.send(request)
    }
}
