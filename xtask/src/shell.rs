//! Runs programs from the root of the repository.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::{repository, tools};
use serde_json::Value;

/// A program with its fixed arguments, which `words` gives apart by spaces.
pub(crate) fn command(program: impl AsRef<OsStr>, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace()).current_dir(repository());
    // `cargo run` sets these for the xtask. Build scripts watch them, and would run again each time.
    for (name, _) in std::env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command
}

pub(crate) fn cargo(words: &str) -> Command {
    command("cargo", words)
}

/// Runs a build, and gives the file of this name that it made.
pub(crate) fn artifact(build: &mut Command, name: &str) -> Result<PathBuf> {
    eprintln!("$ {}", describe(build));
    let output = build.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "`{}` failed", describe(build));
    String::from_utf8(output.stdout)?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(name))
        .with_context(|| format!("the build made no `{name}`"))
}

/// Installs Debian packages, which works only there and as root, as in a CI container.
pub(crate) fn apt_install(packages: &str) -> Result<()> {
    // apt fails rather than wait for another step's installation.
    fs::create_dir_all(tools::folder())?;
    let lock = File::create(tools::folder().join("apt.lock"))?;
    lock.lock()?;
    command("apt-get", "update").read()?;
    command("apt-get", &format!("install --yes --no-install-recommends {packages}")).read().map(drop)
}

pub(crate) trait Run {
    /// Shows the command, runs it, and fails if it does.
    fn run(&mut self) -> Result<()>;
    /// Runs the command quietly, and gives its output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        eprintln!("$ {}", describe(self));
        let status = self.status().with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(status.success(), "`{}` failed", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self
            .stderr(Stdio::piped())
            .output()
            .with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(
            output.status.success(),
            "`{}` failed: {}",
            describe(self),
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}
