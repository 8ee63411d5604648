use std::fs;
use std::path::Path;
use std::process::Command;

use kmanifest::cluster::{Client, ClientOptions};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::tools;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

use super::*;

/// Writes `ca.pem`, and `ann.pem` and `ann.key` for a user whom it vouches for.
fn issue_certificates(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;
    let (mut user, key) = (CertificateParams::default(), KeyPair::generate()?);
    user.distinguished_name.push(DnType::CommonName, "ann");
    fs::write(folder.join("ca.pem"), authority.pem())?;
    fs::write(folder.join("ann.pem"), user.signed_by(&key, &authority)?.pem())?;
    Ok(fs::write(folder.join("ann.key"), key.serialize_pem())?)
}

async fn who(options: &ConnectOptions) -> Result<String, Error> {
    let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
    let client = Client::new(connect(options).await, ClientOptions::default());
    let answer = client.create(&review, &Default::default()).await?.object;
    Ok(answer["status"]["userInfo"]["username"].as_str().unwrap().to_owned())
}

#[tokio::test]
async fn a_real_server_knows_each_kind_of_user_and_kubectl_reads_what_we_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    issue_certificates(folder.path()).unwrap();
    let flags = vec![format!("--client-ca-file={}", path("ca.pem").display())];
    let Some(plane) = tools::or_skip(ControlPlane::start_with(&Options { flags, ..Options::default() }))
    else {
        return;
    };
    let admin: Value = serde_json::from_slice(&fs::read(plane.kubeconfig()).unwrap()).unwrap();
    let (cluster, token) = (&admin["clusters"][0]["cluster"], &admin["users"][0]["user"]["token"]);
    let [certificate, key] = ["ann.pem", "ann.key"].map(|name| fs::read_to_string(path(name)).unwrap());
    let printing = |status: Value| {
        let version = "client.authentication.k8s.io/v1beta1";
        let answer = json!({"apiVersion": version, "kind": "ExecCredential", "status": status});
        json!({"exec": {"apiVersion": version, "command": "printf", "args": ["%s", answer.to_string()]}})
    };
    let inline = |pem: &str| STANDARD.encode(pem.trim());
    let mut cases: Vec<_> = [
        (json!({"token": token}), "admin"),
        (json!({"token": token, "as": "bob"}), "bob"),
        (json!({"client-certificate": path("ann.pem"), "client-key": path("ann.key")}), "ann"),
        (json!({"client-certificate-data": inline(&certificate), "client-key-data": inline(&key)}), "ann"),
        (printing(json!({"token": token})), "admin"),
        (printing(json!({"clientCertificateData": certificate, "clientKeyData": key})), "ann"),
    ]
    .map(|(user, name)| (with_value(cluster.clone(), user), name))
    .into();
    let mut direct = with_variables(&[]);
    (direct.server, direct.token) = (Some(plane.url().into()), token.as_str().map(Into::into));
    direct.certificate_authority = cluster["certificate-authority"].as_str().map(Into::into);
    let mut from_file = with_variables(&[("KUBECONFIG", plane.kubeconfig().to_str().unwrap())]);
    cases.extend([(direct.clone(), "admin"), (from_file.clone(), "admin")]);
    (from_file.client_certificate, from_file.client_key) = (Some(path("ann.pem")), Some(path("ann.key")));
    cases.push((from_file, "ann"));

    fs::write(path("written"), "readable by all").unwrap();
    for (options, name) in &cases {
        assert_eq!(who(options).await.unwrap(), *name);
        connect(options).await.write_kubeconfig(&path("written")).unwrap();
        let output = Command::new(tools::kubernetes("kubectl").unwrap())
            .args(["auth", "whoami", "-o", "jsonpath={.status.userInfo.username}"])
            .env("KUBECONFIG", path("written"))
            .env("HOME", folder.path())
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), *name, "{output:?}");
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path("written")).unwrap()) & 0o777, 0o600);

    direct.token = Some(SECRET.into());
    let error = who(&direct).await.unwrap_err();
    assert!(error.code() == Code::Unauthorized && error.diagnostic().help.is_some(), "{error}");
    assert!(!format!("{error:?}").contains(SECRET));
}

#[tokio::test]
async fn a_real_server_with_p521_keys_is_its_own_authority_and_lets_a_client_impersonate() {
    let Some(ssl) = super::tls::OpenSsl::new() else { return };
    let path = |name: &str| ssl.0.path().join(name);
    ssl.issue("own", "P-521", "sha512", None);
    ssl.issue("ann", "P-521", "sha512", Some("own"));
    // The test kit keeps the server's usual certificate, and we ask for this one by its name.
    let flags = vec![
        format!("--client-ca-file={}", path("own.pem").display()),
        format!("--tls-sni-cert-key={},{}:own.test", path("own.pem").display(), path("own.key").display()),
    ];
    let Some(plane) = tools::or_skip(ControlPlane::start_with(&Options { flags, ..Options::default() }))
    else {
        return;
    };
    let cluster = json!({"server": plane.url(), "certificate-authority": path("own.pem"), "tls-server-name": "own.test"});
    let ann = json!({"client-certificate": path("ann.pem"), "client-key": path("ann.key")});
    assert_eq!(who(&with_value(cluster.clone(), ann)).await.unwrap(), "ann");

    let admin: Value = serde_json::from_slice(&fs::read(plane.kubeconfig()).unwrap()).unwrap();
    let user = json!({"token": admin["users"][0]["user"]["token"], "as": "bob", "as-groups": ["bobs"], "as-uid": "7"});
    let transport = connect(&with_value(cluster, user)).await;
    let settings =
        options!(ClientOptions { as_user: Some("zoë".into()), as_groups: vec!["a, b".into(), "c".into()] });
    let expected = json!({"username": "zoë", "groups": ["a, b", "c", "system:authenticated"]});
    transport.write_kubeconfig_as(&path("written"), &settings).unwrap();
    let written = connect(&with_variables(&[("KUBECONFIG", path("written").to_str().unwrap())])).await;
    let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
    for client in [Client::new(transport, settings), Client::new(written, ClientOptions::default())] {
        assert_eq!(
            client.create(&review, &Default::default()).await.unwrap().object["status"]["userInfo"],
            expected
        );
    }
}
