//! What the folders among the sources stand for.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use kmanifest::Error;
use kmanifest::manifest::Entry;

use crate::walk::{self, Found};
use crate::workspace::Machine;
use crate::{Building, Source};

pub(crate) const EXTENSIONS: &[&str] = &["yaml", "yml", "json"];

#[derive(Default)]
pub(crate) struct Folder {
    pub(crate) is_empty: bool,
    /// Without the files that are part of a build.
    pub(crate) found: Vec<Found>,
    /// What the builds gave.
    pub(crate) entries: Vec<Entry>,
}

/// One for each source, which is `None` unless it is a folder.
pub(crate) fn read(sources: &[Source], machine: &Machine) -> Result<Vec<Option<Folder>>, Error> {
    let mut walked = Vec::new();
    for source in sources {
        walked.push(match source {
            Source::Path(path) if path.is_dir() => {
                let found = walk::files(path, machine.read, EXTENSIONS)?;
                Some((path.clone(), Folder { is_empty: found.is_empty(), found, entries: Vec::new() }))
            }
            _ => None,
        });
    }
    let mut folders: Vec<_> = walked.iter_mut().flatten().collect();
    // Flux's Kustomizations in one folder may well be for the applications in another.
    match common_folder(&folders).filter(|_| machine.read.building != Building::Named) {
        Some(common) => build(&common, &mut folders, machine)?,
        None => folders.chunks_mut(1).try_for_each(|one| build(&one[0].0.clone(), one, machine))?,
    }
    Ok(walked.into_iter().map(|it| it.map(|(_, folder)| folder)).collect())
}

fn build(root: &Path, folders: &mut [&mut (PathBuf, Folder)], machine: &Machine) -> Result<(), Error> {
    let paths: Vec<_> = folders.iter().map(|(path, _)| path.clone()).collect();
    let found = folders.iter().flat_map(|(_, folder)| &folder.found);
    let files: Vec<_> =
        found.filter(|it| matches!(it, Found::File(_))).map(|it| it.path().to_owned()).collect();
    let contents = machine.repository(root, &paths, &files).contents(machine.read.building)?;
    let loose: HashSet<_> = contents.loose_files.into_iter().collect();
    for (_, folder) in folders.iter_mut() {
        folder.found.retain(|it| !matches!(it, Found::File(file) if !loose.contains(file)));
    }
    if let Some((_, last)) = folders.last_mut() {
        last.entries = contents.entries;
    }
    Ok(())
}

/// The start that their paths share as they are written, if each goes only down from there.
fn common_folder(folders: &[&mut (PathBuf, Folder)]) -> Option<PathBuf> {
    let (first, _) = folders.first()?;
    let goes_down = |path: &Path, start: &Path| {
        path.strip_prefix(start)
            .is_ok_and(|rest| rest.components().all(|step| matches!(step, Component::Normal(_))))
    };
    first.ancestors().find(|start| folders.iter().all(|(path, _)| goes_down(path, start))).map(Path::to_owned)
}
