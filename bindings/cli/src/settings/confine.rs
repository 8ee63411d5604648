//! Keeps settings that nobody has vouched for from reaching beyond their own repository.

use std::ffi::OsString;
use std::path::Path;

use kmanifest_host::Source;
use kmanifest_host::catalog::Catalogs;

use super::Settings;
use crate::folders;

impl Settings {
    /// Drops every URL, and every path that leads out of the repository. Gives the keys that had any.
    pub(crate) fn confine(&mut self) -> Vec<&'static str> {
        let folder = folders::real(&self.folder);
        let root = folder.ancestors().find(|outer| folders::is_repository(outer)).unwrap_or(&folder);
        let is_local =
            |source: &OsString| matches!(Source::parse(source), Source::Path(path) if is_inside(root, &path));
        // A well-known name looks like a path, and stands for a URL.
        let is_local_catalog = |catalog: &String| {
            is_local(&catalog.into()) && Catalogs::new([catalog]).map_or(true, |it| it.are_on_disk())
        };
        let dropped = [
            ("paths", keep(&mut self.paths, is_local)),
            ("schemas", keep(&mut self.schemas, is_local)),
            ("existing", keep(&mut self.existing, is_local)),
            ("catalogs", keep(&mut self.catalogs, is_local_catalog)),
            ("baseline", self.baseline.take_if(|file| !is_inside(root, file)).is_some()),
        ];
        dropped.into_iter().filter(|(_, has_dropped)| *has_dropped).map(|(key, _)| key).collect()
    }
}

/// Tells whether any item was dropped.
fn keep<T>(items: &mut Vec<T>, is_kept: impl Fn(&T) -> bool) -> bool {
    let count = items.len();
    items.retain(is_kept);
    items.len() < count
}

/// A link to a pipe has no real path, and a path that does not exist is left for its reader to report.
fn is_inside(root: &Path, path: &Path) -> bool {
    folders::real(path).starts_with(root) && (path.is_file() || path.is_dir() || !path.exists())
}
