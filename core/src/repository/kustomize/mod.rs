//! The build of one kustomization, from its plan to objects that know their sources.

mod file;
mod origin;
mod patch_files;
mod refusal;
mod survey;
mod trace;

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::files::Files;
use super::outcome::Entries;
use super::{Failure, Job};
use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::manifest::{Build, Built, Completeness, Entry, Manifest};
use crate::object::Read;
use crate::path::Path;
use file::{Kustomization, Patch};
use origin::Origins;
use survey::{Resource, Surveyor};
use trace::Sources;

pub use patch_files::as_parts;
pub(super) use patch_files::as_patch;
pub(super) use survey::Survey;

/// In so many folders, from a file's own upwards, a kustomization that uses it is looked for.
pub(super) const NEARBY: usize = 3;

pub(super) struct Plan {
    pub(super) folder: PathBuf,
    pub(super) survey: Survey,
    /// `None` if its files are only to be read.
    job: Option<Job>,
    completeness: Completeness,
}

impl Plan {
    pub(super) fn of_folder(files: &Files, folder: &FilePath) -> Self {
        let mut plan = Self::of_parts(files, folder, &[folder.to_owned()], None);
        let is_component = plan.survey.kustomizations.last().is_some_and(|it| it.is_component());
        plan.job = (!is_component).then(|| job(files, folder, None, false));
        plan
    }

    /// `parts` are what Flux lists as the resources. `wrapper` has them, and what the Flux Kustomization adds.
    pub(super) fn of_flux(
        files: &Files,
        folder: &FilePath,
        parts: &[PathBuf],
        flux: &Manifest,
        wrapper: Option<Value>,
        top: &FilePath,
    ) -> Self {
        let spec = Kustomization::new(Arc::new(flux.clone()), Path::of_keys(&["spec"]), folder.to_owned());
        let mut plan = Self::of_parts(files, folder, parts, Some(spec));
        // A cluster gets its objects from many Flux Kustomizations.
        plan.completeness = Completeness::LacksOthers;
        // Flux lets a kustomization read any file of its repository, and no other.
        let stays_inside = plan.survey.files.iter().all(|file| file.starts_with(top));
        plan.job = Some(job(files, folder, wrapper, stays_inside));
        plan
    }

    /// A file that looks like a patch which no kustomization uses at present.
    pub(super) fn of_spare_patch(files: &Files, file: &FilePath) -> Self {
        Self { completeness: Completeness::Unused, ..Self::of_patch(files, file) }
    }

    fn of_patch(files: &Files, file: &FilePath) -> Self {
        Self::of_parts(files, file.parent().unwrap_or(file), &[file.to_owned()], None)
    }

    fn of_parts(files: &Files, folder: &FilePath, parts: &[PathBuf], around: Option<Kustomization>) -> Self {
        let (mut surveyor, mut resources) = (Surveyor::new(files), Vec::new());
        for part in parts {
            surveyor.include(part, &mut resources);
        }
        around.into_iter().for_each(|around| surveyor.visit(around, &mut resources));
        Self {
            folder: folder.to_owned(),
            survey: Survey { resources, ..surveyor.survey },
            job: None,
            completeness: Completeness::Whole,
        }
    }

    /// `None` if there is nothing to run, or something stands in the way.
    pub(super) fn job(&self) -> Option<&Job> {
        self.job.as_ref().filter(|_| self.survey.obstacles.is_empty())
    }

    pub(super) fn is_only_read(&self) -> bool {
        self.job.is_none()
    }

    /// The built objects, or why there are none.
    pub(super) fn output(
        &self,
        files: &Files,
        result: Option<Result<Vec<Entry>, Failure>>,
        build: &Arc<Build>,
    ) -> Result<Vec<Manifest>, Vec<Diagnostic>> {
        let survey = &self.survey;
        let printed = match result {
            None => return Err([&survey.obstacles[..], &survey.faults].concat()),
            Some(Ok(printed)) => printed,
            Some(Err(failure)) => {
                let own_file = files.kustomization_in(&self.folder).unwrap_or_else(|| self.folder.clone());
                return Err(match failure.into_refusal("kustomize", files.name(&own_file)) {
                    Ok(said) => refusal::findings(&said, survey),
                    Err(finding) => [&[*finding], &survey.faults[..]].concat(),
                });
            }
        };
        let origins = Origins::new(&survey.resources);
        // What came from a remote base is shown at the outermost kustomization.
        let outermost = survey.kustomizations.last().map(|it| Resource {
            document: Arc::clone(&it.document),
            generated: Some(("", it.root.clone())),
            chain: survey.kustomizations.clone(),
        });
        let mut objects = Vec::new();
        for entry in printed {
            match entry {
                Entry::Object(manifest) => {
                    let Some(resource) = origins.of(manifest.object()).or(outermost.as_ref()) else {
                        continue;
                    };
                    objects.push(traced(manifest, resource, build, self.completeness));
                }
                Entry::Broken { .. } if !survey.faults.is_empty() => return Err(survey.faults.clone()),
                Entry::Broken { diagnostic, .. } => {
                    let message = format!("the output of kustomize cannot be used: {}", diagnostic.message);
                    return Err(vec![Diagnostic::error(Code::BuildFailed, message).in_file(&*build.name)]);
                }
                Entry::Note(_) => {}
            }
        }
        Ok(objects)
    }

    /// The objects as their files have them, for want of a build.
    pub(super) fn sources(&self, build: &Arc<Build>) -> Vec<Manifest> {
        let is_deployed = |resource: &&Resource| {
            let annotations = resource.document.object().at("metadata.annotations");
            resource.generated.is_none() && annotations.key("config.kubernetes.io/local-config").is_null()
        };
        let as_written = |resource: &Resource| {
            let sets_name =
                |it: &Kustomization| resource.kind() == "Namespace" && !it.text("namespace").is_empty();
            let may_change =
                self.is_only_read() || resource.chain.iter().any(|it| it.changes_objects() || sets_name(it));
            let completeness = match self.completeness {
                Completeness::Unused => Completeness::Unused,
                _ if may_change => Completeness::Unpatched,
                _ => Completeness::LacksOthers,
            };
            let alone = Resource { chain: Vec::new(), ..resource.clone() };
            traced(Manifest::clone(&resource.document), &alone, build, completeness)
        };
        // With a target, a patch may have any kind and name.
        let patches = self.survey.kustomizations.iter().flat_map(|it| &it.patches).filter(|patch| {
            let own = patch.document.object();
            let is_typed = !own.kind().is_empty() && !own.api_version().is_empty();
            patch.inline.is_none()
                && is_typed
                && (patch.target.is_null() || patch.target.kind() == own.kind())
        });
        let as_part = |patch: &Patch| {
            let alone =
                Resource { document: Arc::clone(&patch.document), generated: None, chain: Vec::new() };
            traced(Manifest::clone(&patch.document), &alone, build, Completeness::Unpatched)
        };
        self.survey.resources.iter().filter(is_deployed).map(as_written).chain(patches.map(as_part)).collect()
    }
}

fn job(files: &Files, folder: &FilePath, wrapper: Option<Value>, reads_outside: bool) -> Job {
    Job::Kustomize {
        folder: folder.to_owned(),
        wrapper,
        reads_outside,
        fetches: files.repository.allow_remote_bases,
    }
}

fn traced(
    manifest: Manifest,
    resource: &Resource,
    build: &Arc<Build>,
    completeness: Completeness,
) -> Manifest {
    let line = match &resource.generated {
        Some((_, entry)) => resource.document.locate(entry).map(|location| location.start().line),
        None => resource.document.id().line,
    };
    let trace = Box::new(Sources { built: manifest.object().clone(), resource: resource.clone() });
    let built = Built {
        build: Arc::clone(build),
        completeness,
        line,
        written: resource.document.written().cloned(),
        trace,
    };
    manifest.into_built(resource.document.file().unwrap_or_default(), built)
}

/// The build of the repository's own folder, with nothing in its place if it cannot be had.
pub(super) fn build_alone(files: &Files) -> Result<Entries, Error> {
    let repository = files.repository;
    let mut plan = Plan::of_folder(files, &files.root);
    plan.job.get_or_insert_with(|| job(files, &files.root, None, false));
    let result = repository.workspace.run(plan.job().as_slice()).pop();
    let build = Arc::new(Build { name: files.build_name(&files.root).into(), parent: None });
    let objects = plan.output(files, result, &build).map_err(|findings| {
        let first = findings.into_iter().next();
        let first = first.unwrap_or_else(|| Diagnostic::error(Code::BuildFailed, "it cannot be built"));
        let file = first.file.clone().or_else(|| Some(build.name.to_string()));
        Diagnostic { severity: Severity::Error, file, ..first }
    })?;
    let mut entries = Entries::default();
    let filled =
        |object| if repository.variables.is_empty() { object } else { repository.variables.fill(object) };
    entries.add(objects.into_iter().map(filled).collect());
    Ok(entries)
}
