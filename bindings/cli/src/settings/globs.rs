//! The globs of the settings start at its folder, and those of a walk at the folder that is walked.

use std::ffi::OsString;
use std::path::{Component, Path};

use ignore::WalkBuilder;
use ignore::overrides::{Override, OverrideBuilder};
use kmanifest::{Code, Error};

use super::local;
use crate::folders;

/// No walk enters this folder.
pub(super) const NOTHING: &str = "/.git/";

/// The globs that pick, in each folder among `paths`, what `globs` pick from `base`.
pub(super) fn rebased(globs: &[String], base: &Path, paths: &[OsString]) -> Result<Vec<String>, Error> {
    let for_folder = |folder: &Path| {
        let way = folders::relative(base, folder);
        let moved = |glob: &String| match is_anchored(glob) {
            true => rebase(glob, &way, &folders::relative(folder, base)),
            false => vec![glob.clone()],
        };
        globs.iter().flat_map(moved).collect::<Vec<_>>()
    };
    let walked = local(paths).filter(|path| path.is_dir());
    let own: Vec<_> = walked.map(|folder| (folder, for_folder(folder))).collect();
    let mut all: Vec<_> = own.iter().flat_map(|(_, globs)| globs.clone()).collect();
    all.sort();
    all.dedup();
    own.iter().try_for_each(|(folder, own)| refuse_stray_match(folder, own, &all))?;
    Ok(all)
}

fn is_anchored(glob: &str) -> bool {
    glob.trim_end_matches('/').contains('/') && !glob.starts_with("**/")
}

/// `way` leads from the glob's folder to the walked one, and `way_back` the other way.
fn rebase(glob: &str, way: &Path, way_back: &Path) -> Vec<String> {
    let end = if glob.ends_with('/') { "/" } else { "" };
    let parts: Vec<_> = glob.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let rests = if way.components().all(|step| step == Component::ParentDir) {
        let above = way_back.iter().map(|name| globset::escape(&name.to_string_lossy()) + "/");
        vec![above.collect::<String>() + &parts.join("/")]
    } else {
        let steps: Vec<_> = way.iter().map(Path::new).collect();
        rests(&parts, &steps)
    };
    rests.into_iter().map(|rest| format!("/{rest}{end}")).collect()
}

/// What may be left of a glob once it has matched the steps. Nothing is left of one that matches the folder itself,
/// since a folder that is named is read.
fn rests(parts: &[&str], steps: &[&Path]) -> Vec<String> {
    let matches = |part, step| globset::Glob::new(part).is_ok_and(|it| it.compile_matcher().is_match(step));
    match (parts, steps) {
        ([], _) => Vec::new(),
        (_, []) => vec![parts.join("/")],
        (["**", later @ ..], [_, deeper @ ..]) => [rests(parts, deeper), rests(later, steps)].concat(),
        ([part, later @ ..], [step, deeper @ ..]) if matches(part, step) => rests(later, deeper),
        _ => Vec::new(),
    }
}

/// One list serves all folders, so a glob for one of them could pick a namesake in another.
fn refuse_stray_match(folder: &Path, own: &[String], all: &[String]) -> Result<(), Error> {
    if all.iter().all(|glob| own.contains(glob)) {
        return Ok(());
    }
    let (own, all) = (matcher(folder, own)?, matcher(folder, all)?);
    let picks = |globs: &Override, entry: &ignore::DirEntry| {
        globs.matched(entry.path(), entry.file_type().is_some_and(|it| it.is_dir())).is_whitelist()
    };
    let mut entries =
        WalkBuilder::new(folder).standard_filters(false).follow_links(true).build().skip(1).flatten();
    let Some(stray) = entries.find(|entry| picks(&all, entry) && !picks(&own, entry)) else { return Ok(()) };
    let message = format!(
        "a glob of the settings is for another of the folders, and cannot be kept from matching `{}` too",
        stray.path().display()
    );
    Err(Error::new(Code::InvalidSettings, message)
        .with_help("give one folder that holds them all, such as `.`"))
}

pub(super) fn matcher(folder: &Path, globs: &[String]) -> Result<Override, Error> {
    let mut builder = OverrideBuilder::new(folder);
    let built = globs.iter().try_for_each(|glob| builder.add(glob).map(drop)).and_then(|()| builder.build());
    built.map_err(|error| Error::new(Code::InvalidSettings, error.to_string()))
}
