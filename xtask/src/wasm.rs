//! Finds a Rust toolchain that can build for the browser.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use kmanifest_testkit::tools;

use crate::shell::{self, Run};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";

/// For machines on which rustup cannot fetch the target.
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

/// `cargo WORDS --target wasm32-unknown-unknown`.
pub(crate) fn cargo(words: &str) -> Result<Command> {
    let words = format!("{words} --target {TARGET}");
    let libraries = shell::command("rustc", &format!("--print target-libdir --target {TARGET}")).read()?;
    let is_installed = Path::new(&libraries).is_dir();
    let add_target =
        || shell::command("rustup", &format!("target add {TARGET}")).env("RUSTUP_MAX_RETRIES", "0").read();
    if is_installed || add_target().is_ok() {
        return Ok(shell::cargo(&words));
    }
    let bin = tools::conda("rust-wasm", &CONDA_RUST)?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut cargo = shell::command(bin.join("cargo"), &words);
    cargo.env("PATH", env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?);
    // Another compiler's artifacts must not mix with the main one's.
    let target_folder = tools::folder().join("rust-wasm-target");
    cargo
        .env("RUSTC", bin.join("rustc"))
        .env("CARGO_TARGET_DIR", &target_folder)
        .env("CARGO_BUILD_BUILD_DIR", &target_folder);
    Ok(cargo)
}
