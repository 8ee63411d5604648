//! Checks of the Rust crates.

use std::fs;

use anyhow::{Result, ensure};
use kmanifest_testkit::repository;
use tempfile::TempDir;

use crate::shell::{Run, cargo, command};

const FEATURES: [&str; 3] = ["", "validate", "cluster"];

pub(crate) fn lint() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("clippy --workspace --all-targets --locked -- --deny warnings").run()?;
    for feature in FEATURES {
        cargo("check --package kmanifest --locked --no-default-features --features").arg(feature).run()?;
    }
    cargo("doc --package kmanifest --package kmanifest-host --no-deps --locked")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()
}

pub(crate) fn test() -> Result<()> {
    cargo("test --workspace --locked --no-fail-fast").run()?;
    // The README's commands.
    cargo("run --locked -- validate examples/shop").run()?;
    cargo("run --locked -- apply examples/shop --in-memory --wait").run()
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
