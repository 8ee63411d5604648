use std::io::{self, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use kmanifest::cluster::TransportErrorKind as Kind;
use kmanifest_host::kube;
use kmanifest_testkit::http_server::{Incoming, begin, chunk, hang_up};

use super::*;

async fn transport_to(server: &HttpServer) -> HttpsTransport {
    connect(&with_value(cluster_of(server), json!({"token": SECRET}))).await
}

#[tokio::test]
async fn a_body_streams_and_may_be_quiet_for_longer_than_the_connect_timeout() {
    let (go_on, signal) = mpsc::channel::<()>();
    let signal = Mutex::new(signal);
    let server = HttpServer::start(move |_, out| {
        begin(out, 200).and(chunk(out, b"first"))?;
        let _ = signal.lock().unwrap().recv();
        chunk(out, b"second").and(hang_up())
    })
    .unwrap();
    let mut options = with_value(cluster_of(&server), json!({}));
    options.connect_timeout = Some(Duration::from_secs(2));
    let mut body = connect(&options).await.send(Request::new("GET", "/")).await.unwrap().body;
    assert_eq!(body.next().await.unwrap().unwrap(), b"first");
    assert!(tokio::time::timeout(Duration::from_millis(2500), body.next()).await.is_err());
    go_on.send(()).unwrap();
    assert_eq!(body.next().await.unwrap().unwrap(), b"second");
    assert_eq!(body.next().await.unwrap().unwrap_err().kind, Kind::Broken);
}

#[tokio::test]
async fn it_neither_follows_a_redirect_nor_retries() {
    let (other, paths) = (echo_server(), Arc::new(Mutex::new(Vec::new())));
    let (location, seen) = (format!("Location: {}/", other.url()), paths.clone());
    let server = HttpServer::start(move |request, out| {
        seen.lock().unwrap().push(request.path.clone());
        request.path[1..].parse().map_or(hang_up(), |status| reply(out, status, &[&location], ""))
    })
    .unwrap();
    let transport = transport_to(&server).await;
    for status in [307, 429, 503] {
        assert_eq!(send(&transport, Request::new("GET", format!("/{status}"))).await.unwrap().0, status);
    }
    assert_eq!(get(&transport, "/drop").await.unwrap_err().kind, Kind::Broken);
    assert_eq!(get(&transport, "/a b").await.unwrap_err().kind, Kind::Permanent);
    assert_eq!(*paths.lock().unwrap(), ["/307", "/429", "/503", "/drop"]);
    assert_eq!(other.connections(), 0);
}

#[tokio::test]
async fn sixteen_requests_at_once_keep_their_connections() {
    let all_there = Barrier::new(16);
    let server = HttpServer::start(move |_, out| {
        all_there.wait();
        reply(out, 200, &[], "done")
    })
    .unwrap();
    let transport = transport_to(&server).await;
    for _ in 0..10 {
        let mut round = tokio::task::JoinSet::new();
        for transport in vec![transport.clone(); 16] {
            round.spawn(async move { get(&transport, "/").await.unwrap() });
        }
        assert_eq!(round.join_all().await, ["done"; 16]);
    }
    assert!(server.connections() <= 32, "{} connections for 160 requests", server.connections());
}

#[tokio::test]
async fn a_connection_that_never_opens_counts_as_not_sent() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for (address, words) in [(silent.local_addr(), "timed out"), (closed.local_addr(), "")] {
        let mut options = with_variables(&[]);
        options.server = Some(address.unwrap().to_string());
        (options.insecure_skip_tls_verify, options.connect_timeout) =
            (true, Some(Duration::from_millis(200)));
        let error = get(&connect(&options).await, "/").await.unwrap_err();
        assert!(error.kind == Kind::NotSent && error.message.contains(words), "{error:?}");
    }
}

#[tokio::test]
async fn a_certificate_is_verified_unless_that_is_turned_off() {
    let (server, other) = (echo_server(), echo_server());
    let mut misnamed = cluster_of(&server);
    misnamed["tls-server-name"] = "other.test".into();
    let mut foreign = cluster_of(&other);
    foreign["server"] = server.url().into();
    for (cluster, words) in [(misnamed, "another name"), (foreign, "not trusted")] {
        let mut options = with_value(cluster, json!({"token": SECRET}));
        let error = get(&connect(&options).await, "/").await.unwrap_err();
        assert!(error.kind == Kind::Permanent && error.message.contains(words), "{error:?}");
        options.insecure_skip_tls_verify = true;
        assert_eq!(get(&connect(&options).await, "/").await.unwrap(), "Bearer hunter2");
    }
}

/// Joins every tunnel to `target`, whatever it asks for, if it comes with the right password.
fn tunnel_to(target: SocketAddr) -> (SocketAddr, mpsc::Receiver<String>) {
    let (listener, (tell, asked)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut near in listener.incoming().flatten() {
            let request = Incoming::read(&mut BufReader::new(&near)).unwrap();
            if request.header("proxy-authorization") != format!("Basic {}", STANDARD.encode("me:hunter2")) {
                reply(&mut near, 407, &[], "").unwrap();
                continue;
            }
            tell.send(request.path).unwrap();
            near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let far = TcpStream::connect(target).unwrap();
            for (mut from, mut to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                std::thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    (address, asked)
}

#[tokio::test]
async fn a_proxy_of_the_kubeconfig_or_of_the_environment_carries_the_connection() {
    let server = echo_server();
    let (address, asked) = tunnel_to(server.address());
    let proxy = format!("http://me:hunter2@{address}");
    let mut cluster = cluster_of(&server);
    let mut options = with_variables(&[("HTTPS_PROXY", &proxy), ("NO_PROXY", "other.test")]);
    let mut reach = async |cluster: &Value| {
        options.kubeconfig_value = Some(kubeconfig(cluster.clone(), json!({"token": "a"})));
        get(&connect(&options).await, "/").await.map(|answer| (answer, asked.try_recv().ok()))
    };
    assert_eq!(reach(&cluster).await.unwrap(), ("Bearer a".into(), None));

    cluster["proxy-url"] = proxy.as_str().into();
    assert_eq!(reach(&cluster).await.unwrap().1, Some(server.address().to_string()));
    cluster["proxy-url"] = format!("http://you:hunter2@{address}").into();
    assert_eq!(reach(&cluster).await.unwrap_err().kind, Kind::Permanent);

    // Only the tunnel is given this name, and it looks up none.
    cluster["server"] = "https://cluster.invalid".into();
    (cluster["proxy-url"], cluster["tls-server-name"]) = (Value::Null, "127.0.0.1".into());
    assert_eq!(reach(&cluster).await.unwrap(), ("Bearer a".into(), Some("cluster.invalid:443".into())));
}

#[tokio::test]
async fn a_callers_own_client_is_used_as_it_is() {
    let server = echo_server();
    // This installs the provider of rustls that a caller would.
    transport_to(&server).await;
    let mut config = kube::Config::new(server.url().parse().unwrap());
    (config.accept_invalid_certs, config.root_cert) = (true, Some(Vec::new()));
    (config.default_namespace, config.auth_info.token) = ("shop".into(), Some("own".into()));
    let transport = HttpsTransport::from_kube_client(config.try_into().unwrap());
    assert_eq!(
        (get(&transport, "/").await.unwrap().as_str(), transport.namespace()),
        ("Bearer own", Some("shop"))
    );
}
