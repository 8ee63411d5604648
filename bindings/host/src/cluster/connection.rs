//! A pool of connections to one server, and one exchange over it.

use std::io::Cursor;

use http::{HeaderMap, Uri};
use http_body_util::{BodyExt, Full};
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kmanifest::Error;
use kmanifest::cluster::{Request, Response, TransportError};

use super::connector::Connector;
use super::route::Route;
use super::tls::Identity;
use super::{convert, failure};

#[derive(Clone)]
pub(super) struct Connection {
    pool: Client<Connector, Full<Cursor<Vec<u8>>>>,
    address: String,
    /// What errors call the other end.
    peer: String,
    /// They go with every request, in place of its own of those names.
    pub(super) headers: HeaderMap,
}

impl Connection {
    pub(super) fn new(route: &Route, identity: Option<&Identity>) -> Result<Self, Error> {
        let (connector, address) = (Connector::new(route, identity)?, route.address.clone());
        let peer = match route.proxy.as_ref().and_then(Uri::host) {
            Some(proxy) => format!("`{address}` through the proxy `{proxy}`"),
            None => format!("`{address}`"),
        };
        let pool = Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector);
        Ok(Self { pool, address, peer, headers: HeaderMap::new() })
    }

    pub(super) async fn send(&self, request: Request) -> Result<Response, TransportError> {
        let mut request = convert::request(&self.address, request)?.map(Cursor::new).map(Full::new);
        let mut headers = self.headers.clone();
        // A client's own impersonation replaces the kubeconfig's whole, so that two identities are never mixed.
        if request.headers().contains_key("impersonate-user") {
            for name in self.headers.keys().filter(|name| name.as_str().starts_with("impersonate-")) {
                headers.remove(name);
            }
        }
        request.headers_mut().extend(headers);
        let sent = self.pool.request(request).await;
        let response = sent.map_err(|error| failure::of_request(&error, &self.peer))?;
        Ok(convert::response(response.map(BodyExt::into_data_stream), self.peer.clone()))
    }
}
