//! Real clusters for the bindings' jobs, which are polled outside any runtime.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::stream;
use kmanifest::Error;
use kmanifest::api::jobs::{Credentials, Link, Network};
use kmanifest::cluster::{
    Body, BoxFuture, ClientOptions, Request, Response, Transport, TransportError, TransportErrorKind,
};
use kmanifest::render::Function;

use super::{ConnectOptions, HttpsTransport};
use crate::GrpcFunction;
use crate::driver::Driver;

/// Connects over HTTPS. Each connection has one thread, which drives its sockets.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeNetwork;

impl Network for NativeNetwork {
    fn connect(&self, credentials: Credentials) -> BoxFuture<'static, Result<Arc<dyn Link>, Error>> {
        Box::pin(async move {
            let driver = Arc::new(Driver::start()?);
            let transport = driver.run(HttpsTransport::connect(&options(credentials))).await?;
            Ok(Arc::new(NativeLink { transport, driver }) as Arc<dyn Link>)
        })
    }

    fn dial(&self, address: &str) -> Result<Arc<dyn Function>, Error> {
        Ok(Arc::new(GrpcFunction::new(address)?))
    }
}

struct NativeLink {
    transport: HttpsTransport,
    driver: Arc<Driver>,
}

impl Link for NativeLink {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        Box::pin(async move {
            if self.driver.is_inherited() {
                let message = "this client was made before the process forked; make a new one";
                return Err(TransportError::new(TransportErrorKind::Permanent, message));
            }
            let Response { status, headers, body, .. } =
                self.driver.run(self.transport.send(request)).await?;
            let pieces = stream::unfold((body, Arc::clone(&self.driver)), |(mut body, driver)| async move {
                let piece = driver.run(body.next()).await?;
                Some((piece, (body, driver)))
            });
            Ok(Response::new(status, headers, Body::streaming(pieces)))
        })
    }

    fn namespace(&self) -> Option<&str> {
        self.transport.namespace()
    }

    fn server(&self) -> Option<&str> {
        self.transport.server()
    }

    fn write_kubeconfig(&self, path: &str, options: &ClientOptions) -> Result<(), Error> {
        self.transport.write_kubeconfig_as(Path::new(path), options)
    }
}

fn options(credentials: Credentials) -> ConnectOptions {
    ConnectOptions {
        kubeconfig: credentials.kubeconfig.map(PathBuf::from),
        kubeconfig_value: credentials.kubeconfig_value,
        context: credentials.context,
        in_cluster: credentials.in_cluster,
        service_account_folder: credentials.service_account_folder.map(PathBuf::from),
        server: credentials.server,
        token: credentials.token,
        client_certificate: credentials.client_certificate.map(PathBuf::from),
        client_key: credentials.client_key.map(PathBuf::from),
        username: credentials.username,
        password: credentials.password,
        certificate_authority: credentials.certificate_authority.map(PathBuf::from),
        insecure_skip_tls_verify: credentials.insecure_skip_tls_verify,
        proxy: credentials.proxy,
        connect_timeout: credentials.connect_timeout,
        environment: credentials.environment,
    }
}
