//! `kmanifest.toml`: what a repository's commands share. Flags add to it, or override it.

mod confine;
mod field;
mod globs;
mod read;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use kmanifest::validate::PodSecurityLevel;
use kmanifest::validate::review::{SettingsText, SeverityLevel, Waiver};
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Source;

use crate::arguments::{Reading, SchemaArguments};
use crate::folders;

pub(crate) const FILE_NAME: &str = "kmanifest.toml";
const MOST_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
pub(crate) struct SettingsArguments {
    /// The settings file [default: the nearest kmanifest.toml in or above the working folder or the first PATH]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not read kmanifest.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

/// Its paths lead from the working folder.
#[derive(Default)]
pub(crate) struct Settings {
    /// The folder of the file, from which its globs start.
    pub(crate) folder: PathBuf,
    pub(crate) paths: Vec<OsString>,
    include: Vec<String>,
    exclude: Vec<String>,
    variables: Vec<(String, String)>,
    schemas: Vec<OsString>,
    catalogs: Vec<String>,
    kubernetes_version: Option<String>,
    pub(crate) existing: Vec<OsString>,
    pub(crate) pod_security: Option<PodSecurityLevel>,
    pub(crate) require_schemas: bool,
    pub(crate) warnings_as_errors: bool,
    pub(crate) severities: BTreeMap<Code, SeverityLevel>,
    pub(crate) waivers: Vec<Waiver>,
    pub(crate) baseline: Option<PathBuf>,
}

impl SettingsArguments {
    /// With no file, the settings are empty.
    pub(crate) fn load(&self, paths: &[OsString]) -> Result<Settings, Error> {
        let starts = || [Path::new(".")].into_iter().chain(local(paths).next());
        let found = || starts().filter(|_| !self.no_config).find_map(find);
        Settings::read(self.config.clone().or_else(found).as_deref())
    }
}

/// Looks from `start` upwards, as far as the root of its repository.
pub(crate) fn find(start: &Path) -> Option<PathBuf> {
    for folder in folders::nearest(start).ancestors() {
        if folder.join(FILE_NAME).symlink_metadata().is_ok() {
            return Some(folders::relative(Path::new("."), folder).join(FILE_NAME));
        }
        if folders::is_repository(folder) {
            break;
        }
    }
    None
}

/// Leaves out URLs and standard input.
pub(crate) fn local(paths: &[OsString]) -> impl Iterator<Item = &Path> {
    paths.iter().filter(|path| matches!(Source::parse(path), Source::Path(_))).map(Path::new)
}

pub(crate) fn read_file(file: &Path, what: &str) -> Result<Vec<u8>, Error> {
    let fault = |code, message: String| Diagnostic::error(code, message).in_file(file.to_string_lossy());
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(Code::Unreadable, format!("{what} cannot be read: {error}")))?;
    if bytes.len() as u64 > MOST_BYTES {
        let message = format!("{what} cannot be larger than the limit of {MOST_BYTES} bytes");
        return Err(fault(Code::LimitExceeded, message).into());
    }
    Ok(bytes)
}

impl Settings {
    pub(crate) fn read(file: Option<&Path>) -> Result<Self, Error> {
        let Some(file) = file else { return Ok(Self::default()) };
        let text = SettingsText::decode(&read_file(file, "the settings")?, &file.to_string_lossy())?;
        read::settings(&text, file.parent().unwrap_or(Path::new("")))
    }

    /// The paths that were given, or else those of the settings.
    pub(crate) fn paths_or(&self, given: &[OsString]) -> Result<Vec<OsString>, Error> {
        let paths = if given.is_empty() { &self.paths } else { given };
        if paths.is_empty() {
            let help = format!("give a file or a folder, such as `.`, or set `paths` in {FILE_NAME}");
            return Err(Error::new(Code::InvalidArgument, "no PATH is given").with_help(help));
        }
        Ok(paths.to_vec())
    }

    /// The variables and the globs.
    pub(crate) fn add_reading(&self, paths: &[OsString], reading: &mut Reading) -> Result<(), Error> {
        // Of two values of a variable, the later counts.
        reading.variables.splice(..0, self.variables.iter().cloned());
        reading.exclude.splice(..0, globs::rebased(&self.exclude, &self.folder, paths)?);
        // A second list would widen the input, where whoever passes `--include` wants to narrow it.
        if reading.include.is_empty() && !self.include.is_empty() {
            reading.include = globs::rebased(&self.include, &self.folder, paths)?;
            // An empty list would include everything.
            reading.include.extend(reading.include.is_empty().then(|| globs::NOTHING.to_owned()));
        }
        Ok(())
    }

    pub(crate) fn add_schemas(&self, schemas: &mut SchemaArguments) {
        // The last schema of a kind counts, and the first catalogue that has it.
        schemas.sources.splice(..0, self.schemas.iter().cloned());
        schemas.catalogs.extend(self.catalogs.iter().cloned());
        schemas.kubernetes_version = schemas.kubernetes_version.take().or(self.kubernetes_version.clone());
    }
}
