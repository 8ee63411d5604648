//! Finds the manifest files in a folder.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::overrides::{Override, OverrideBuilder};
use kmanifest::{Code, Error};

use crate::ReadOptions;

/// The files with one of `extensions`, in name order. A file or folder that cannot be looked at is listed too, so that
/// reading it reports why.
pub(crate) fn files(
    folder: &Path,
    options: &ReadOptions,
    extensions: &[&str],
) -> Result<Vec<PathBuf>, Error> {
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    let walk = WalkBuilder::new(folder)
        .standard_filters(false)
        .follow_links(true)
        .overrides(globs(folder, options)?)
        .filter_entry(|entry| entry.file_name() != ".git")
        .sort_by_file_name(Ord::cmp)
        .build();
    let paths = walk.filter_map(|entry| match entry {
        Ok(entry) => (entry.path().is_file() && is_wanted(entry.path())).then(|| entry.into_path()),
        Err(error) => failed_path(error).filter(|path| path.is_dir() || is_wanted(path)),
    });
    Ok(paths.collect())
}

fn globs(folder: &Path, options: &ReadOptions) -> Result<Override, Error> {
    let invalid = |error: ignore::Error| Error::new(Code::InvalidArgument, error.to_string());
    let mut builder = OverrideBuilder::new(folder);
    for glob in options.include.iter().cloned().chain(options.exclude.iter().map(|glob| format!("!{glob}"))) {
        builder.add(&glob).map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}

/// A loop of links has no path here: it leads only to files that were already found.
fn failed_path(error: ignore::Error) -> Option<PathBuf> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => failed_path(*err),
        _ => None,
    }
}
