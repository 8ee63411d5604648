//! Builds `npm/dist`: the addon, the two wasm modules and the compiled TypeScript.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use kmanifest_testkit::repository;
use tempfile::NamedTempFile;

use super::{install_tools, tool};
use crate::rust::{self, Profile};
use crate::shell::{Run, artifact, command};
use crate::wasm;

struct Module {
    name: &'static str,
    cargo_flags: &'static str,
    max_gzipped_bytes: u64,
}

const LITE: Module =
    Module { name: "lite", cargo_flags: "--no-default-features", max_gzipped_bytes: 415_000 };
const FULL: Module = Module { name: "kmanifest", cargo_flags: "", max_gzipped_bytes: 2_450_000 };
const MODULES: [Module; 2] = [LITE, FULL];

/// In the order of their names, the copies of a generic function stand side by side and compress well.
/// `-O2` and `-Oz` take several times as long, and save at most 1% more once gzipped.
const WASM_OPT: &str = "--coalesce-locals --reorder-locals --reorder-functions-by-name --strip-producers";

const PRINT_GZIPPED_SIZE: &str = "zlib.gzipSync(fs.readFileSync(process.argv[1]), {level: 9}).length";

/// The profile is the addon's. The wasm modules are always optimised, because their sizes are checked.
pub(super) fn package(profile: Profile) -> Result<()> {
    install_tools()?;
    clear_all_but_addons()?;
    tool("typescript/bin/tsc", "--project npm").run()?;
    // Before the native builds, which may have to wait for their turn.
    let compiled = MODULES.iter().map(compile).collect::<Result<Vec<_>>>()?;
    let glue = glue_program()?;
    addon(profile)?;
    MODULES.iter().zip(compiled).try_for_each(|(module, compiled)| finish(module, compiled.path(), &glue))?;
    for_node()
}

/// Only what `kmanifest` needs to run on wasm: the TypeScript and the full module.
pub(crate) fn for_browsers() -> Result<()> {
    install_tools()?;
    tool("typescript/bin/tsc", "--project npm").run()?;
    let compiled = compile(&FULL)?;
    finish(&FULL, compiled.path(), &glue_program()?)?;
    for_node()
}

fn for_node() -> Result<()> {
    command("node", "npm/build-for-node.js").run()
}

fn glue_program() -> Result<PathBuf> {
    rust::program("kmanifest-wasm-glue", "kmanifest-wasm-glue")
}

pub(super) fn addon(profile: Profile) -> Result<()> {
    add_addon(&rust::library("kmanifest-node", profile)?)
}

pub(crate) fn add_addon(library: &Path) -> Result<()> {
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

/// Gives a copy, since cargo writes every module to the same file.
fn compile(Module { cargo_flags, .. }: &Module) -> Result<NamedTempFile> {
    let words = format!("build --package kmanifest-wasm --locked --profile wasm {cargo_flags}");
    let copy = NamedTempFile::with_suffix(".wasm")?;
    fs::write(&copy, fs::read(artifact(&mut wasm::cargo(&words)?, "kmanifest_wasm.wasm")?)?)?;
    Ok(copy)
}

fn finish(Module { name, max_gzipped_bytes, .. }: &Module, compiled: &Path, glue: &Path) -> Result<()> {
    let folder = dist().join("wasm");
    command(glue, "").args([compiled, &folder]).arg(name).run()?;

    let module = folder.join(format!("{name}_bg.wasm"));
    tool("binaryen/bin/wasm-opt", WASM_OPT).arg(&module).arg("--output").arg(&module).run()?;
    let size: u64 = command("node", "--print").arg(PRINT_GZIPPED_SIZE).arg(&module).read()?.parse()?;
    eprintln!("{name}_bg.wasm: {size} bytes gzipped, of at most {max_gzipped_bytes}");
    ensure!(size <= *max_gzipped_bytes, "`{name}_bg.wasm` is over its size limit");
    Ok(())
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
