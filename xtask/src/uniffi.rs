//! `cargo xtask uniffi`: the library and its Kotlin, Swift and Ruby sources, and their tests.

mod cases;
mod kotlin;
mod public_api;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{listing, repository, tools};
use tempfile::TempDir;

use crate::features::{SHARED, WITH_BINDGEN};
use crate::python::limit_tests;
use crate::rust::{self, Profile};
use crate::shell::{Run, apt_install, artifact, cargo, command};

/// The variable that leads the tests to a real API server, if there is one.
type Server = Option<(&'static str, PathBuf)>;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder for the library and the sources [default: target/uniffi]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Build without optimisation
    #[arg(long)]
    debug: bool,
    /// Run the Ruby and Kotlin tests, and keep nothing
    #[arg(long, conflicts_with_all = ["out", "debug"])]
    test: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    if arguments.test {
        return test();
    }
    let out = arguments.out.clone().unwrap_or_else(|| repository().join("target/uniffi"));
    build(&std::path::absolute(&out)?, if arguments.debug { Profile::Dev } else { Profile::Release })?;
    eprintln!("wrote {}", out.display());
    Ok(())
}

pub(crate) fn test() -> Result<()> {
    // Before the library, whose build may have to wait for its turn.
    let (ruby, kotlin) = (tools::or_skip(install_ruby()), kotlin::Tools::install());
    let out = TempDir::new()?;
    build(out.path(), Profile::Dev)?;
    let swift = fs::read_to_string(out.path().join("swift/Kmanifest.swift"))?;
    listing::check("uniffi", &public_api::list(&swift), "cargo xtask test uniffi")?;
    let plane = tools::or_skip(ControlPlane::start());
    let server = plane.as_ref().map(|plane| ("KMANIFEST_TEST_KUBECONFIG", plane.kubeconfig()));
    if ruby.is_some() {
        test_ruby(out.path(), server.clone())?;
    }
    kotlin.map_or(Ok(()), |tools| kotlin::test(tools, out.path(), server))
}

fn build(out: &Path, profile: Profile) -> Result<()> {
    let (generator, name) = (generator()?, format!("{DLL_PREFIX}kmanifest_uniffi{DLL_SUFFIX}"));
    let mut compile = rust::build("kmanifest-uniffi", profile);
    // The generator reads the interface from the symbol table.
    compile.env("CARGO_PROFILE_RELEASE_STRIP", "debuginfo");
    let library = out.join(&name);
    fs::create_dir_all(out)?;
    fs::copy(artifact(&mut compile, &name)?, &library)?;
    for language in ["kotlin", "swift", "ruby"] {
        command(&generator, "generate --no-format --metadata-no-deps --language")
            .args([language, "--out-dir"])
            .args([&out.join(language), &library])
            .run()?;
    }
    release_ruby_lock(&out.join("ruby/kmanifest.rb"))
}

/// The generator's calls keep Ruby's global lock. A method that waits would then stop all other Ruby threads,
/// and never hear from a transport or a logger.
fn release_ruby_lock(source: &Path) -> Result<()> {
    const METHOD: &str = "attach_function :uniffi_kmanifest_uniffi_fn_method_";
    let text = fs::read_to_string(source)?;
    ensure!(text.contains(METHOD), "the Ruby source declares its methods in an unknown way");
    Ok(fs::write(source, text.replace(METHOD, &format!("@blocking = true\n  {METHOD}")))?)
}

fn generator() -> Result<PathBuf> {
    let words = format!("build --locked --package uniffi --bin uniffi-bindgen {SHARED} {WITH_BINDGEN}");
    artifact(&mut cargo(&words), &format!("uniffi-bindgen{EXE_SUFFIX}"))
}

fn install_ruby() -> Result<()> {
    let ruby = command("ruby", "-rffi -e 0").read().map(drop).or_else(|_| apt_install("ruby ruby-ffi"));
    ruby.context("the Ruby test needs `ruby` with the `ffi` gem")
}

fn test_ruby(out: &Path, server: Server) -> Result<()> {
    command("ruby", "-I")
        .arg(out.join("ruby"))
        .arg("bindings/uniffi/tests/smoke.rb")
        .envs(server)
        .env(if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" }, out)
        .run()?;
    let mut limits = limit_tests("ruby");
    limits.args(["ruby", "-I"]).arg(out.join("ruby")).arg("tests/limits/probe.rb");
    limits.env("LD_LIBRARY_PATH", out).run()
}
