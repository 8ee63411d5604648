//! The Rust toolchain that builds for the browser.
//!
//! The standard library is compiled along with the module, for size and with no panic messages, which takes
//! an eighth off the lite module. Cargo's flags for that are unstable, so the compiler is pinned.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use kmanifest_testkit::tools;

use crate::shell::{self, Run};

const RUST: &str = "1.96.0";
const CARGO_FLAGS: &str =
    "--target wasm32-unknown-unknown -Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size";
/// Each makes the module smaller. With SIMD, moving a value takes half as many instructions.
const RUST_FLAGS: &str = "-Zunstable-options -Cpanic=immediate-abort -Zinline-mir=no -Ctarget-feature=+simd128 \
    --cfg sha2_backend_soft=\"compact\"";

/// `cargo WORDS` for the wasm target.
pub(crate) fn cargo(words: &str) -> Result<Command> {
    let bin =
        from_conda().or_else(|_| from_rustup()).context("the wasm build needs `rustup` or `micromamba`")?;
    let path = env::var_os("PATH").unwrap_or_default();
    // Another compiler's artifacts must not mix with the main one's.
    let target_folder = tools::folder().join("rust-wasm-target");
    let mut cargo = shell::command(bin.join("cargo"), &format!("{words} {CARGO_FLAGS}"));
    cargo
        .env("PATH", env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?)
        .env("RUSTC", bin.join("rustc"))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTFLAGS", RUST_FLAGS)
        .env("CARGO_TARGET_DIR", &target_folder)
        .env("CARGO_BUILD_BUILD_DIR", &target_folder);
    Ok(cargo)
}

fn from_rustup() -> Result<PathBuf> {
    let install = format!("toolchain install {RUST} --profile minimal --component rust-src --no-self-update");
    shell::command("rustup", &install).env("RUSTUP_MAX_RETRIES", "0").read()?;
    let root = shell::command("rustup", &format!("run {RUST} rustc --print sysroot")).read()?;
    Ok(PathBuf::from(root).join("bin"))
}

fn from_conda() -> Result<PathBuf> {
    Ok(tools::conda("rust-wasm", &[&format!("rust={RUST}"), &format!("rust-src={RUST}")])?.join("bin"))
}
