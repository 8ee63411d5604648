//! Finds the manifest files in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::overrides::{Override, OverrideBuilder};
use ignore::{DirEntry, WalkBuilder};
use kmanifest::repository::KUSTOMIZATION_FILES;
use kmanifest::{Code, Error};

use crate::{Building, ReadOptions};

pub(crate) enum Found {
    /// A file to read. A file or folder that cannot be looked at is one too, so that reading it reports why.
    File(PathBuf),
    /// A link that leads nowhere and is not named like a wanted file. It may have led to a folder.
    DanglingLink(PathBuf),
}

impl Found {
    pub(crate) fn path(&self) -> &Path {
        let (Self::File(path) | Self::DanglingLink(path)) = self;
        path
    }

    #[cfg(feature = "template")]
    pub(crate) fn into_file(self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// The files with one of `extensions`, in name order.
pub(crate) fn files(folder: &Path, options: &ReadOptions, extensions: &[&str]) -> Result<Vec<Found>, Error> {
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
            || (options.building != Building::Nothing
                && KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name)))
    };
    // Whoever picks some of a kustomization's files still means their build.
    let own_kustomization = KUSTOMIZATION_FILES.map(|name| format!("/{name}"));
    let is_picking = options.building == Building::Named && !options.include.is_empty();
    let include = options.include.iter().chain(own_kustomization.iter().filter(|_| is_picking));
    let globs = globs(folder, include, &options.exclude)?;
    // As the walk's own overrides, the globs would hide a dangling link that may have been a folder.
    let is_left_out =
        move |path: &Path, is_dir| path.ends_with(".git") || globs.matched(path, is_dir).is_ignore();
    let (is_pruned, visits) = (is_left_out.clone(), Visits::of(folder, options));
    let is_entered = move |entry: &DirEntry| {
        let is_dir = entry.file_type().is_some_and(|it| it.is_dir());
        let is_repeat = |visits: &Visits| visits.is_repeat(entry, &is_pruned);
        !(is_pruned(entry.path(), is_dir) || is_dir && visits.as_ref().is_some_and(is_repeat))
    };
    let failed = |path: PathBuf| {
        if is_left_out(&path, true) {
            None
        } else if path.is_dir() || (is_wanted(&path) && !is_left_out(&path, false)) {
            Some(Found::File(path))
        } else {
            Some(Found::DanglingLink(path))
        }
    };
    let walk = WalkBuilder::new(folder)
        .standard_filters(false)
        .follow_links(true)
        .filter_entry(is_entered)
        .sort_by_file_name(Ord::cmp)
        .build();
    let paths = walk.filter_map(|entry| match entry {
        Ok(entry) => {
            (entry.file_type()?.is_file() && is_wanted(entry.path())).then(|| Found::File(entry.into_path()))
        }
        Err(error) => failed_path(error).and_then(failed),
    });
    Ok(paths.collect())
}

/// Keeps a folder that several links lead to from being read more than once.
struct Visits {
    root: PathBuf,
    real_root: PathBuf,
    entered: Mutex<HashSet<PathBuf>>,
}

impl Visits {
    /// `None` if a glob names folders on the way, and so may pick other files under each name of a folder.
    fn of(root: &Path, options: &ReadOptions) -> Option<Self> {
        let mut globs = options.include.iter().chain(&options.exclude);
        let real_root = dunce::canonicalize(root).ok()?;
        let entered = Mutex::new(HashSet::from([real_root.clone()]));
        (!globs.any(|glob| glob.trim_start_matches("**/").trim_end_matches('/').contains('/')))
            .then(|| Self { root: root.to_owned(), real_root, entered })
    }

    /// A folder is read under its own name if the walk comes to that, and otherwise through the first link.
    fn is_repeat(&self, folder: &DirEntry, is_pruned: &impl Fn(&Path, bool) -> bool) -> bool {
        let Ok(real) = dunce::canonicalize(folder.path()) else { return false };
        let is_walked = |inner: &Path| {
            inner
                .ancestors()
                .all(|step| step.as_os_str().is_empty() || !is_pruned(&self.root.join(step), true))
        };
        (folder.path_is_symlink() && real.strip_prefix(&self.real_root).is_ok_and(is_walked))
            || self.entered.lock().is_ok_and(|mut entered| !entered.insert(real))
    }
}

/// Whether the globs keep a walk of `folder` from the file that `inner` leads to.
pub(crate) fn leaves_out(folder: &Path, options: &ReadOptions, inner: &Path) -> bool {
    let mut steps = inner.ancestors().filter(|step| !step.as_os_str().is_empty());
    globs(folder, options.include.iter(), &options.exclude)
        .is_ok_and(|globs| steps.any(|step| globs.matched(folder.join(step), step != inner).is_ignore()))
}

fn globs<'a>(
    folder: &Path,
    include: impl Iterator<Item = &'a String>,
    exclude: &[String],
) -> Result<Override, Error> {
    let invalid = |error: ignore::Error| Error::new(Code::InvalidArgument, error.to_string());
    let mut builder = OverrideBuilder::new(folder);
    for glob in include.cloned().chain(exclude.iter().map(|glob| format!("!{glob}"))) {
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
