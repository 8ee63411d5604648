//! What the author of a repository can cause when one of its files is opened.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;

use crate::editor::{Editor, default_server, server, summary};
use crate::{CRD, DEPLOYMENT, OVEN};

/// The address of a server that answers everything with the CRD, and the number of its requests.
fn serving_the_crd() -> (String, Arc<AtomicUsize>) {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let (address, counter) = (format!("http://{}", listener.local_addr().unwrap()), Arc::clone(&requests));
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::SeqCst);
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let head = format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}", CRD.len());
            let _ = write!(stream, "{head}\r\n\r\n{CRD}");
        }
    });
    (address, requests)
}

fn online(mut server: Command, cache: &TempDir) -> Command {
    server.env_remove("KMANIFEST_OFFLINE").env("KMANIFEST_CACHE_DIR", cache.path()).env("NO_PROXY", "*");
    server
}

#[test]
fn only_a_trusted_project_causes_requests() {
    let ((address, requests), cache) = (serving_the_crd(), TempDir::new().unwrap());
    let settings = format!(
        "paths = ['.', '{address}/a.yaml']\nschemas = ['{address}/b.yaml']\nexisting = ['{address}/c.yaml']\n\
         catalogs = ['./catalog', '{address}']\n"
    );
    let oven = format!("# yaml-language-server: $schema={address}/oven.json\n{OVEN}");
    let files = [("kmanifest.toml", &*settings), ("catalog/empty", ""), ("oven.yaml", &oven)];
    let mut editor = Editor::with(online(default_server(&[]), &cache), json!({}), &files);
    editor.open("oven.yaml");
    for key in ["paths", "schemas", "existing", "catalogs"] {
        let shown = editor.message(&format!("under `{key}`"));
        assert!(shown["message"].as_str().unwrap().contains("--trust"), "{shown}");
    }
    assert_eq!(requests.load(Ordering::SeqCst), 0);

    let mut editor = Editor::with(online(server(&[]), &cache), json!({}), &files);
    assert!(summary(&editor.open("oven.yaml")).contains(&"6 out-of-range".to_owned()));
}

#[test]
fn the_name_of_a_public_catalogue_counts_as_a_url() {
    let files = [("kmanifest.toml", "catalogs = ['datreeio/CRDs-catalog']\n"), ("oven.yaml", OVEN)];
    let mut editor = Editor::unstarted(default_server(&[]), &files);
    editor.client.initialize(None, json!({})).unwrap();
    editor.open("oven.yaml");
    editor.message("under `catalogs`");
}

#[test]
fn untrusted_settings_reach_only_their_own_repository() {
    let files = [
        ("outside/oven.yaml", CRD),
        ("clone/.git/HEAD", ""),
        ("clone/crds/oven.yaml", CRD),
        ("clone/app/kmanifest.toml", "schemas = ['../../outside']\n"),
        ("clone/app/oven.yaml", OVEN),
    ];
    let mut editor = Editor::with(default_server(&[]), json!({}), &files);
    assert_eq!(summary(&editor.open("clone/app/oven.yaml")), ["1 unknown-kind"]);
    editor.message("under `schemas`");
    editor.save("clone/app/kmanifest.toml", "schemas = ['../crds']\n");
    editor.expect("clone/app/oven.yaml", &["5 out-of-range"]);
}

#[cfg(unix)]
#[test]
fn programs_run_only_in_a_trusted_folder() {
    use std::os::unix::fs::PermissionsExt;

    let (bin, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let record = bin.path().join("ran");
    for program in ["helm", "kustomize"].map(|name| bin.path().join(name)) {
        fs::write(&program, format!("#!/bin/sh\necho >> '{}'\n", record.display())).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let files = [
        ("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", DEPLOYMENT),
    ];
    let mut server = default_server(&["--trust", elsewhere.path().to_str().unwrap()]);
    server.env("PATH", bin.path());
    let mut editor = Editor::with(server, json!({}), &files);
    editor.open("base/web.yaml");
    editor.message("kustomizations and charts are not built");
    assert_eq!(editor.retype("base/web.yaml", &DEPLOYMENT.replace("2", "two")), ["6 wrong-type"]);
    assert!(!record.exists());
}

#[cfg(unix)]
#[test]
fn settings_that_are_a_pipe_do_not_hold_up_the_server() {
    let mut editor = Editor::with(default_server(&[]), json!({}), &[("web.yaml", DEPLOYMENT)]);
    assert!(Command::new("mkfifo").arg(editor.path("pipe")).status().unwrap().success());
    std::os::unix::fs::symlink("pipe", editor.path("kmanifest.toml")).unwrap();
    assert_eq!(summary(&editor.open("web.yaml")), [""; 0]);
}
