//! The certificates that kubectl takes, and those that nobody may. OpenSSL makes the keys that ring cannot.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use kmanifest::cluster::TransportErrorKind;
use kmanifest_testkit::http_server::Incoming;
use kmanifest_testkit::tools;
use rcgen::{BasicConstraints, CertificateParams, ExtendedKeyUsagePurpose, IsCa, KeyPair, date_time_ymd};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection, StreamOwned, SupportedProtocolVersion};

use super::*;

/// A folder of certificates `NAME.pem` and keys `NAME.key`.
pub(super) struct OpenSsl(pub(super) tempfile::TempDir);

/// `openssl s_server`, and its address.
struct Server(Child, String);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl OpenSsl {
    pub(super) fn new() -> Option<Self> {
        tools::or_skip(tools::on_path("openssl").ok_or_else(|| std::io::Error::other("no openssl").into()))?;
        Some(Self(tempfile::tempdir().unwrap()))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("openssl");
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    /// A certificate for `127.0.0.1` and `own.test`. With no issuer it is an authority, whose subject is the same for all.
    pub(super) fn issue(&self, name: &str, curve: &str, hash: &str, issuer: Option<&str>) {
        let role = match issuer {
            Some(by) => {
                format!("-subj /CN={name} -CA {by}.pem -CAkey {by}.key -addext basicConstraints=CA:FALSE")
            }
            None => "-subj /CN=authority -addext basicConstraints=critical,CA:TRUE".to_owned(),
        };
        fs::write(self.0.path().join("settings"), "").unwrap();
        self.run(&format!(
            "req -config settings -x509 -newkey ec -pkeyopt ec_paramgen_curve:{curve} -{hash} -nodes \
             -keyout {name}.key -out {name}.pem -addext subjectAltName=IP:127.0.0.1,DNS:own.test {role}"
        ));
    }

    pub(super) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn serve(&self, name: &str, flags: &str) -> Server {
        let flags = format!("s_server -www -accept 127.0.0.1:0 -cert {name}.pem -key {name}.key {flags}");
        let mut child = self.command(&flags).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let url = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?)));
        Server(child, url.unwrap())
    }
}

/// Shows `certificate` and signs with `key`, whether or not they belong together.
fn serve_once(certificate: &str, key: &str, version: &'static SupportedProtocolVersion) -> String {
    #[allow(deprecated, reason = "it is the provider that the product uses")]
    let provider = rustls::crypto::ring::default_provider();
    let key = provider.key_provider.load_private_key(PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap());
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let identity = SingleCertAndKey::from(CertifiedKey::new(chain, key.unwrap()));
    let tls = ServerConfig::builder_with_provider(provider.into()).with_protocol_versions(&[version]);
    let tls = tls.unwrap().with_no_client_auth().with_cert_resolver(Arc::new(identity));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let connection = ServerConnection::new(tls.into()).unwrap();
        let mut stream = BufReader::new(StreamOwned::new(connection, listener.accept().unwrap().0));
        Incoming::read(&mut stream).map(|_| reply(stream.get_mut(), 200, &[], ""))
    });
    url
}

fn trusting(url: &str, authorities: &str) -> Value {
    json!({"server": url, "certificate-authority-data": STANDARD.encode(authorities)})
}

async fn status(cluster: Value, user: Value) -> Result<u16, TransportError> {
    Ok(connect(&with_value(cluster, user)).await.send(Request::new("GET", "/")).await?.status)
}

async fn assert_distrusted(cluster: Value, words: &str) {
    let error = status(cluster, json!({})).await.unwrap_err();
    assert!(
        error.kind == TransportErrorKind::Permanent && error.message.contains(words),
        "{words}: {error:?}"
    );
}

#[tokio::test]
async fn every_curve_signs_with_every_hash_and_a_namesake_of_the_authority_does_not() {
    let Some(ssl) = OpenSsl::new() else { return };
    for curve in ["P-256", "P-384", "P-521"] {
        ssl.issue("ca", curve, "sha512", None);
        ssl.issue("namesake", curve, "sha512", None);
        for hash in ["sha256", "sha384", "sha512"] {
            ssl.issue("server", "P-256", hash, Some("ca"));
            let server = ssl.serve("server", "");
            let answer = status(trusting(&server.1, &ssl.read("ca.pem")), json!({})).await;
            assert_eq!(answer, Ok(200), "{curve} {hash}");
            assert_distrusted(trusting(&server.1, &ssl.read("namesake.pem")), "not trusted").await;
        }
    }
}

#[tokio::test]
async fn a_server_and_a_client_have_p521_keys() {
    let Some(ssl) = OpenSsl::new() else { return };
    ssl.issue("ca", "P-521", "sha512", None);
    ssl.issue("server", "P-521", "sha512", Some("ca"));
    ssl.issue("ann", "P-521", "sha512", Some("ca"));
    ssl.run("ec -in ann.key -out ann-sec1.key");
    let user = |key: &str| {
        let [certificate, key] = ["ann.pem", key].map(|file| STANDARD.encode(ssl.read(file)));
        json!({"client-certificate-data": certificate, "client-key-data": key})
    };
    for (flags, key) in [
        ("-tls1_3", "ann.key"),
        ("-tls1_2", "ann-sec1.key"),
        ("-tls1_3 -groups P-521", "ann.key"),
        ("-tls1_2 -groups P-521 -sigalgs ECDSA+SHA256 -client_sigalgs ECDSA+SHA512", "ann.key"),
    ] {
        let server = ssl.serve("server", &format!("{flags} -CAfile ca.pem -Verify 1 -verify_return_error"));
        let mut cluster = trusting(&server.1, &ssl.read("ca.pem"));
        assert_eq!(status(cluster.clone(), user(key)).await, Ok(200), "{flags}");
        assert!(status(cluster.clone(), json!({})).await.is_err(), "{flags}");
        assert_refused(&with_value(cluster.clone(), user("ca.key")), Code::InvalidCredentials, "its key")
            .await;
        cluster["tls-server-name"] = "other.test".into();
        assert_distrusted(cluster, "another name").await;
    }
}

#[tokio::test]
async fn a_server_may_show_the_authority_itself_if_that_is_valid_for_it_and_it_has_the_key() {
    let (key, other_key) = (KeyPair::generate().unwrap(), KeyPair::generate().unwrap());
    let authority = |key: &KeyPair, change: fn(&mut CertificateParams)| {
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        change(&mut params);
        params.self_signed(key).unwrap().pem()
    };
    let good = authority(&key, |it| it.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth]);
    for version in [&rustls::version::TLS12, &rustls::version::TLS13] {
        let serve = |certificate: &str, key: &KeyPair| serve_once(certificate, &key.serialize_pem(), version);
        assert_eq!(status(trusting(&serve(&good, &key), &good), json!({})).await, Ok(200));
        assert_distrusted(trusting(&serve(&good, &other_key), &good), "not trusted").await;
        let namesake = authority(&other_key, |_| {});
        assert_distrusted(trusting(&serve(&namesake, &other_key), &good), "not trusted").await;
        for (bad, words) in [
            (authority(&key, |it| it.not_after = date_time_ymd(2001, 1, 1)), "has expired"),
            (authority(&key, |it| it.not_before = date_time_ymd(4000, 1, 1)), "not valid yet"),
            (authority(&key, |it| it.subject_alt_names.clear()), "another name"),
            (
                authority(&key, |it| it.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth]),
                "not meant for a server",
            ),
        ] {
            assert_distrusted(trusting(&serve(&bad, &key), &bad), words).await;
        }
    }
}

#[tokio::test]
async fn a_bundle_is_used_without_the_certificates_that_do_not_parse() {
    let (server, other) = (echo_server(), echo_server());
    for body in ["AAAA\n-----END CERTIFICATE-----", "not base64!\n-----END CERTIFICATE-----", "AAAA"] {
        let (broken, good) = (format!("-----BEGIN CERTIFICATE-----\n{body}\n"), server.certificate());
        for bundle in [format!("{broken}{good}"), format!("{good}{broken}")] {
            assert_eq!(status(trusting(&server.url(), &bundle), json!({})).await, Ok(200), "{body}");
            assert_distrusted(trusting(&other.url(), &bundle), "not trusted").await;
        }
        let options = with_value(trusting(&server.url(), &broken), json!({}));
        assert_refused(&options, Code::InvalidCredentials, "PEM certificates").await;
    }
}
