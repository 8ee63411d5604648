use std::fs;

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use kmanifest::cluster::TransportErrorKind;

use super::*;

#[tokio::test]
async fn a_list_of_files_merges_with_the_first_entry_winning_and_paths_relative_to_their_file() {
    let (server, folder) = (echo_server(), tempfile::tempdir().unwrap());
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path(".kube")).unwrap();
    fs::write(path(".kube/ca.pem"), server.certificate()).unwrap();
    fs::write(path("token"), "first\n").unwrap();
    fs::write(path("empty"), "").unwrap();
    let first = "users: [{name: main, user: {tokenFile: token}}]\nclusters: null
contexts: [{name: shop, context: {cluster: main, user: main, namespace: shop}}]";
    fs::write(path("first"), first).unwrap();
    let cluster = json!({"server": server.url(), "certificate-authority": "ca.pem"});
    fs::write(path(".kube/config"), kubeconfig(cluster, json!({"token": "second"})).to_string()).unwrap();
    let list = std::env::join_paths(["absent", "empty", "first", ".kube/config"].map(path)).unwrap();
    let home = ("HOME", folder.path().to_str().unwrap());

    let mut options = with_variables(&[("KUBECONFIG", list.to_str().unwrap()), home]);
    let transport = connect(&options).await;
    assert_eq!((get(&transport, "/").await.unwrap().as_str(), transport.namespace()), ("Bearer first", None));
    options.context = Some("shop".into());
    assert_eq!(connect(&options).await.namespace(), Some("shop"));

    let mut options = with_variables(&[home]);
    assert_eq!(get(&connect(&options).await, "/").await.unwrap(), "Bearer second");
    // The current context's token does not go to a server that is named on its own.
    (options.server, options.certificate_authority) = (Some(server.url()), Some(path(".kube/ca.pem")));
    assert_eq!(get(&connect(&options).await, "/").await.unwrap(), "");
}

#[tokio::test]
async fn a_file_from_a_windows_editor_reads_like_a_clean_one() {
    let (server, file) = (echo_server(), tempfile::NamedTempFile::new().unwrap());
    let clean = serde_yaml::to_string(&kubeconfig(cluster_of(&server), json!({"token": SECRET}))).unwrap();
    let mut options = with_variables(&[]);
    options.kubeconfig = Some(file.path().into());
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{}", clean.replace('\n', "\r\n"));
        let utf16 = |bytes_of: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes_of).collect();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            fs::write(file.path(), bytes).unwrap();
            assert_eq!(get(&connect(&options).await, "/").await.unwrap(), "Bearer hunter2");
        }
    }
}

#[tokio::test]
async fn an_absent_or_broken_file_says_what_to_do_and_quotes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = with_variables(&[("HOME", folder.path().to_str().unwrap())]);
    assert_refused(&options, Code::InvalidCredentials, "there is no kubeconfig at").await;
    options.kubeconfig = Some(folder.path().join("config"));
    assert_refused(&options, Code::InvalidCredentials, "cannot read the kubeconfig").await;
    for (text, words) in [
        (&b"users:\n- user: {token: \"hunter2\n"[..], "not valid YAML at line"),
        (b"token: *hunter2", "not valid YAML"),
        (b"token: !!int hunter2", "kubeconfig"),
        (b"hunter2", "not a mapping"),
        (b"users: hunter2", "`users`"),
        (b"users: [hunter2]", "`users`"),
        (b"users: [{name: a, user: hunter2}]", "`users`"),
        (b"token: hunter2\xFF", "not UTF-8"),
        (b"", "no current context"),
        (b"current-context: a\ncontexts: [{name: b}]", "its contexts: `b`"),
        (b"current-context: a\ncontexts: [{name: a, context: {cluster: c}}]", "the cluster `c`"),
    ] {
        fs::write(folder.path().join("config"), text).unwrap();
        assert_refused(&options, Code::InvalidCredentials, words).await;
    }
}

#[tokio::test]
async fn a_wrong_field_is_named_and_its_value_is_not() {
    let server = echo_server();
    let encoded = STANDARD.encode(SECRET);
    for (cluster, user, words) in [
        (json!({"server": "https://me:hunter2@127.0.0.1"}), json!({}), "`server`"),
        (json!({"server": "https://127.0.0.1:99999"}), json!({}), "`server`"),
        (json!({"server": null}), json!({}), "`server`"),
        (json!({"proxy-url": "ftp://me:hunter2@127.0.0.1"}), json!({}), "`proxy-url`"),
        (json!({"certificate-authority-data": encoded}), json!({}), "PEM certificates"),
        (json!({"insecure-skip-tls-verify": true}), json!({}), "`insecure-skip-tls-verify`"),
        (json!({}), json!({"token": [SECRET]}), "`token`"),
        (json!({}), json!({"token": "hunter2\nmore"}), "`token`"),
        (json!({}), json!({"client-key-data": "hunter2!"}), "`client-key-data`"),
        (json!({}), json!({"client-key": "-----BEGIN PRIVATE KEY-----\nhunter2"}), "not its content"),
        (json!({}), json!({"client-certificate-data": encoded}), "`client-key`"),
        (json!({}), json!({"client-certificate-data": encoded, "client-key-data": encoded}), "its key"),
        (json!({}), json!({"exec": SECRET}), "`exec`"),
        (
            json!({}),
            json!({"auth-provider": {"name": "gcp", "config": {"access-token": SECRET}}}),
            "exec plugin",
        ),
    ] {
        let mut merged = cluster_of(&server);
        merged.as_object_mut().unwrap().extend(cluster.as_object().unwrap().clone());
        assert_refused(&with_value(merged, user), Code::InvalidCredentials, words).await;
    }
}

#[tokio::test]
async fn an_oidc_token_is_sent_until_it_expires() {
    let server = echo_server();
    for expiry in [99_999_999_999_u64, 1] {
        let token = format!("e30.{}.{SECRET}", URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()));
        let user = json!({"auth-provider": {"name": "oidc", "config": {"id-token": token}}});
        let answer = get(&connect(&with_value(cluster_of(&server), user)).await, "/").await;
        let expected =
            if expiry > 1 { Ok(format!("Bearer {token}")) } else { Err(TransportErrorKind::Credentials) };
        assert_eq!(answer.map_err(|error| error.kind), expected);
    }
}

#[tokio::test]
async fn in_a_pod_the_service_account_is_used_and_its_token_read_again_after_a_refusal() {
    let (server, folder) = (echo_server(), tempfile::tempdir().unwrap());
    for (name, text) in [("ca.crt", server.certificate()), ("token", "old"), ("namespace", "shop\n")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let port = server.address().port().to_string();
    let mut options =
        with_variables(&[("KUBERNETES_SERVICE_HOST", "127.0.0.1"), ("KUBERNETES_SERVICE_PORT", &port)]);
    options.service_account_folder = Some(folder.path().into());
    let transport = connect(&options).await;
    fs::write(folder.path().join("token"), "new").unwrap();
    assert_eq!(get(&transport, "/401").await.unwrap(), "Bearer old");
    assert_eq!(get(&transport, "/").await.unwrap(), "Bearer new");
    assert_eq!(transport.namespace(), Some("shop"));

    let mut outside = with_variables(&[]);
    outside.in_cluster = true;
    assert_refused(&outside, Code::InvalidCredentials, "KUBERNETES_SERVICE_HOST").await;
}
