//! Takes connections.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use kmanifest::Error;
use kmanifest::cluster::MemoryCluster;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::credentials::Credentials;
use super::{cannot_start, exchange};

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// Gives connections time to close when no file descriptor is left.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) fn adopt(socket: std::net::TcpListener) -> Result<TcpListener, Error> {
    socket.set_nonblocking(true).and_then(|()| TcpListener::from_std(socket)).map_err(cannot_start)
}

pub(super) async fn accept_all(socket: TcpListener, credentials: Credentials, cluster: MemoryCluster) {
    let credentials = Arc::new(credentials);
    loop {
        match socket.accept().await {
            Ok((stream, _)) => {
                drop(tokio::spawn(converse(stream, Arc::clone(&credentials), cluster.clone())))
            }
            Err(_) => tokio::time::sleep(PAUSE).await,
        }
    }
}

/// A connection that breaks is the client's concern.
async fn converse(stream: TcpStream, credentials: Arc<Credentials>, cluster: MemoryCluster) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let handshake = TlsAcceptor::from(Arc::clone(&credentials.tls)).accept(stream);
    let stream = tokio::time::timeout(HANDSHAKE_TIME, handshake).await.ok()?.ok()?;
    let (credentials, cluster) = (&*credentials, &cluster);
    let service = service_fn(|request| async move {
        Ok::<_, Infallible>(exchange::answer(request, credentials, cluster).await)
    });
    http1::Builder::new().serve_connection(TokioIo::new(stream), service).await.ok()
}
