//! Builds `npm/dist`: the addon, the two wasm modules and the compiled TypeScript.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::repository;
use serde_json::Value;

use super::{install_tools, tool};
use crate::shell::{Run, cargo, command};
use crate::wasm;

/// How the addon is compiled. The wasm modules are always optimised, because their sizes are checked.
#[derive(Clone, Copy)]
pub(super) enum Profile {
    Dev,
    Release,
}

struct Module {
    name: &'static str,
    cargo_flags: &'static str,
    max_gzipped_bytes: u64,
}

const MODULES: [Module; 2] = [
    Module { name: "lite", cargo_flags: "--no-default-features", max_gzipped_bytes: 300_000 },
    Module { name: "kmanifest", cargo_flags: "", max_gzipped_bytes: 1_800_000 },
];

const PRINT_GZIPPED_SIZE: &str = "zlib.gzipSync(fs.readFileSync(process.argv[1]), {level: 9}).length";

pub(super) fn package(profile: Profile) -> Result<()> {
    install_tools()?;
    clear_all_but_addons()?;
    tool("typescript/bin/tsc", "--project npm").run()?;
    addon(profile)?;
    MODULES.iter().try_for_each(wasm_module)
}

pub(super) fn addon(profile: Profile) -> Result<()> {
    let profile = match profile {
        Profile::Dev => "dev",
        Profile::Release => "release",
    };
    let library =
        artifact(cargo("build --package kmanifest-node --locked --profile").arg(profile), DLL_EXTENSION)?;
    let folder = dist().join("native");
    fs::create_dir_all(&folder)?;
    fs::copy(library, folder.join(format!("kmanifest.{}-{}.node", node_name(OS), node_name(ARCH))))?;
    Ok(())
}

/// What `process.platform` and `process.arch` call a system or a processor.
fn node_name(rust_name: &str) -> &str {
    match rust_name {
        "macos" => "darwin",
        "windows" => "win32",
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64",
        "loongarch64" => "loong64",
        same => same,
    }
}

fn wasm_module(Module { name, cargo_flags, max_gzipped_bytes }: &Module) -> Result<()> {
    let words = format!("build --package kmanifest-wasm --locked --profile wasm {cargo_flags}");
    let (compiled, folder) = (artifact(&mut wasm::cargo(&words)?, "wasm")?, dist().join("wasm"));
    cargo("run --package kmanifest-wasm-glue --locked --").args([&compiled, &folder]).arg(name).run()?;

    let module = folder.join(format!("{name}_bg.wasm"));
    let size: u64 = command("node", "--print").arg(PRINT_GZIPPED_SIZE).arg(&module).read()?.parse()?;
    eprintln!("{name}_bg.wasm: {size} bytes gzipped, of at most {max_gzipped_bytes}");
    ensure!(size <= *max_gzipped_bytes, "`{name}_bg.wasm` is over its size limit");
    Ok(())
}

/// Runs a build, and gives the last file with this extension that it made.
fn artifact(build: &mut Command, extension: &str) -> Result<PathBuf> {
    let output = build.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the build failed");
    let messages = String::from_utf8(output.stdout)?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .rfind(|file| file.extension().is_some_and(|found| found == extension))
        .with_context(|| format!("the build made no `.{extension}` file"))
}

/// Addons of other platforms may have been put there to be packed.
fn clear_all_but_addons() -> Result<()> {
    fs::create_dir_all(dist())?;
    for entry in fs::read_dir(dist())? {
        let path = entry?.path();
        if path.is_file() {
            fs::remove_file(path)?;
        } else if !path.ends_with(Path::new("native")) {
            fs::remove_dir_all(path)?;
        }
    }
    Ok(())
}

fn dist() -> PathBuf {
    repository().join("npm/dist")
}
