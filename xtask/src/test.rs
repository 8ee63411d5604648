//! `cargo xtask test`: everything that CI checks.

use anyhow::Result;

use crate::{generate, npm, rust, uniffi, workflow};

pub(crate) fn run() -> Result<()> {
    generate::check()?;
    rust::lint()?;
    npm::lint()?;
    workflow::lint()?;

    rust::test()?;
    npm::test()?;
    uniffi::test()?;
    Ok(())
}
