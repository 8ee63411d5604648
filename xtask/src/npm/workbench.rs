//! `cargo xtask workbench`: builds, serves and tests the browser workbench.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use kmanifest_testkit::repository;

use super::{build, tool};
use crate::shell::{Run, command};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Only write the static files, into npm/workbench/dist
    #[arg(long)]
    build_only: bool,
}

pub(crate) fn run(Arguments { build_only }: &Arguments) -> Result<()> {
    build::for_browsers()?;
    vite("build").run()?;
    if *build_only { Ok(()) } else { vite("preview").run() }
}

/// Drives the production build. The package must have been built.
pub(super) fn test(chromium: &Path) -> Result<()> {
    vite("build").run()?;
    let mut node = command("node", "--test --test-reporter=spec");
    for entry in fs::read_dir(repository().join("npm/workbench/test"))? {
        let file = entry?.path();
        if file.to_string_lossy().ends_with(".test.js") {
            node.arg(file);
        }
    }
    node.env("KMANIFEST_CHROMIUM", chromium).run()
}

fn vite(task: &str) -> Command {
    tool("vite/bin/vite.js", &format!("{task} npm/workbench"))
}
