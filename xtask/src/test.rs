//! `cargo xtask test`: everything that CI checks.

use anyhow::Result;

use crate::{generate, npm, python, rust, uniffi, workflow};

pub(crate) fn run() -> Result<()> {
    generate::check()?;
    rust::lint()?;
    python::lint()?;
    npm::lint()?;
    workflow::lint()?;

    rust::test()?;
    python::test()?;
    npm::test()?;
    uniffi::test()?;
    Ok(())
}
