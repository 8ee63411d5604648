//! An earlier revision of a git repository.
//!
//! The files come straight from git's objects. A checkout or an archive would run the repository's filters and
//! hooks, or leave out what its attributes say.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use kmanifest::{Code, Error};
use tempfile::TempDir;

/// The files of a whole repository at one revision, in a temporary folder that goes when this is dropped.
#[derive(Debug)]
pub struct Revision {
    work_tree: PathBuf,
    folder: TempDir,
}

impl Revision {
    /// Exports `revision` of the repository that has `folder` in its work tree. It needs `git` on `PATH`.
    pub fn export(folder: &Path, revision: &str) -> Result<Self, Error> {
        let work_tree = output(folder, &["rev-parse", "--show-toplevel"])?.map_err(|cause| {
            let message =
                format!("`{}` is not in the work tree of a git repository: {cause}", folder.display());
            Error::new(Code::InvalidArgument, message)
        })?;
        let work_tree = path_of(work_tree.strip_suffix(b"\n").unwrap_or(&work_tree));
        let commit = resolve(&work_tree, revision)?;
        let folder = tempfile::Builder::new().prefix("kmanifest-").tempdir().map_err(unwritable)?;
        let mut links = Vec::new();
        export(&work_tree, &commit, folder.path(), &mut links)?;
        lend_packed_charts(&work_tree, folder.path())?;
        // Links come last, so that nothing is written through one.
        links.iter().try_for_each(|(link, target)| make_link(link, target)).map_err(unwritable)?;
        Ok(Self { work_tree, folder })
    }

    /// The root of the repository's work tree.
    pub fn work_tree(&self) -> &Path {
        &self.work_tree
    }

    /// The folder that is to the revision what [`Revision::work_tree`] is to the present.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

/// From here on only the hash is passed to git, never the user's text.
fn resolve(work_tree: &Path, revision: &str) -> Result<String, Error> {
    let hash = |name: &str| -> Result<Option<String>, Error> {
        let found = output(work_tree, &["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        let found = String::from_utf8_lossy(&found.unwrap_or_default()).trim().to_owned();
        Ok(Some(found).filter(|hash| !hash.is_empty() && hash.bytes().all(|byte| byte.is_ascii_hexdigit())))
    };
    if !revision.starts_with('-')
        && let Some(object) = hash(revision)?
        && let Some(commit) = hash(&format!("{object}^{{commit}}"))?
    {
        return Ok(commit);
    }
    let help = match output(work_tree, &["rev-parse", "--is-shallow-repository"])?.as_deref() {
        Ok(b"true\n") => {
            "this clone is shallow: fetch that revision, or all history (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"
        }
        _ => {
            "give one branch, tag or commit, such as `origin/main` or `HEAD~1`, and fetch it first if it is remote"
        }
    };
    Err(Error::new(Code::InvalidArgument, format!("the repository has no commit `{revision}`"))
        .with_help(help))
}

fn export(
    work_tree: &Path,
    commit: &str,
    to: &Path,
    links: &mut Vec<(PathBuf, PathBuf)>,
) -> Result<(), Error> {
    let listing = output(work_tree, &["ls-tree", "-r", "-z", "--full-tree", commit])?
        .map_err(|cause| absent(&format!("commit {commit} of `{}`", work_tree.display()), &cause))?;
    let mut blobs = Vec::new();
    for record in listing.split(|byte| *byte == 0).filter(|record| !record.is_empty()) {
        let (mode, hash, path) = entry(record).ok_or_else(|| {
            Error::new(Code::Unreadable, format!("commit {commit} has a path that git would not check out"))
        })?;
        let (checkout, place) = (work_tree.join(&path), to.join(&path));
        let is_submodule = mode == "160000";
        fs::create_dir_all(if is_submodule { &place } else { place.parent().unwrap_or(to) })
            .map_err(unwritable)?;
        if !is_submodule {
            blobs.push(Blob { hash, path, is_link: mode == "120000" });
        } else if checkout.join(".git").exists() {
            // One that is not checked out is an empty folder on both sides.
            export(&checkout, hash, &place, links)?;
        }
    }
    let mut batch = git(work_tree, &["cat-file", "--batch"]);
    let mut git =
        batch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(no_git)?;
    let copied = git.stdin.take().zip(git.stdout.take()).map_or(Ok(()), |(mut requests, replies)| {
        let mut replies = BufReader::new(replies);
        blobs.iter().try_for_each(|blob| blob.copy(&mut requests, &mut replies, to, links))
    });
    // Both its pipes are closed by now, which ends it.
    let _ = git.wait();
    copied
}

/// Git ignores what `helm dependency build` fetches. The old chart gets each archive whose version it asks for too.
fn lend_packed_charts(work_tree: &Path, old: &Path) -> Result<(), Error> {
    let listing = output(work_tree, &["ls-files", "-z", "--others", "--", ":(glob)**/charts/*.tgz"])?
        .unwrap_or_default();
    for archive in listing.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(path_of) {
        let Some(chart) = archive.ancestors().nth(2).map(|chart| old.join(chart)) else { continue };
        let wanted =
            ["Chart.lock", "Chart.yaml"].iter().find_map(|name| fs::read_to_string(chart.join(name)).ok());
        let name = archive.file_stem().unwrap_or_default().to_string_lossy();
        let lines = wanted.iter().flat_map(|text| text.lines());
        let mut versions = lines
            .filter_map(|line| line.split_once("version:"))
            .map(|(_, it)| it.trim_matches([' ', '"', '\'']));
        if versions.any(|version| name.ends_with(&format!("-{version}"))) {
            fs::create_dir_all(chart.join("charts"))
                .and_then(|()| fs::copy(work_tree.join(&archive), old.join(&archive)))
                .map_err(unwritable)?;
        }
    }
    Ok(())
}

/// The mode, the hash and the path in a line of `ls-tree`. A tree can be made to hold `..`, or a repository.
fn entry(record: &[u8]) -> Option<(&str, &str, PathBuf)> {
    let (fields, path) = record.split_at(record.iter().position(|byte| *byte == b'\t')?);
    let (mut fields, path) = (str::from_utf8(fields).ok()?.split(' '), path_of(&path[1..]));
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    let (mode, hash) = (fields.next()?, fields.nth(1)?);
    path.components().all(is_plain).then_some((mode, hash, path))
}

struct Blob<'a> {
    hash: &'a str,
    path: PathBuf,
    is_link: bool,
}

impl Blob<'_> {
    fn copy(
        &self,
        requests: &mut impl Write,
        replies: &mut impl BufRead,
        to: &Path,
        links: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<(), Error> {
        let missing =
            || absent(&format!("the old `{}`", self.path.display()), "this clone does not have its content");
        let mut header = String::new();
        let request = format!("{}\n", self.hash);
        requests
            .write_all(request.as_bytes())
            .and_then(|()| replies.read_line(&mut header))
            .map_err(|_| missing())?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok()).ok_or_else(missing)?;
        let (mut content, place) = (replies.take(size), to.join(&self.path));
        if self.is_link {
            let mut target = Vec::new();
            content.read_to_end(&mut target).map_err(|_| missing())?;
            links.push((place, path_of(&target)));
        } else {
            File::create(place).and_then(|mut file| io::copy(&mut content, &mut file)).map_err(unwritable)?;
        }
        // A line feed follows the content, unless git has stopped halfway.
        replies.read_exact(&mut [0]).map_err(|_| missing())
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(arguments).stdin(Stdio::null());
    // A partial clone would go to the network once for each file.
    git.env("GIT_NO_LAZY_FETCH", "1");
    // In a hook these name the hook's repository, whatever the folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git
}

/// What git prints, or the first line of its complaint.
fn output(folder: &Path, arguments: &[&str]) -> Result<Result<Vec<u8>, String>, Error> {
    let output = git(folder, arguments).output().map_err(no_git)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint.to_owned()) })
}

fn no_git(error: io::Error) -> Error {
    let cause =
        if error.kind() == io::ErrorKind::NotFound { "it is not on PATH".into() } else { error.to_string() };
    Error::new(Code::Unreadable, format!("an earlier revision needs `git`, which cannot be run: {cause}"))
        .with_help("install git, or compare with a copy of the old files by `--old`")
}

fn absent(what: &str, cause: &str) -> Error {
    Error::new(Code::Unreadable, format!("{what} cannot be read: {cause}"))
        .with_help("fetch it; a clone that was made with `--depth` or `--filter` lacks old files")
}

fn unwritable(error: io::Error) -> Error {
    Error::new(Code::Unwritable, format!("the old revision cannot be written to a temporary folder: {error}"))
}

#[cfg(unix)]
fn path_of(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::new(&*String::from_utf8_lossy(bytes)).into()
}

#[cfg(unix)]
fn make_link(link: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// As git does where links need a privilege.
#[cfg(not(unix))]
fn make_link(link: &Path, target: &Path) -> io::Result<()> {
    fs::write(link, target.as_os_str().as_encoded_bytes())
}
