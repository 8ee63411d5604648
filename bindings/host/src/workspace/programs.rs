//! Runs kustomize and Helm, with no plugins, no cluster and, unless it is allowed, no network.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kmanifest::repository::{ChartCopy, Failure, Job, relative_path};
use serde_json::Value;
use wait_timeout::ChildExt;

use crate::ReadOptions;

/// As Helm names a release that is given no name.
const RELEASE: &str = "release-name";
const MOST_PRINTED_BYTES: u64 = 256 << 20;

pub(super) fn run(job: &Job, read: &ReadOptions) -> Result<Vec<u8>, Failure> {
    let stopped = |error: io::Error| Failure::Stopped(format!("could not be run: {error}"));
    let scratch = tempfile::tempdir().map_err(stopped)?;
    let real_scratch = dunce::canonicalize(scratch.path()).map_err(stopped)?;
    let mut command = command(job, &real_scratch).map_err(stopped)?.ok_or(Failure::NoProgram)?;
    command.current_dir(&real_scratch).env("KUBECONFIG", real_scratch.join("no-kubeconfig"));
    output(command, read).map_err(stopped)?
}

/// `None` if the program is missing.
fn command(job: &Job, scratch: &Path) -> io::Result<Option<Command>> {
    match job {
        Job::Kustomize { folder, wrapper, reads_outside, fetches } => {
            let programs = [("kustomize", "build"), ("kubectl", "kustomize")];
            let Some((mut command, verb)) =
                programs.iter().find_map(|(name, verb)| Some((program(name)?, verb)))
            else {
                return Ok(None);
            };
            let wrapped = wrapper.as_ref().map(|wrapper| write_wrapper(wrapper, scratch)).transpose()?;
            command.arg(verb).arg(wrapped.as_ref().unwrap_or(folder));
            command.args(reads_outside.then_some("--load-restrictor=LoadRestrictionsNone"));
            // Kubectl's own settings can add flags, and git must not ask for a password.
            command.env("KUBERC", "off").env("GIT_TERMINAL_PROMPT", "0");
            command.envs((!fetches).then_some(("GIT_ALLOW_PROTOCOL", "none")));
            Ok(Some(command))
        }
        Job::Helm { folder, copy, arguments, values } => {
            let Some(mut command) = program("helm") else { return Ok(None) };
            let copy = copy.as_ref().map(|it| copy_chart(folder, it, scratch)).transpose()?;
            command
                .args(["template", RELEASE])
                .arg(copy.as_ref().unwrap_or(folder))
                .arg("--namespace=default")
                .args(arguments);
            command
                .env("HELM_PLUGINS", scratch.join("no-plugins"))
                .env("HELM_NO_PLUGINS", "1")
                .env_remove("HELM_DEBUG");
            // Helm cuts this argument at commas, so it gets a plain name.
            if let Some(values) = values {
                fs::copy(values, scratch.join("values.yaml"))?;
                command.arg("--values=values.yaml");
            }
            Ok(Some(command))
        }
    }
}

/// A relative folder on `PATH` would let a repository bring its own program.
fn program(name: &str) -> Option<Command> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH")?;
    let mut found =
        std::env::split_paths(&path).filter(|folder| folder.is_absolute()).map(|it| it.join(&file));
    found.find(|path| path.is_file()).map(Command::new)
}

/// Kustomize takes only relative paths for folders.
fn write_wrapper(wrapper: &Value, scratch: &Path) -> io::Result<PathBuf> {
    let mut wrapper = wrapper.clone();
    for list in ["resources", "components"] {
        for path in wrapper[list].as_array_mut().into_iter().flatten() {
            *path = relative_path(scratch, path.as_str().unwrap_or_default().as_ref())
                .display()
                .to_string()
                .into();
        }
    }
    // With nothing else in it, kustomize would call it empty.
    wrapper["sortOptions"] = serde_json::json!({"order": "fifo"});
    fs::write(scratch.join("kustomization.yaml"), wrapper.to_string())?;
    Ok(scratch.to_owned())
}

fn copy_chart(chart: &Path, changes: &ChartCopy, scratch: &Path) -> io::Result<PathBuf> {
    let copy = scratch.join("chart");
    copy_folder(chart, &copy)?;
    for (number, subchart) in changes.subcharts.iter().enumerate() {
        copy_folder(subchart, &copy.join("charts").join(format!("nearby-{number}")))?;
    }
    fs::write(copy.join(changes.file), changes.content.to_string())?;
    Ok(copy)
}

/// The copies can be written, whatever the modes of the files are.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    let mut walk = ignore::WalkBuilder::new(from);
    walk.standard_filters(false).follow_links(true).filter_entry(|entry| entry.file_name() != ".git");
    for entry in walk.build().flatten() {
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        match entry.file_type() {
            Some(kind) if kind.is_dir() => fs::create_dir_all(target)?,
            Some(kind) if kind.is_file() => {
                _ = io::copy(&mut File::open(entry.path())?, &mut File::create(target)?)?
            }
            _ => {}
        }
    }
    Ok(())
}

/// Its streams go to files that have no name, so that it never waits for us to read.
fn output(mut command: Command, read: &ReadOptions) -> io::Result<Result<Vec<u8>, Failure>> {
    let (printed, said) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child =
        command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(said.try_clone()?).spawn()?;
    let Some(status) = child.wait_timeout(read.build_timeout)? else {
        child.kill().and_then(|()| child.wait())?;
        return Ok(Err(Failure::Stopped(format!(
            "took longer than the limit of {:?} (`build_timeout`)",
            read.build_timeout
        ))));
    };
    Ok(match status.code() {
        Some(0) if printed.metadata()?.len() > MOST_PRINTED_BYTES => {
            Err(Failure::Stopped(format!("printed more than the limit of {MOST_PRINTED_BYTES} bytes")))
        }
        Some(0) => Ok(content(printed)?),
        Some(_) => Err(Failure::Refused(String::from_utf8_lossy(&content(said)?).into_owned())),
        None => Err(Failure::Stopped(format!("was stopped: {status}"))),
    })
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(MOST_PRINTED_BYTES).read_to_end(&mut bytes)).map(|_| bytes)
}
