//! `cargo xtask installs`: every way to install, each in an empty folder and from the committed state.

use anyhow::Result;
use kmanifest_testkit::repository;

use crate::{npm, python, rust};

pub(crate) fn run() -> Result<()> {
    let checkout_url = format!("git+file://{}", repository().display());
    rust::installs(&checkout_url)?;
    python::installs(&checkout_url)?;
    npm::installs(&checkout_url)?;
    Ok(())
}
