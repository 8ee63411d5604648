//! Checks of the Rust crates.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use kmanifest_testkit::repository;
use tempfile::TempDir;

use crate::features::SHARED;
use crate::python::limit_tests;
use crate::shell::{Run, artifact, cargo, command};

/// The two wasm modules prove the core with no feature and with the default ones.
const FEATURES: [&str; 3] = ["query,template", "validate", "cluster"];

/// No other build pays for `kube`.
const WITH_KUBE: &str = "--features kmanifest-tests/kube";

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Dev,
    Release,
}

/// Builds a package's dynamic library.
pub(crate) fn library(package: &str, profile: Profile) -> Result<PathBuf> {
    artifact(&mut build(package, profile), &format!("{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_")))
}

/// Builds a package's program, unoptimised.
pub(crate) fn program(package: &str, name: &str) -> Result<PathBuf> {
    artifact(&mut build(package, Profile::Dev), &format!("{name}{EXE_SUFFIX}"))
}

pub(crate) fn build(package: &str, profile: Profile) -> Command {
    let flags = match profile {
        Profile::Dev => SHARED,
        Profile::Release => "--release",
    };
    cargo(&format!("build --locked --package {package} {flags}"))
}

pub(crate) fn lint() -> Result<()> {
    cargo("fmt --all --check").run()?;
    command("rustfmt", "--check --edition 2024 tests/fuzz/target.rs").run()?;
    cargo(&format!("clippy --workspace --all-targets --locked {WITH_KUBE} -- --deny warnings")).run()?;
    for feature in FEATURES {
        // The empty crate lets it use the dependencies that Clippy has checked.
        let packages = "--package kmanifest --package kmanifest-features";
        cargo(&format!("check {packages} --locked --no-default-features --features")).arg(feature).run()?;
    }
    cargo("doc --package kmanifest --package kmanifest-host --package kmanifest-features --no-deps --locked")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()
}

pub(crate) fn test() -> Result<()> {
    cargo("test --workspace --locked --no-fail-fast").run()?;
    cargo(&format!("test --workspace --locked {WITH_KUBE} --test kube_client")).run()?;
    // The README's commands.
    let kmanifest = program("kmanifest-cli", "kmanifest")?;
    command(&kmanifest, "validate examples/repository").run()?;
    command(&kmanifest, "apply examples/shop --in-memory --wait").run()?;
    limit_tests("command").arg(kmanifest).run()
}

const CONSUMER: &str = r#"
use kmanifest::{manifest, schema::Schemas, validate};

fn main() {
    let (text, schemas) = (std::fs::read(std::env::args().nth(1).unwrap()).unwrap(), Schemas::default());
    let loaded = manifest::load(text, &Default::default(), &schemas);
    println!("{} valid", validate::validate(&loaded, &schemas, &Default::default()).summary.valid);
}
"#;

/// A git dependency, and `cargo install --git`.
pub(crate) fn installs(checkout_url: &str) -> Result<()> {
    let (url, shop) = (checkout_url.trim_start_matches("git+"), repository().join("examples/shop"));
    let revision = command("git", "rev-parse HEAD").read()?;

    let project = TempDir::new()?;
    cargo("init --name consumer --vcs none").current_dir(&project).run()?;
    cargo("add kmanifest --git").args([url, "--rev", &revision]).current_dir(&project).run()?;
    fs::write(project.path().join("src/main.rs"), CONSUMER)?;
    let printed = cargo("run --").arg(shop.join("storefront.yaml")).current_dir(&project).read()?;
    ensure!(printed == "2 valid", "the git dependency printed: {printed}");

    let root = TempDir::new()?;
    cargo("install kmanifest-cli --locked --root . --git")
        .args([url, "--rev", &revision])
        .current_dir(&root)
        .run()?;
    command(root.path().join("bin/kmanifest"), "validate").arg(shop).current_dir(&root).run()
}
