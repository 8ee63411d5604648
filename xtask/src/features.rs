//! Keeps the development builds on the features of the whole workspace, so that each crate is compiled once.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo};

/// Cargo's flags for a development build of one package.
pub(crate) const SHARED: &str =
    "--package kmanifest-features --features kmanifest-features/describe,kmanifest-features/host";
/// The same for maturin, which builds only one package.
pub(crate) const SHARED_BY_WHEEL: &str = "--features kmanifest-features/describe";

/// Adds UniFFI's generator.
pub(crate) const WITH_BINDGEN: &str = "--features kmanifest-features/uniffi-bindgen";

const PACKAGES: [&str; 4] = ["kmanifest-cli", "kmanifest-node", "kmanifest-uniffi", "kmanifest-wasm-glue"];

/// A crate has one set of features where it runs in the build, and one in the product. Only the second of
/// these views tells the two apart.
const EDGES: [&str; 2] = ["normal,build", "normal,no-proc-macro"];

pub(crate) fn check() -> Result<()> {
    let mut builds = vec![
        "--workspace".to_owned(),
        "--package xtask".to_owned(),
        format!("--package kmanifest-python {SHARED_BY_WHEEL}"),
        format!("{SHARED} {WITH_BINDGEN}"),
    ];
    builds.extend(PACKAGES.map(|package| format!("--package {package} {SHARED}")));
    let mut missing = BTreeSet::new();
    for edges in EDGES {
        let whole = crates(&format!("--edges {edges},dev --workspace {WITH_BINDGEN}"))?;
        for build in &builds {
            let part = crates(&format!("--edges {edges} {build}"))?;
            for (name, _) in part.difference(&whole).filter(|(name, _)| !may_differ(name)) {
                let wanted = whole.iter().filter(|(other, _)| other == name);
                missing.extend(wanted.map(|(name, features)| format!("\n  {name}: {features}")));
            }
        }
    }
    ensure!(
        missing.is_empty(),
        "these crates are compiled twice; give them these features in tests/features/Cargo.toml:{}",
        String::from_iter(missing)
    );
    Ok(())
}

/// The crates whose features tell the builds apart.
fn may_differ(name_and_version: &str) -> bool {
    let names = ["kmanifest-features", "kmanifest-python", "uniffi"];
    name_and_version.split_once(' ').is_some_and(|(name, _)| names.contains(&name))
}

/// Each crate of a build, with its features.
fn crates(flags: &str) -> Result<BTreeSet<(String, String)>> {
    let tree =
        cargo(&format!("tree --locked --color never --prefix none --format {{p}}|{{f}} {flags}")).read()?;
    let crates = tree.lines().filter_map(|line| line.trim_end_matches(" (*)").split_once('|'));
    Ok(crates.map(|(name, features)| (name.to_owned(), features.to_owned())).collect())
}
