//! `cargo xtask test`: everything that CI checks.

use anyhow::Result;
use kmanifest_testkit::tools;

use crate::shell::Run;
use crate::{generate, rust, uniffi, wasm, workflow};

pub(crate) fn run() -> Result<()> {
    generate::check()?;
    rust::lint()?;
    workflow::lint()?;

    rust::test()?;
    if let Some(mut check) = tools::or_skip(wasm::cargo("check --package kmanifest --locked")) {
        check.run()?;
    }
    uniffi::test()?;
    Ok(())
}
