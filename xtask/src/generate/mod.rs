//! `cargo xtask generate`: the files that follow from the core's table of operations.

mod codes;
pub(crate) mod model;
mod python;
mod typescript;
pub(crate) mod uniffi;

use std::fs;

use anyhow::{Result, ensure};
use kmanifest_testkit::repository;

use model::Model;

type Emitter = fn(&Model) -> Result<Vec<File>>;

const EMITTERS: &[Emitter] = &[codes::files, python::files, typescript::files, uniffi::files];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Change nothing, and fail if a committed file is stale
    #[arg(long)]
    check: bool,
}

struct File {
    /// From the root of the repository.
    path: &'static str,
    text: String,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    if arguments.check {
        return check();
    }
    for file in stale_files()? {
        fs::write(repository().join(file.path), file.text)?;
        eprintln!("wrote {}", file.path);
    }
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    let stale: Vec<_> = stale_files()?.iter().map(|file| file.path).collect();
    ensure!(stale.is_empty(), "stale: {}; run `cargo xtask generate`", stale.join(", "));
    Ok(())
}

fn stale_files() -> Result<Vec<File>> {
    let model = Model::of_core()?;
    let mut files = Vec::new();
    for emit in EMITTERS {
        files.extend(emit(&model)?);
    }
    files.retain(|file| fs::read_to_string(repository().join(file.path)).ok().as_ref() != Some(&file.text));
    Ok(files)
}
