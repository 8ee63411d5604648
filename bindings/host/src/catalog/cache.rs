//! Keeps what servers answered: one file for each URL, which is empty if the server had nothing there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use sha2::{Digest, Sha256};

const HIT_LASTS: Duration = Duration::from_secs(24 * 60 * 60);
const MISS_LASTS: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cache(Option<PathBuf>);

pub(super) struct Cached {
    pub(super) content: Option<Vec<u8>>,
    pub(super) is_fresh: bool,
}

impl Cache {
    pub(super) fn at(folder: PathBuf) -> Self {
        Self(Some(folder.join("schemas")))
    }

    pub(super) fn of_user() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let shared = variable(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
        let shared = shared.or_else(|| Some(env::home_dir()?.join(".cache")));
        variable("KMANIFEST_CACHE_DIR")
            .or(shared.map(|it| it.join("kmanifest")))
            .map(Self::at)
            .unwrap_or_default()
    }

    pub(super) fn get(&self, url: &str) -> Option<Cached> {
        let file = self.file(url)?;
        let age = fs::metadata(&file).and_then(|it| it.modified()).ok()?.elapsed().unwrap_or_default();
        let content = Some(fs::read(file).ok()?).filter(|bytes| !bytes.is_empty());
        Some(Cached { is_fresh: age < if content.is_some() { HIT_LASTS } else { MISS_LASTS }, content })
    }

    pub(super) fn put(&self, url: &str, content: Option<&[u8]>) -> io::Result<()> {
        let file = self.file(url).ok_or_else(|| io::Error::other("there is no home folder"))?;
        write_whole(&file, content.unwrap_or_default(), false)
    }

    /// The user and password are left out, since CI has new ones for each job. Servers hide private files from a
    /// request with none, so whether there are any counts. The query may choose a branch, and so is hashed.
    fn file(&self, url: &str) -> Option<PathBuf> {
        let (scheme, rest) = url.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let host = authority.rfind('@').map_or(authority, |at| &authority[at..]);
        let hash = Sha256::digest(format!("{scheme}://{host}{path}"));
        Some(self.0.as_ref()?.join(hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
    }
}

/// Another process sees the old content or the new, and never a part.
pub(super) fn write_whole(file: &Path, content: &[u8], is_shared: bool) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    if is_shared {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut partial = builder.suffix(".partial").tempfile_in(folder)?;
    partial.write_all(content)?;
    partial.persist(file).map(drop).map_err(|failure| failure.error)
}
