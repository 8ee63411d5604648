//! Objects that came out of kustomize or Helm, whose positions are those of the sources that wrote them.

use std::sync::Arc;

use super::Manifest;
use crate::diagnostic::{Location, Source};
use crate::path::Path;

/// What is done with the kustomizations and charts in a folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Building {
    /// Their files are read as they are.
    #[default]
    Nothing,
    /// Every chart is built, and every kustomization that no other one includes. For checking a repository.
    Everything,
    /// The same, but one that cannot be built is an error. For comparing two repositories.
    EverythingOrFail,
    /// A folder that is a kustomization gives its build, and one with others in it is refused. For one cluster.
    Named,
}

/// One run of kustomize or Helm. Its objects go to one cluster together.
pub(crate) struct Build {
    /// As findings show it, such as `overlays/production`.
    pub(crate) name: Arc<str>,
    /// The build whose Flux Kustomization asks for this one.
    pub(crate) parent: Option<Arc<Build>>,
}

/// Finds the source of the fields of one built object.
pub(crate) trait Trace: Send + Sync {
    /// With `wants_key`, the place of the field's name, and not of its value.
    fn locate(&self, path: &Path, wants_key: bool) -> Option<Location>;
}

/// How much of what would be deployed is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Completeness {
    /// It looks like a patch, and nothing uses it.
    Unused,
    /// The object is as its file has it, and a patch may add to it.
    Unpatched,
    /// The object is whole, but it may refer to others that are not in its build.
    LacksOthers,
    Whole,
}

pub(crate) struct Built {
    pub(crate) build: Arc<Build>,
    pub(crate) completeness: Completeness,
    /// Where the object starts in its main source.
    pub(crate) line: Option<usize>,
    /// The text of its main source.
    pub(crate) written: Option<Arc<Source>>,
    pub(crate) trace: Box<dyn Trace>,
}

impl Built {
    pub(super) fn locate(&self, path: &Path, wants_key: bool) -> Option<Location> {
        let build = Some(Arc::clone(&self.build.name));
        self.trace.locate(path, wants_key).map(|location| Location { build, ..location })
    }
}

impl Manifest {
    /// The same object, as the output of a build. `file` is its main source.
    #[cfg(feature = "validate")]
    pub(crate) fn into_built(self, file: &str, built: Built) -> Self {
        let mut manifest =
            Self { file: Some(file.into()), built: Some(Arc::new(built)), ..self.object.into_value().into() };
        manifest.warnings = self.warnings.into_iter().map(|warning| manifest.place(warning)).collect();
        manifest
    }

    pub(crate) fn built(&self) -> Option<&Built> {
        self.built.as_deref()
    }
}
