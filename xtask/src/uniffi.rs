//! `cargo xtask uniffi`: the library and its Kotlin, Swift and Ruby sources, and their tests.

mod cases;
mod kotlin;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kmanifest_testkit::{repository, tools};
use serde_json::Value;
use tempfile::TempDir;

use crate::shell::{Run, apt_install, cargo, command};

/// The same version as the runtime in bindings/uniffi/Cargo.toml.
const UNIFFI: &str = "0.33.0";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder for the library and the sources [default: target/uniffi]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Build without optimisation
    #[arg(long)]
    debug: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let out = arguments.out.clone().unwrap_or_else(|| repository().join("target/uniffi"));
    build(&std::path::absolute(&out)?, if arguments.debug { "dev" } else { "release" })?;
    eprintln!("wrote {}", out.display());
    Ok(())
}

pub(crate) fn test() -> Result<()> {
    let out = TempDir::new()?;
    build(out.path(), "dev")?;
    test_ruby(out.path())?;
    kotlin::test(out.path())
}

fn build(out: &Path, profile: &str) -> Result<()> {
    let library = out.join(format!("{DLL_PREFIX}kmanifest_uniffi{DLL_SUFFIX}"));
    fs::create_dir_all(out)?;
    fs::copy(compile(profile)?, &library)?;
    let generator = generator()?;
    for language in ["kotlin", "swift", "ruby"] {
        command(&generator, "generate --no-format --metadata-no-deps --language")
            .args([language, "--out-dir"])
            .args([&out.join(language), &library])
            .run()?;
    }
    Ok(())
}

fn compile(profile: &str) -> Result<PathBuf> {
    eprintln!("building the library");
    let messages =
        cargo("build --package kmanifest-uniffi --locked --message-format json-render-diagnostics --profile")
            .arg(profile)
            // The generator reads the interface from the symbol table.
            .env("CARGO_PROFILE_RELEASE_STRIP", "debuginfo")
            .read()?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    messages
        .filter(|message| message["target"]["name"] == "kmanifest_uniffi")
        .flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default())
        .find_map(|file| file.as_str().filter(|file| file.ends_with(DLL_SUFFIX)).map(PathBuf::from))
        .context("cargo built no library")
}

/// Installed as a tool, which keeps its many dependencies out of the workspace.
fn generator() -> Result<PathBuf> {
    let root = tools::folder().join(format!("uniffi-{UNIFFI}"));
    let program = root.join(format!("bin/uniffi-bindgen{}", std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        cargo("install uniffi --features cli --bin uniffi-bindgen --debug --locked --version")
            .args([UNIFFI, "--root"])
            .arg(root)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .run()?;
    }
    Ok(program)
}

fn test_ruby(out: &Path) -> Result<()> {
    let ruby = command("ruby", "-rffi -e 0").read().map(drop).or_else(|_| apt_install("ruby ruby-ffi"));
    if tools::or_skip(ruby.context("the Ruby test needs `ruby` with the `ffi` gem")).is_none() {
        return Ok(());
    }
    command("ruby", "-I")
        .arg(out.join("ruby"))
        .arg("bindings/uniffi/tests/smoke.rb")
        .env(if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" }, out)
        .run()
}
