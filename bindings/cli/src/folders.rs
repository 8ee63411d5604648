//! Names a path from another folder than the working one.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The path from the root, with no `.` or `..`. Links stay as they are.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).as_deref().unwrap_or(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = clean.pop(),
            part => clean.push(part),
        }
    }
    clean
}

/// The same with links followed, as far as the path exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = absolute(path);
    let resolved = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(resolved).map_or_else(|| path.clone(), |real| real.components().collect())
}

/// The way from `folder` to `path`, which is empty if they are the same.
pub(crate) fn relative(folder: &Path, path: &Path) -> PathBuf {
    if let Ok(inside) = absolute(path).strip_prefix(absolute(folder)) {
        return inside.to_owned();
    }
    let (folder, path) = (real(folder), real(path));
    let way = |(ups, shared)| Some(PathBuf::from_iter(vec![".."; ups]).join(path.strip_prefix(shared).ok()?));
    folder
        .ancestors()
        .enumerate()
        .find_map(way)
        .map_or_else(|| path.clone(), |way| way.components().collect())
}

/// The same as a path that can be opened.
pub(crate) fn or_dot(way: PathBuf) -> PathBuf {
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

pub(crate) fn contains(folder: &Path, path: &Path) -> bool {
    relative(folder, path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The form that is the same on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// In a linked work tree or a submodule, `.git` is a file.
pub(crate) fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The nearest folder that exists, from `path` itself upwards.
pub(crate) fn nearest(path: &Path) -> PathBuf {
    let path = absolute(path);
    path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path).to_owned()
}
