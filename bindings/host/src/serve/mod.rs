//! Serves the in-memory cluster on a loopback port, for kubectl and clients in any language.
//!
//! ```
//! use kmanifest_host::serve::{ServeOptions, Server};
//!
//! let server = Server::start(ServeOptions::default())?;
//! assert!(server.kubeconfig().contains(server.url()));
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod credentials;
mod exchange;
mod kubeconfig;
mod listener;
#[doc(hidden)]
pub mod protobuf;

use std::fmt;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;

use kmanifest::cluster::{ApplyOptions, Client, ClientOptions, MemoryCluster, MemoryOptions};
use kmanifest::manifest::Loaded;
use kmanifest::{Code, Error};
use tokio::sync::oneshot;

use crate::SystemClock;
use credentials::Credentials;

/// What a served cluster starts with.
#[derive(Default)]
#[non_exhaustive]
pub struct ServeOptions {
    /// Its Kubernetes version, and whether workloads are ready at once.
    pub memory: MemoryOptions,
    /// They are applied before the first request is answered.
    pub manifests: Loaded,
}

/// A cluster that answers on its own thread until this is dropped. It speaks HTTPS, since kubectl sends a token over nothing else.
pub struct Server {
    url: String,
    kubeconfig: String,
    written: Mutex<Vec<PathBuf>>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Gives the server once it answers. It may be called inside or outside an async runtime.
    ///
    /// # Errors
    /// A manifest cannot be applied, or no port can be opened.
    pub fn start(ServeOptions { memory, manifests }: ServeOptions) -> Result<Self, Error> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot_start)?;
        let url = format!("https://{}", socket.local_addr().map_err(cannot_start)?);
        let credentials = Credentials::generate()?;
        let kubeconfig = kubeconfig::text(&url, &credentials);
        let cluster = MemoryCluster::served(memory, SystemClock);

        let ((stop, stopped), (ready, is_ready)) = (oneshot::channel(), mpsc::channel());
        let serve = async move {
            let started = load(&cluster, &manifests).await.and_then(|()| listener::adopt(socket));
            drop(manifests);
            let _ = ready.send(started.as_ref().map(drop).map_err(Error::clone));
            if let Ok(socket) = started {
                tokio::select! {
                    () = listener::accept_all(socket, credentials, cluster) => {}
                    _ = stopped => {}
                }
            }
        };
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?;
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || runtime.block_on(serve));
        let running = Some((stop, thread.map_err(cannot_start)?));
        is_ready.recv().map_err(cannot_start)??;
        Ok(Self { url, kubeconfig, written: Mutex::default(), running })
    }

    /// Such as `https://127.0.0.1:40123`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A kubeconfig in YAML, with the server's authority and its token.
    pub fn kubeconfig(&self) -> String {
        self.kubeconfig.clone()
    }

    /// Writes the kubeconfig for its owner alone to read. The file goes when the server stops.
    ///
    /// # Errors
    /// The file cannot be written, has anything in it that no such server wrote, or is that of one that still runs.
    pub fn write_kubeconfig(&self, file: impl AsRef<Path>) -> Result<(), Error> {
        let real = kubeconfig::write(file.as_ref(), &self.kubeconfig)?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push(real);
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for file in self.written.get_mut().unwrap_or_else(PoisonError::into_inner) {
            kubeconfig::remove(file, &self.url);
        }
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// Leaves out the token.
impl fmt::Debug for Server {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Server({})", self.url)
    }
}

/// That of a main thread, for which the limits on nesting are made.
const STACK_BYTES: usize = 8 << 20;

async fn load(cluster: &MemoryCluster, manifests: &Loaded) -> Result<(), Error> {
    if manifests.entries.is_empty() {
        return Ok(());
    }
    let client = Client::new(cluster.clone(), ClientOptions::default());
    let report = client.apply(manifests, &ApplyOptions::default()).await?;
    let rows = report.resources.into_iter().flat_map(|row| row.diagnostics);
    rows.chain(report.notes).find(|found| found.is_error()).map_or(Ok(()), |error| Err(error.into()))
}

fn cannot_start(cause: impl fmt::Display) -> Error {
    Error::new(Code::Internal, format!("the server cannot be started: {cause}"))
}
