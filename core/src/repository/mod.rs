//! Makes of a folder what would be deployed from it: the builds of its kustomizations and charts, and its other files.
//!
//! This module decides what to read and to run. A [`Workspace`] does it.

mod files;
mod flux;
mod helm;
mod kustomize;
mod outcome;
mod role;
mod variables;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::manifest::{Building, Entry, LoadOptions};
use crate::schema::Schemas;
use files::Files;
use outcome::Entries;

pub use files::relative_path;
#[doc(hidden)]
pub use kustomize::as_parts;
#[doc(hidden)]
pub use outcome::is_missing_program;
#[doc(hidden)]
pub use role::{Role, enclosing_build, role_by_name};
pub use variables::Variables;
pub(crate) use variables::{opts_out, unresolved};

/// The names that kustomize looks for.
pub const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const CHART_FILE: &str = "Chart.yaml";

/// The files and programs of a machine.
pub trait Workspace {
    /// `None` unless it is a regular file of at most that size.
    fn read(&self, file: &Path, most_bytes: u64) -> Option<Vec<u8>>;
    /// The absolute path with no links in it, or `None` if there is nothing at `path`.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
    /// Whether there is a folder at `path`.
    fn is_folder(&self, path: &Path) -> bool;
    /// What is directly in a folder, in name order.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// Whether the lists of that name, such as `.gitignore`, leave this file out.
    fn is_ignored(&self, file: &Path, list: &str) -> bool;
    /// Runs the jobs side by side, and loads what each prints.
    fn run(&self, jobs: &[&Job]) -> Vec<Result<Vec<Entry>, Failure>>;
}

/// One run of a program.
pub enum Job {
    /// `kustomize build`.
    Kustomize {
        /// What to build.
        folder: PathBuf,
        /// A kustomization to build in its place. Its `resources` and `components` are absolute paths.
        wrapper: Option<Value>,
        /// Whether a kustomization may read files outside its own folder, as it may under Flux.
        reads_outside: bool,
        /// Whether it may fetch remote bases.
        fetches: bool,
    },
    /// `helm template`.
    Helm {
        /// The chart.
        folder: PathBuf,
        /// Build this in its place.
        copy: Option<ChartCopy>,
        /// Further arguments.
        arguments: Vec<String>,
        /// Values besides the chart's own.
        values: Option<PathBuf>,
    },
}

/// A chart with other dependencies than it has on the disk.
pub struct ChartCopy {
    /// The file that lists them.
    pub file: &'static str,
    /// What is to be in that file.
    pub content: Value,
    /// Charts to copy into its folder `charts`.
    pub subcharts: Vec<PathBuf>,
}

/// Why a job gave nothing.
pub enum Failure {
    /// The program is not on `PATH`.
    NoProgram,
    /// It could not be run to its end, for this reason.
    Stopped(String),
    /// What the program said. It may hold secrets.
    Refused(String),
}

/// A folder, and how to build it.
pub struct Repository<'a> {
    /// The folder, as the user named it.
    pub folder: &'a Path,
    /// The folders in it that were walked, which may be the folder itself.
    pub walked: &'a [PathBuf],
    /// The YAML and JSON files in it that are wanted.
    pub files: &'a [PathBuf],
    /// Values for Flux's variables.
    pub variables: &'a Variables,
    /// The release that charts are rendered for.
    pub schemas: &'a Schemas,
    /// Lets kustomize fetch remote bases.
    pub allow_remote_bases: bool,
    /// How sources and builds are parsed.
    pub loading: &'a LoadOptions,
    /// Where it all is.
    pub workspace: &'a dyn Workspace,
}

/// What a folder stands for.
pub struct Contents {
    /// The files that are part of no build.
    pub loose_files: Vec<PathBuf>,
    /// The objects of each build in turn, and what is to be said of the builds.
    pub entries: Vec<Entry>,
}

impl Repository<'_> {
    /// # Errors
    /// With [`Building::Named`], the build cannot be had, or the folder has kustomizations or charts whose files
    /// mean nothing by themselves.
    pub fn contents(&self, building: Building) -> Result<Contents, Error> {
        let as_error = |entry| match entry {
            Entry::Note(note) if matches!(note.code, Code::NotBuilt | Code::BuildFailed) => {
                Entry::broken(Diagnostic { severity: Severity::Error, ..*note })
            }
            other => other,
        };
        match building {
            Building::Nothing => Ok(Contents { loose_files: self.files.to_vec(), entries: Vec::new() }),
            Building::Everything => Ok(self.build_everything()),
            Building::EverythingOrFail => {
                let Contents { loose_files, entries } = self.build_everything();
                Ok(Contents { loose_files, entries: entries.into_iter().map(as_error).collect() })
            }
            Building::Named => self.build_named(),
        }
    }

    /// Builds every chart, and every kustomization that no other one includes. Of one that cannot be built, it gives
    /// the objects as their files have them.
    fn build_everything(&self) -> Contents {
        let files = Files::new(self);
        let mut entries = Entries::default();
        let mut used = HashSet::new();
        let charts = helm::Charts::find(&files, &mut used);
        flux::build_kustomizations(&files, &mut used, &mut entries);
        charts.build(&mut entries);
        let loose = files.wanted().filter(|(_, real)| !used.contains(*real));
        Contents {
            loose_files: loose.map(|(named, _)| named.to_owned()).collect(),
            entries: entries.finish(&files),
        }
    }

    /// For files that were named one by one. Each that a kustomization nearby has as a patch is no whole object.
    pub fn without_building(&self) -> Contents {
        let (files, mut entries, mut loose_files) = (Files::new(self), Entries::default(), Vec::new());
        for (named, real) in files.wanted() {
            match kustomize::as_patch(&files, real) {
                Some(objects) => entries.add(objects),
                None => loose_files.push(named.to_owned()),
            }
        }
        Contents { loose_files, entries: entries.finish(&files) }
    }

    /// What goes to one cluster: the build of the folder if it is a kustomization, and otherwise its files.
    fn build_named(&self) -> Result<Contents, Error> {
        let mut markers =
            self.files.iter().filter(|file| is_kustomization(file) || file.ends_with(CHART_FILE));
        if markers.clone().any(|file| is_kustomization(file) && file.parent() == Some(self.folder)) {
            let files = Files::new(self);
            let entries = kustomize::build_alone(&files)?.finish(&files);
            return Ok(Contents { loose_files: Vec::new(), entries });
        }
        let Some(marker) = markers.next() else {
            return self.contents(Building::Nothing);
        };
        let (what, help) = match is_kustomization(marker) {
            true => ("kustomization", "name the folder of the kustomization that is meant for this cluster"),
            false => {
                ("chart", "pipe in the output of `helm template`, or leave the chart out with `--exclude`")
            }
        };
        let message = format!("the folder has a {what} in it, whose files cannot be used as they are");
        Err(Diagnostic::error(Code::NotBuilt, message)
            .with_help(help)
            .in_file(marker.display().to_string())
            .into())
    }
}

fn is_kustomization(file: &Path) -> bool {
    KUSTOMIZATION_FILES.iter().any(|name| file.ends_with(name))
}

/// Whether SOPS has encrypted a text, or the values of a file in it.
pub(crate) fn has_encrypted_part(text: &str) -> bool {
    text.contains("ENC[AES256_GCM,data:")
}
