//! Decides with which settings, and among which other files, a file is checked.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use kmanifest::repository::enclosing_build;

use crate::folders;
use crate::settings::{self, Settings};

/// The open files of one scope share a survey.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub(super) settings: Option<PathBuf>,
    /// The folder of the settings, or else of the workspace.
    folder: Option<PathBuf>,
    /// What is checked in place of the project's paths, since the file is in none of them.
    pub(super) apart: Option<PathBuf>,
}

impl Scope {
    /// `earlier` counts for as long as the settings cannot be read.
    pub(super) fn of(file: Option<&Path>, workspace: &[PathBuf], earlier: Option<&Self>) -> Self {
        let around = workspace.iter().filter(|folder| file.is_none_or(|file| file.starts_with(folder)));
        let root = around.min_by_key(|folder| folder.components().count());
        let found = file.or(root.map(PathBuf::as_path)).and_then(settings::find);
        // A link may lead to a device, such as the standard input that the editor writes to.
        let settings = found.filter(|it| it.is_file() || !it.exists()).map(|it| folders::absolute(&it));
        let folder =
            settings.as_deref().and_then(Path::parent).or(root.map(PathBuf::as_path)).map(folders::real);
        let read = Settings::read(settings.as_deref());
        if let Some(earlier) = earlier.filter(|earlier| read.is_err() && earlier.settings == settings) {
            return earlier.clone();
        }
        let scope = Self { settings, folder, apart: None };
        let paths = scope.project_paths(&read.unwrap_or_default());
        let stray =
            file.filter(|file| !settings::local(&paths).any(|path| file.starts_with(folders::real(path))));
        Self {
            apart: stray.map(|file| enclosing_build(file, &Path::is_file).unwrap_or(file).to_owned()),
            ..scope
        }
    }

    /// Whether all that it checks lies in the `trusted` folders.
    pub(super) fn is_within(&self, trusted: &[PathBuf]) -> bool {
        let is_trusted = |own: &PathBuf| trusted.iter().any(|folder| own.starts_with(folders::real(folder)));
        let mut own = self.folder.iter().chain(&self.apart).peekable();
        own.peek().is_some() && own.all(is_trusted)
    }

    pub(super) fn project_paths(&self, settings: &Settings) -> Vec<OsString> {
        match settings.paths.is_empty() {
            true => self.folder.iter().map(|folder| as_typed(folder)).collect(),
            false => settings.paths.clone(),
        }
    }
}

/// Messages name other files and builds, and are shorter this way.
pub(super) fn as_typed(path: &Path) -> OsString {
    match path.strip_prefix(folders::real(Path::new("."))) {
        Ok(inner) => Path::new(".").join(inner).components().collect::<PathBuf>().into(),
        Err(_) => path.into(),
    }
}
