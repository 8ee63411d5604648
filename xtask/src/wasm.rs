//! The Rust toolchain that builds for the browser.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use kmanifest_testkit::tools;

use crate::shell::{self, Run};

const TARGET: &str = "wasm32-unknown-unknown";
/// A release for which conda-forge has both the compiler and the target.
const CONDA_RUST: &str = "1.96.0";
/// With SIMD, moving a value takes half as many instructions, which makes the module smaller.
const SIMD: &str = "-Ctarget-feature=+simd128";

/// `cargo WORDS` for the wasm target.
pub(crate) fn cargo(words: &str) -> Result<Command> {
    let mut cargo = installed()
        .or_else(|_| from_conda())
        .with_context(|| format!("the wasm build needs `rustup target add {TARGET}`, or `micromamba`"))?;
    // With a folder of its own, it need not wait for the native builds.
    let target_folder = tools::folder().join("rust-wasm-target");
    cargo
        .args(words.split_whitespace())
        .args(["--target", TARGET])
        .env("RUSTFLAGS", SIMD)
        .env("CARGO_TARGET_DIR", &target_folder)
        .env("CARGO_BUILD_BUILD_DIR", &target_folder);
    Ok(cargo)
}

/// The toolchain that builds everything else, if it has the target or rustup can add it.
fn installed() -> Result<Command> {
    let libraries = shell::command("rustc", &format!("--print target-libdir --target {TARGET}")).read()?;
    if !Path::new(&libraries).is_dir() {
        shell::command("rustup", &format!("target add {TARGET}")).env("RUSTUP_MAX_RETRIES", "0").read()?;
    }
    Ok(shell::cargo(""))
}

fn from_conda() -> Result<Command> {
    let (compiler, library) = (format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}"));
    let bin = tools::conda("rust-wasm", &[&compiler, &library])?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = shell::command(bin.join("cargo"), "");
    cargo
        .env("PATH", env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?)
        .env("RUSTC", bin.join("rustc"));
    Ok(cargo)
}
