//! Reads the same paths in the work tree and in an earlier revision.
//!
//! Each side is read from its own root as the working folder. So files, overlays and messages have the same names
//! on both sides, which are those of the repository.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use kmanifest::drift::DiffReport;
use kmanifest::manifest::{Entry, Loaded};
use kmanifest::{Code, Error, Severity};
use kmanifest_host::Source;
use kmanifest_host::revision::Revision;

use crate::folders;

pub(super) struct Sides {
    pub(super) new: Loaded,
    pub(super) old: Loaded,
    /// Whether every path was deleted, so that it is no mistake that there is no new object.
    pub(super) is_all_gone: bool,
}

pub(super) fn load(
    revision: &str,
    paths: &[OsString],
    load: impl Fn(&[Source]) -> Result<Loaded, Error>,
) -> Result<Sides, Error> {
    let local = |path| match Source::parse(path) {
        Source::Path(path) => Ok(path),
        other => {
            Err(invalid(format!("`--since` takes files and folders, and `{other}` has no earlier revision")))
        }
    };
    let paths = paths.iter().map(local).collect::<Result<Vec<_>, _>>()?;
    let old = Revision::export(
        &folders::nearest(paths.first().map_or(Path::new("."), PathBuf::as_path)),
        revision,
    )?;
    let (mut present, mut past) = (Vec::new(), Vec::new());
    for given in &paths {
        if !folders::contains(old.work_tree(), given) {
            let (given, root) = (given.display(), old.work_tree().display());
            return Err(invalid(format!("`{given}` is outside the repository `{root}`")));
        }
        let path = folders::or_dot(folders::relative(old.work_tree(), given));
        let was_there = old.folder().join(&path).exists();
        // One that neither side has is reported as unreadable.
        present.extend((given.exists() || !was_there).then(|| Source::Path(path.clone())));
        past.extend(was_there.then_some(Source::Path(path)));
    }
    let side = |root, sources: &[Source]| match sources {
        [] => Ok(Loaded::default()),
        _ => within(root, || load(sources)),
    };
    let (mut new, mut past) = (side(old.work_tree(), &present)?, side(old.folder(), &past)?);
    mark_as_old(&mut past, revision, old.folder());
    for entry in new.entries.iter_mut().chain(&mut past.entries) {
        if let Entry::Broken { diagnostic, .. } | Entry::Note(diagnostic) = entry {
            drop_leading_dot(&mut diagnostic.file);
        }
    }
    Ok(Sides { new, old: past, is_all_gone: present.is_empty() })
}

/// The root of the repository is read as `.`, but git names its files without that.
pub(super) fn name_from_root(report: &mut DiffReport) {
    for row in &mut report.resources {
        let of_changes = row.changes.iter_mut().map(|change| &mut change.file);
        let of_findings = row.diagnostics.iter_mut().map(|finding| &mut finding.file);
        of_changes.chain(of_findings).chain([&mut row.id.file, &mut row.id.build]).for_each(drop_leading_dot);
    }
    report.notes.iter_mut().for_each(|note| drop_leading_dot(&mut note.file));
}

fn drop_leading_dot(name: &mut Option<String>) {
    if let Some(rest) = name.as_deref().and_then(|name| name.strip_prefix('.')?.strip_prefix(is_separator)) {
        *name = Some(rest.to_owned());
    }
}

fn within<T>(folder: &Path, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let failed =
        |error| Error::new(Code::Unreadable, format!("the working folder cannot be changed: {error}"));
    let before = env::current_dir().map_err(failed)?;
    env::set_current_dir(folder).map_err(failed)?;
    let result = work();
    env::set_current_dir(before).map_err(failed).and(result)
}

/// The file that an error names may have been mended since. Kustomize and Helm name files by their whole path.
fn mark_as_old(loaded: &mut Loaded, revision: &str, folder: &Path) {
    let roots = [folders::real(folder), folder.to_owned()].map(|root| root.to_string_lossy().into_owned());
    let clean = |text: &str| {
        let without = |text: String, root: &String| {
            text.replace(&format!("{root}{}", std::path::MAIN_SEPARATOR), "").replace(root, ".")
        };
        roots.iter().fold(text.to_owned(), without)
    };
    // Notes on what was skipped would only repeat those of the new side.
    loaded.entries.retain(|entry| !matches!(entry, Entry::Note(note) if matches!(note.code, Code::SkippedFile | Code::NoObjects)));
    for entry in &mut loaded.entries {
        if let Entry::Broken { diagnostic, .. } | Entry::Note(diagnostic) = entry {
            diagnostic.message = format!("in {revision}: {}", clean(&diagnostic.message));
            diagnostic.help = diagnostic.help.as_deref().map(clean);
            diagnostic.file = diagnostic.file.as_deref().map(clean);
        }
        // Otherwise the change that mends it could never pass.
        if let Entry::Broken { diagnostic, .. } = entry
            && diagnostic.code != Code::Unreadable
        {
            diagnostic.severity = Severity::Warning;
            *entry = Entry::Note(diagnostic.clone());
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(Code::InvalidArgument, message)
}
