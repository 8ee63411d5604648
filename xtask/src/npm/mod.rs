//! `cargo xtask npm`: builds and checks the npm package.

pub(crate) mod build;
pub(crate) mod workbench;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::control_plane::{ControlPlane, Options};
use kmanifest_testkit::{repository, tools};
use tempfile::TempDir;

use crate::python::limit_tests;
use crate::rust::Profile;
use crate::shell::{Run, apt_install, command};
use crate::wasm;

#[derive(clap::Subcommand)]
pub(crate) enum Task {
    /// Builds the package into npm/dist, and checks the sizes of its wasm modules
    Build,
    /// Builds only this platform's addon, into npm/dist/native
    Addon,
    /// Lints the package, builds it with an unoptimised addon, and tests the packed tarball and the workbench
    Test,
}

pub(crate) fn run(task: &Task) -> Result<()> {
    match task {
        Task::Build => build::package(Profile::Release),
        Task::Addon => build::addon(Profile::Release),
        Task::Test => lint().and_then(|()| test()),
    }
}

pub(crate) fn lint() -> Result<()> {
    if tools::or_skip(install_tools()).is_none() {
        return Ok(());
    }
    tool("@biomejs/biome/bin/biome", "ci --error-on-warnings").run()?;
    tool("typescript/bin/tsc", "--project npm --noEmit").run()?;
    tool("typescript/bin/tsc", "--project npm/workbench").run()
}

/// The package's tests run in an empty project that has installed the tarball.
pub(crate) fn test() -> Result<()> {
    if tools::or_skip(install_tools().and_then(|()| wasm::cargo("build"))).is_none() {
        return Ok(());
    }
    let chromium = tools::or_skip(chromium());
    install_packages("npm/test-tools")?;
    build::package(Profile::Dev)?;
    let project = empty_project()?;
    let tarball = npm("pack --ignore-scripts --silent --pack-destination").arg(project.path()).read()?;
    npm("install --offline").arg(format!("./{tarball}")).current_dir(&project).run()?;

    let files = copy_folder(&repository().join("npm/test"), &project.path().join("test"))?;
    let mut node = command("node", "--test --test-reporter=spec");
    node.args(files.iter().filter(|file| file.to_string_lossy().ends_with(".test.js")));
    if let Some(chromium) = &chromium {
        node.env("KMANIFEST_CHROMIUM", chromium);
    }
    let plane =
        tools::or_skip(ControlPlane::start_with(&Options { controllers: true, ..Options::default() }));
    node.envs(plane.as_ref().map(|plane| ("KMANIFEST_TEST_KUBECONFIG", plane.kubeconfig())));
    node.run()?;
    drop(plane);
    for engine in ["addon", "wasm"] {
        let probe = project.path().join("test/support/limits-probe.js");
        limit_tests(engine).arg("node").arg(probe).env("KMANIFEST_ENGINE", engine).run()?;
    }
    chromium.map_or(Ok(()), |chromium| workbench::test(&chromium))
}

const MAIN_JOB: &str = r#"
import { about, fromPath, validate } from "kmanifest";
console.log(about().engine, validate(fromPath(process.argv[2])).summary.valid);
"#;

/// `npm install git+file://...`, which builds through the `prepare` script.
pub(crate) fn installs(checkout_url: &str) -> Result<()> {
    let (project, revision) = (empty_project()?, command("git", "rev-parse HEAD").read()?);
    npm("install").arg(format!("{checkout_url}#{revision}")).current_dir(&project).run()?;
    fs::write(project.path().join("main.js"), MAIN_JOB)?;
    for engine in ["addon", "wasm"] {
        let mut node = command("node", "main.js");
        node.arg(repository().join("examples/shop/storefront.yaml")).env("KMANIFEST_ENGINE", engine);
        let printed = node.current_dir(&project).read()?;
        ensure!(printed == format!("{engine} 2"), "the package from git printed: {printed}");
    }
    Ok(())
}

fn npm(words: &str) -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" }, words);
    npm.env("npm_config_audit", "false").env("npm_config_fund", "false");
    npm
}

/// A script of a development dependency.
fn tool(script: &str, words: &str) -> Command {
    command("node", &format!("node_modules/{script} {words}"))
}

fn install_tools() -> Result<()> {
    install_packages(".")
}

/// Installs what a folder's lock file lists, unless that is done.
fn install_packages(folder: &str) -> Result<()> {
    let folder = repository().join(folder);
    let modified = |path: &str| fs::metadata(folder.join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json")
        >= modified("package-lock.json").max(modified("package.json"))
    {
        return Ok(());
    }
    npm("ci --ignore-scripts --include=dev").current_dir(&folder).run()
}

fn empty_project() -> Result<TempDir> {
    let project = TempDir::new()?;
    fs::write(project.path().join("package.json"), r#"{"private": true, "type": "module"}"#)?;
    Ok(project)
}

/// Gives the files that it wrote.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(to)?;
    let mut files = Vec::new();
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            files.extend(copy_folder(&entry.path(), &copy)?);
        } else {
            fs::copy(entry.path(), &copy)?;
            files.push(copy);
        }
    }
    Ok(files)
}

fn chromium() -> Result<PathBuf> {
    let find = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(tools::on_path);
    if let Some(path) = std::env::var_os("KMANIFEST_CHROMIUM").map(PathBuf::from).or_else(find) {
        return Ok(path);
    }
    apt_install("chromium")
        .context("the browser tests need Chromium on PATH, or its path in KMANIFEST_CHROMIUM")?;
    find().context("Chromium is not on PATH after its installation")
}
