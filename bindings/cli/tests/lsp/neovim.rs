//! A real client, set up as the manual says.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use kmanifest_testkit::{docs, tools};
use serde_json::{Value, json};

use crate::{CRD, DEPLOYMENT, OVEN};

#[test]
fn neovim_shows_completes_and_fixes() {
    let Some(neovim) = tools::or_skip(tools::neovim()) else { return };
    let (_, set_up) =
        docs::blocks("lua").into_iter().find(|(page, _)| page == "docs/guides/set-up-an-editor.md").unwrap();
    let (home, project) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(home.path().join("init.lua"), set_up).unwrap();
    let web = DEPLOYMENT.replace("name: web", "{annotations: {e: 😀}, name: web}");
    let misspelt =
        web.replace("name: web", "nmae: web").replace("replicas", "replcas").replace("image", "imgae");
    for (name, text) in
        [("kmanifest.toml", ""), ("crd.yaml", CRD), ("oven.yaml", OVEN), ("web.yaml", &misspelt)]
    {
        fs::write(project.path().join(name), text).unwrap();
    }
    let output = Command::new(neovim)
        .args(["--headless", "-n", "-i", "NONE", "-u"])
        .arg(home.path().join("init.lua"))
        .args(["-l", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lsp/session.lua")])
        .env_clear()
        .env("HOME", home.path())
        .env("PATH", Path::new(env!("CARGO_BIN_EXE_kmanifest")).parent().unwrap())
        .current_dir(project.path())
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();

    assert_eq!(seen["marked"], json!(["nmae", "replcas", "imgae"]));
    assert_eq!(seen["after_quick_fix"], "  replicas: 2");
    assert_eq!(fs::read_to_string(project.path().join("web.yaml")).unwrap(), web);
    assert!(seen["completed"].as_str().unwrap().starts_with("  minReadySeconds:"), "{seen}");
    assert!(seen["hover"].as_str().unwrap().contains("In Celsius"), "{seen}");
    assert_eq!((&seen["too_hot"], &seen["exit_code"]), (&json!(["300"]), &json!(0)));
}
