use std::io::{self, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::time::Duration;

use kmanifest::cluster::TransportErrorKind as Kind;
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

fn join(near: TcpStream, target: SocketAddr) {
    let far = TcpStream::connect(target).unwrap();
    for (mut from, mut to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
        std::thread::spawn(move || io::copy(&mut from, &mut to));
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
            join(near, target);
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
async fn an_https_proxy_gets_its_password_only_if_its_certificate_is_trusted() {
    let (tell, asked) = mpsc::channel();
    let proxy = HttpServer::start(move |request, out| {
        tell.send(format!("{} {}", request.method, request.header("proxy-authorization"))).unwrap();
        reply(out, 407, &[], "")
    })
    .unwrap();
    let login = format!("CONNECT Basic {}", STANDARD.encode("me@shop:hunter2"));
    for (trusted, expected) in [(&echo_server(), None), (&proxy, Some(login))] {
        let mut cluster = cluster_of(trusted);
        cluster["proxy-url"] = format!("https://me%40shop:hunter2@{}", proxy.address()).into();
        let error = get(&connect(&with_value(cluster, json!({}))).await, "/").await.unwrap_err();
        assert_eq!((error.kind, asked.try_recv().ok()), (Kind::Permanent, expected));
    }
}

#[tokio::test]
async fn a_socks_proxy_is_given_the_name_to_look_up() {
    let (server, listener) = (echo_server(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (mut cluster, target) = (cluster_of(&server), server.address());
    cluster["proxy-url"] = format!("socks5://{}", listener.local_addr().unwrap()).into();
    (cluster["server"], cluster["tls-server-name"]) = ("https://cluster.invalid".into(), "127.0.0.1".into());
    std::thread::spawn(move || {
        let (mut near, _) = listener.accept().unwrap();
        let greeting: (&[u8], &[u8]) = (b"\x05\x01\0", b"\x05\0");
        let request = b"\x05\x01\0\x03\x0Fcluster.invalid\x01\xBB";
        for (expected, answer) in [greeting, (request, b"\x05\0\0\x01\0\0\0\0\0\0")] {
            let mut heard = vec![0; expected.len()];
            near.read_exact(&mut heard).unwrap();
            assert_eq!(heard, expected);
            near.write_all(answer).unwrap();
        }
        join(near, target);
    });
    let transport = connect(&with_value(cluster, json!({"token": "a"}))).await;
    assert_eq!(get(&transport, "/").await.unwrap(), "Bearer a");
}

#[tokio::test]
async fn a_request_goes_below_the_servers_path_with_the_password_and_whom_it_impersonates() {
    let server = HttpServer::start(|request, out| {
        let own =
            request.headers.iter().filter(|(name, _)| name.starts_with("imp") || name.starts_with("auth"));
        let mut lines: Vec<_> = own.map(|(name, value)| format!("{name}: {value}")).collect();
        lines.sort();
        reply(out, 200, &[], &format!("{}\n{}", request.path, lines.join("\n")))
    })
    .unwrap();
    let mut cluster = cluster_of(&server);
    cluster["server"] = format!("{}/clusters/a/", server.url()).into();
    let user = json!({
        "username": "ann", "password": "b",
        "as": "bob", "as-uid": "7", "as-groups": ["x", "y"], "as-user-extra": {"shop.test/team": ["c", "d"]},
    });
    let transport = connect(&with_value(cluster, user)).await;
    let expected = [
        "/clusters/a/api?limit=1",
        "authorization: Basic YW5uOmI=",
        "impersonate-extra-shop.test%2fteam: c",
        "impersonate-extra-shop.test%2fteam: d",
        "impersonate-group: x",
        "impersonate-group: y",
        "impersonate-uid: 7",
        "impersonate-user: bob",
    ];
    assert_eq!(get(&transport, "/api?limit=1").await.unwrap(), expected.join("\n"));
    assert_eq!(get(&transport, "b/api").await.unwrap_err().kind, Kind::Permanent);
}

/// Joins every connection to `target`, if it comes with the user and password of `login`.
fn socks_to(target: SocketAddr, login: Option<[&'static str; 2]>) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let read = |mut from: &TcpStream, length: u8| {
        let mut bytes = vec![0; length.into()];
        from.read_exact(&mut bytes).map(|()| bytes)
    };
    let greet = move |mut near: TcpStream| {
        let method = if login.is_some() { 2 } else { 0 };
        if !read(&near, read(&near, 2)?[1])?.contains(&method) {
            return near.write_all(b"\x05\xFF");
        }
        near.write_all(&[5, method])?;
        if let Some(login) = login {
            let given = [read(&near, read(&near, 2)?[1])?, read(&near, read(&near, 1)?[0])?];
            if given != login.map(str::as_bytes) {
                return near.write_all(b"\x01\x01");
            }
            near.write_all(b"\x01\0")?;
        }
        read(&near, 10)?;
        near.write_all(b"\x05\0\0\x01\0\0\0\0\0\0").map(|()| join(near, target))
    };
    std::thread::spawn(move || listener.incoming().flatten().try_for_each(greet));
    address
}

#[tokio::test]
async fn a_socks_proxy_gets_its_password_if_it_asks_for_one() {
    let server = echo_server();
    let (locked, open) =
        (socks_to(server.address(), Some(["me@shop", "hunter2:/"])), socks_to(server.address(), None));
    for (proxy, is_let_in) in [
        (format!("socks5://me%40shop:hunter2%3A%2F@{locked}"), true),
        (format!("socks5://me%40shop:hunter2@{locked}"), false),
        (format!("socks5://{locked}"), false),
        (format!("socks5h://me:hunter2@{open}"), true),
    ] {
        let mut cluster = cluster_of(&server);
        cluster["proxy-url"] = proxy.as_str().into();
        let answer = get(&connect(&with_value(cluster, json!({"token": "a"}))).await, "/").await;
        let answer = answer.map_err(|error| (error.kind, error.message.contains("refuses the login")));
        assert_eq!(
            answer,
            if is_let_in { Ok("Bearer a".into()) } else { Err((Kind::Permanent, true)) },
            "{proxy}"
        );
    }
}
