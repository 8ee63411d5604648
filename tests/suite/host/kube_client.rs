//! A test binary of its own, so that only it has to compile `kube`.

use kmanifest::cluster::{Request, Transport};
use kmanifest_host::{ConnectOptions, HttpsTransport, kube};
use kmanifest_testkit::http_server::{HttpServer, reply};

#[tokio::test]
async fn a_callers_own_client_is_used_as_it_is() {
    let server =
        HttpServer::start(|request, out| reply(out, 200, &[], request.header("authorization"))).unwrap();
    // This installs the provider of rustls that a caller would.
    let mut options = ConnectOptions::default();
    (options.server, options.insecure_skip_tls_verify) = (Some(server.url()), true);
    HttpsTransport::connect(&options).await.unwrap();

    let mut config = kube::Config::new(server.url().parse().unwrap());
    (config.accept_invalid_certs, config.root_cert) = (true, Some(Vec::new()));
    (config.default_namespace, config.auth_info.token) = ("shop".into(), Some("own".into()));
    let transport = HttpsTransport::from_kube_client(config.try_into().unwrap());
    let mut body = transport.send(Request::new("GET", "/")).await.unwrap().body;
    assert_eq!(body.next().await.unwrap().unwrap(), b"Bearer own");
    assert_eq!(transport.namespace(), Some("shop"));
}
