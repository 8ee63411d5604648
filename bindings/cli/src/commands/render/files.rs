//! Reads files and folders as `crossplane render` does.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Source;
use serde_json::Value;

use crate::arguments::{Reading, manifests};
use crate::console::Console;

/// Of a template or a Python file.
const MOST_TEXT_BYTES: usize = 32 << 20;

/// Reports every broken document, and gives what loaded.
pub(super) struct Files<'a> {
    pub(super) reading: &'a Reading,
    pub(super) console: &'a mut Console,
}

impl Files<'_> {
    /// A folder stands for its own `.yaml` and `.yml` files.
    pub(super) fn objects(&mut self, paths: &[OsString]) -> Result<Vec<Manifest>, Error> {
        let sources = expand(paths, &["yaml", "yml"], false)?;
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let (read, options) = (self.reading.side_read_options(), self.reading.load_options());
        Ok(manifests(kmanifest_host::load(&sources, &read, &options, &Schemas::default())?, self.console))
    }

    /// A folder stands for every `.json` file below it.
    pub(super) fn schemas(&mut self, paths: &[OsString]) -> Result<Vec<Value>, Error> {
        self.data_of(&expand(paths, &["json"], true)?)
    }

    pub(super) fn data(&mut self, path: &OsStr) -> Result<Vec<Value>, Error> {
        self.data_of(&expand(&[path.to_owned()], &["yaml", "yml"], false)?)
    }

    /// A folder is walked as by the other commands.
    pub(super) fn tree(&mut self, path: &OsStr) -> Result<Vec<Manifest>, Error> {
        Ok(manifests(self.reading.load(&[path.to_owned()], &Schemas::default())?, self.console))
    }

    fn data_of(&mut self, sources: &[Source]) -> Result<Vec<Value>, Error> {
        let (read, options) = (self.reading.side_read_options(), self.reading.load_options());
        let loaded = kmanifest_host::load_data(sources, &read, &options)?;
        Ok(manifests(loaded, self.console).into_iter().map(Manifest::into_object).collect())
    }

    pub(super) fn text(&self, path: &Path) -> Result<String, Error> {
        let mut bytes = Vec::new();
        fs::File::open(path)
            .and_then(|file| file.take(MOST_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(path, &error))?;
        if bytes.len() > MOST_TEXT_BYTES {
            let message = format!("this is larger than the limit of {MOST_TEXT_BYTES} bytes");
            return Err(Diagnostic::error(Code::LimitExceeded, message)
                .in_file(path.display().to_string())
                .into());
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Each of `uses` is `[DIRPATH=]DIR`.
    pub(super) fn templates(&self, uses: &[String]) -> Result<BTreeMap<String, String>, Error> {
        let mut texts = BTreeMap::new();
        for word in uses {
            let (prefix, folder) =
                word.split_once('=').filter(|_| !Path::new(word).is_dir()).unwrap_or((".", word));
            for file in list(Path::new(folder), true)? {
                let parts = file.strip_prefix(folder).unwrap_or(&file).iter().map(OsStr::to_string_lossy);
                let key = format!("{}/{}", prefix.trim_end_matches('/'), parts.collect::<Vec<_>>().join("/"));
                texts.insert(key, self.text(&file)?);
            }
        }
        Ok(texts)
    }
}

fn expand(paths: &[OsString], extensions: &[&str], is_recursive: bool) -> Result<Vec<Source>, Error> {
    let mut sources = Vec::new();
    for source in paths.iter().map(Source::parse) {
        match &source {
            Source::Path(folder) if folder.is_dir() => {
                let mut files = list(folder, is_recursive)?;
                files.retain(|file| {
                    extensions.iter().any(|it| file.extension().is_some_and(|found| found == *it))
                });
                if files.is_empty() {
                    let message = format!("this folder has no `.{}` file", extensions.join("` or `."));
                    return Err(Diagnostic::error(Code::Unreadable, message)
                        .in_file(source.to_string())
                        .into());
                }
                sources.extend(files.into_iter().map(Source::Path));
            }
            _ => sources.push(source),
        }
    }
    Ok(sources)
}

/// In name order. Links to folders are not followed, so there is no loop.
fn list(folder: &Path, is_recursive: bool) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| unreadable(folder, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.path();
        if is_recursive && entry.file_type().is_ok_and(|it| it.is_dir()) {
            files.extend(list(&path, true)?);
        } else if path.is_file() || !path.exists() {
            files.push(path);
        }
    }
    Ok(files)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        _ => error.to_string().to_lowercase(),
    };
    Diagnostic::error(Code::Unreadable, format!("cannot be read: {cause}"))
        .in_file(path.display().to_string())
        .into()
}
