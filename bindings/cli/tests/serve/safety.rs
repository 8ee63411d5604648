//! The token, and the kubeconfig's file.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::{Served, WEB, has_kubectl, serve};

#[test]
fn nothing_is_answered_without_the_token() {
    if !has_kubectl() {
        return;
    }
    let served = Served::start(&[], "");
    assert_eq!(served.path("config").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    for path in ["/readyz", "/version", "/openapi/v3", "/api/v1/secrets"] {
        served.kubectl(&format!("get --raw {path}"));
        assert!(
            served.kubectl_fails(&format!("get --raw {path} --token=other")).contains("logged in"),
            "{path}"
        );
    }
    let token = |served: &Served| served.kubectl("config view --raw -o jsonpath={..token}");
    assert_ne!(token(&served), token(&Served::start(&[], "")));
}

#[test]
fn only_its_own_kubeconfig_is_replaced_or_removed() {
    let mut served = Served::start(&[("config", "")], "");
    let (file, own) = (served.path("config"), fs::read_to_string(served.path("config")).unwrap());
    let with_another = own.replace("users:\n", "users:\n- {name: production, user: {token: a}}\n");
    for foreign in [&own, &with_another, &own.replace("127.0.0.1", "example.com"), "not: [yaml"] {
        fs::write(&file, foreign).unwrap();
        let output = serve(&served.folder, "").output().unwrap();
        assert_eq!((output.status.code(), &*fs::read_to_string(&file).unwrap()), (Some(2), foreign));
    }
    fs::write(&file, &own).unwrap();
    assert!(Command::new("kill").arg(served.server.id().to_string()).status().unwrap().success());
    assert!(served.server.wait().unwrap().success() && !file.exists());

    let again = Served::start(&[("config", &own)], "");
    assert_ne!(fs::read_to_string(again.path("config")).unwrap(), own);
}

#[test]
fn a_manifest_that_is_refused_stops_the_start() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("web.yaml"), WEB.replace("image", "imge")).unwrap();
    let output = serve(&folder, "web.yaml").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("web.yaml:8"), "{output:?}");
    assert!(!output.status.success() && !folder.path().join("config").exists());
}
