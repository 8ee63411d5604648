//! `cargo xtask test`: everything that CI checks.

use anyhow::Result;
use kmanifest_testkit::tools;

use crate::shell::{Run, cargo};
use crate::wasm;

pub(crate) fn run() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("clippy --workspace --all-targets --locked -- --deny warnings").run()?;
    cargo("test --workspace --locked --no-fail-fast").run()?;
    if let Some(mut check) = tools::or_skip(wasm::cargo("check --package kmanifest --locked")) {
        check.run()?;
    }
    Ok(())
}
