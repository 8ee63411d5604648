//! Checks a text that is not saved yet, with what a validation has learnt of its repository.
//! It runs no program and asks no server, so it is quick enough for every keystroke.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use kmanifest::manifest::{Entry, LoadOptions, Loaded, Parsing};
use kmanifest::repository::{Role, as_parts, role_by_name};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Validator};
use kmanifest::{Code, Diagnostic};

use crate::folders::EXTENSIONS;
use crate::input::Input;
use crate::load::collect;
use crate::{Keeping, ReadOptions, Source, walk};

/// What is left of a [`Validation`](crate::Validation).
pub struct Drafts {
    validator: Validator,
    read: ReadOptions,
    options: LoadOptions,
    /// Each folder that was walked, as it was named and by its real path.
    folders: Vec<(PathBuf, PathBuf)>,
    /// By real path: the name that findings show, and whether a build uses the file.
    files: HashMap<PathBuf, (PathBuf, bool)>,
}

impl Drafts {
    /// `loose` are the inputs that are in no build.
    pub(crate) fn new(
        sources: &[Source],
        loose: &[Input],
        read: &ReadOptions,
        options: LoadOptions,
        validator: Validator,
    ) -> Self {
        let loose: HashSet<_> = loose.iter().filter_map(Input::name).map(Path::new).collect();
        let (mut folders, mut named) = (Vec::new(), Vec::new());
        for source in sources {
            match source {
                Source::Path(folder) if folder.is_dir() => {
                    let found = walk::files(folder, read, EXTENSIONS).unwrap_or_default();
                    named.extend(found.iter().map(|it| it.path().to_owned()));
                    folders.extend(dunce::canonicalize(folder).map(|real| (folder.clone(), real)));
                }
                Source::Path(file) => named.push(file.clone()),
                _ => {}
            }
        }
        let describe = |file: PathBuf| {
            let is_built = !loose.contains(&*file);
            Some((dunce::canonicalize(&file).ok()?, (file, is_built)))
        };
        let files = named.into_iter().filter_map(describe).collect();
        Self { validator, read: read.clone(), options, folders, files }
    }

    /// The kinds of the repository.
    pub fn schemas(&self) -> Schemas {
        self.validator.clone().schemas_mut().clone()
    }

    /// What can be said of `text` alone, if it stood in the file with this real path.
    pub fn check(&self, file: &Path, text: &str) -> Report {
        let (name, is_built) =
            self.files.get(file).map_or((file, false), |(name, is_built)| (name, *is_built));
        let load = |parsing| {
            let loaded = collect(
                &[Input::of_draft(name, text, &self.read)],
                &self.options,
                parsing,
                Keeping::ForUnpacking,
            );
            loaded.map_or_else(|error| vec![Entry::broken(error.into())], |loaded| loaded.entries)
        };
        let by_use = if is_built { Role::Parts } else { Role::Objects };
        let entries = match role_by_name(file, &Path::is_file).unwrap_or(by_use) {
            _ if self.is_left_out(file) => Vec::new(),
            Role::Template => Vec::new(),
            Role::Data => load(Parsing::Data).into_iter().filter(|it| it.manifest().is_none()).collect(),
            Role::Parts => as_parts(load(Parsing::Manifests)),
            Role::Objects => load(Parsing::Manifests),
        };
        // With this among them, an object that is absent may be in another file.
        let gap = Entry::Note(Diagnostic::note(Code::NotChecked, "only one file was checked").into());
        let mut report = self.validator.clone().report(&Loaded::from_iter([gap].into_iter().chain(entries)));
        // A waiver may be for a finding that needs the other files.
        report.notes.retain(|note| note.code != Code::UnusedWaiver);
        report
    }

    fn is_left_out(&self, file: &Path) -> bool {
        let leaves_out = |(named, real): &(PathBuf, PathBuf)| {
            file.strip_prefix(real).is_ok_and(|inner| walk::leaves_out(named, &self.read, inner))
        };
        !self.files.contains_key(file) && self.folders.iter().any(leaves_out)
    }
}
