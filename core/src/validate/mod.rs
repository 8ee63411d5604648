//! Says whether the API server would take an object, without asking one.
//!
//! ```
//! use kmanifest::manifest::{LoadOptions, load};
//! use kmanifest::schema::Schemas;
//! use kmanifest::validate::{ValidateOptions, validate};
//!
//! let text = "
//! apiVersion: v1
//! kind: ConfigMap
//! metadata: {name: shop}
//! data: {port: 8080}
//! ";
//! let schemas = Schemas::default();
//! let loaded = load(text, &LoadOptions::default(), &schemas);
//! let report = validate(&loaded, &schemas, &ValidateOptions::default());
//! assert!(!report.ok);
//! assert_eq!(
//!     report.diagnostics().next().unwrap().to_string(),
//!     "line 5, column 14: data.port: expected a string, found the number `8080`",
//! );
//! ```

mod admitted;
mod builds;
mod crossplane;
mod fixes;
mod masks;
mod node_ports;
mod old;
mod options;
mod output;
mod report;
pub mod review;
mod run;
mod sequence;
mod size;
mod summaries;
mod unchecked;
mod unknown_values;

use std::collections::HashSet;

use serde_json::Value;

use crate::admission::{Existing, RULING_KINDS};
use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::{Entry, Loaded, Manifest};
use crate::object::Read;
use crate::path::Path;
use crate::redact::{Redactor, Secrets, may_have_stand_in};
use crate::schema::Schemas;
use crate::server::{self, Pipeline};
use old::OldObjects;

pub use crate::admission::PodSecurityLevel;
#[doc(hidden)]
pub use builds::builds;
#[cfg(feature = "render")]
pub(crate) use crossplane::CompositionChecks;
pub(crate) use crossplane::Learnt;
pub use options::ValidateOptions;
pub use output::ReportFormat;
pub use report::{Outcome, Report, Status, Summary, Verdict};
#[doc(hidden)]
pub use run::Run;
#[doc(hidden)]
pub use sequence::Checked;
#[cfg(feature = "cluster")]
pub(crate) use size::MOST_BODY_BYTES;
#[cfg(feature = "cluster")]
pub(crate) use unknown_values::unfit_values;

/// Checks everything that was loaded. CRDs and XRDs among it count as schemas, wherever they stand.
pub fn validate(loaded: &Loaded, schemas: &Schemas, options: &ValidateOptions) -> Report {
    Validator::new(schemas, options).report(loaded)
}

/// Checks one entry at a time, for callers who stream entries or share it between threads.
#[derive(Clone, Debug)]
pub struct Validator {
    schemas: Schemas,
    redactor: Redactor,
    show_secrets: bool,
    require_schemas: bool,
    allow_empty: bool,
    silence: Vec<Code>,
    pod_security: Option<PodSecurityLevel>,
    old: OldObjects,
    existing: Existing,
    of_crossplane: Learnt,
    /// The inputs that have a CRD or an XRD.
    files_with_schemas: HashSet<Option<String>>,
    rules: review::Rules,
    /// Whether an entry that was learnt came out of kustomize or Helm.
    has_builds: bool,
}

impl Validator {
    /// A validator that knows the kinds in `schemas`.
    pub fn new(schemas: &Schemas, options: &ValidateOptions) -> Self {
        let mut validator = Self {
            schemas: schemas.clone(),
            redactor: Redactor::new(&options.sensitive).showing(&options.visible),
            show_secrets: options.show_secrets,
            require_schemas: options.require_schemas,
            allow_empty: options.allow_empty,
            silence: options.silence.clone(),
            pod_security: options.pod_security,
            old: OldObjects::default(),
            existing: Existing::default(),
            of_crossplane: Learnt::default(),
            files_with_schemas: HashSet::new(),
            has_builds: false,
            rules: review::Rules::new(options),
        };
        schemas.pulled_objects().iter().for_each(|object| validator.keep(object.clone()));
        validator
    }

    /// If the entry is a CRD, an XRD, a Namespace, a LimitRange, a class of Pods, a Function, a policy or a binding,
    /// uses it for the objects that are checked from now on. If it has secrets, no finding on another object shows them.
    ///
    /// Where several files have one object, those that were learnt decide which old manifest each is an update of.
    pub fn learn(&mut self, entry: &Entry) {
        if let Some(manifest) = entry.manifest() {
            self.redactor.learn(manifest.object());
        }
        self.learn_all_but_secrets(entry);
    }

    /// As [`Validator::learn`], for a caller that has had the secrets found on another thread.
    /// Gives what [`Redactor::learn_secrets`] gives.
    #[doc(hidden)]
    pub fn learn_with(&mut self, entry: &Entry, secrets: Secrets) -> usize {
        self.learn_all_but_secrets(entry);
        self.redactor.learn_secrets(secrets)
    }

    fn learn_all_but_secrets(&mut self, entry: &Entry) {
        let Some(manifest) = entry.manifest() else { return };
        self.old.expect(manifest);
        self.of_crossplane.learn(manifest);
        self.has_builds |= entry.is_built();
        match entry.is_built() {
            // One overlay's policies are not another's, but a repository often keeps its CRDs in a build of their own.
            true => self.learn_kinds(manifest),
            false => self.learn_of_cluster(manifest),
        }
    }

    fn learn_kinds(&mut self, manifest: &Manifest) {
        // A CRD too faulty to use defines nothing, so its objects are reported as having no schema.
        if manifest.is_like_a_definition()
            && self.schemas.add(manifest.object()).is_ok_and(|is_added| is_added)
        {
            self.files_with_schemas.insert(manifest.file().map(str::to_owned));
        }
    }

    fn learn_of_cluster(&mut self, manifest: &Manifest) {
        self.learn_kinds(manifest);
        if RULING_KINDS.contains(&manifest.group_kind()) {
            self.keep_if_valid(manifest);
        }
    }

    /// The kinds that it knows, to which a host adds those of catalogues.
    #[doc(hidden)]
    pub fn schemas_mut(&mut self) -> &mut Schemas {
        &mut self.schemas
    }

    /// Knows the secrets of the entries that were learnt, for [`Snippets`](crate::redact::Snippets).
    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn masking_as(self, redactor: Option<Redactor>) -> Self {
        Self { redactor: redactor.unwrap_or_default(), ..self }
    }

    /// From now on, checks a manifest of this object as an update of it. It may be live or an earlier manifest.
    pub fn add_old(&mut self, object: Value) {
        self.add_old_manifest(object.into());
    }

    /// As [`Validator::add_old`], but keeps the file, by which an object that several files have is paired.
    pub fn add_old_manifest(&mut self, manifest: Manifest) {
        self.old.add(manifest);
    }

    /// Whether [`Validator::learn`] needs every entry, and not only those that define kinds.
    #[doc(hidden)]
    pub fn needs_every_entry(&self) -> bool {
        !self.old.is_empty() || self.redactor.has_paths()
    }

    /// Learns from every entry, checks each, and also warns of objects that come twice.
    pub fn report(mut self, loaded: &Loaded) -> Report {
        self.learn_all(loaded, false);
        let mut run = Run::new(&self);
        let loose = loaded.entries.iter().filter(|entry| !entry.is_built());
        let outcomes: Vec<_> = loose.flat_map(|entry| run.add(self.check_alone(entry))).collect();
        run.read_comments(&loaded.entries);
        let of_builds = builds(&loaded.entries).flat_map(|own| self.check_build(own, &loaded.entries));
        outcomes.into_iter().chain(run.finish(of_builds.collect())).collect()
    }

    /// The verdict on one entry. Collect outcomes to get a [`Report`].
    pub fn check(&self, entry: &Entry) -> Outcome {
        match entry {
            Entry::Object(manifest) => {
                let verdict = refusing_masks(self.check_known_values(manifest), manifest);
                Outcome::Verdict(self.with_fixes(verdict, manifest))
            }
            Entry::Broken { id, diagnostic } => Outcome::Verdict(Verdict {
                id: id.clone(),
                status: Status::Invalid,
                diagnostics: vec![Diagnostic {
                    fix: fixes::of_missing_type(diagnostic).map(Box::new),
                    ..(**diagnostic).clone()
                }],
            }),
            Entry::Note(note) => Outcome::Note((**note).clone()),
        }
    }

    fn shows(&self, finding: &Diagnostic) -> bool {
        finding.is_error() || !self.silence.contains(&finding.code)
    }

    /// What the server says. An apply asks no more, since its cluster may have any release of Crossplane.
    #[cfg(feature = "cluster")]
    pub(crate) fn check_object(&self, manifest: &Manifest) -> Verdict {
        let object = manifest.object();
        let pipeline = Pipeline::new(object.api_version(), object.kind(), &self.schemas);
        self.verdict(manifest, pipeline, |pipeline| self.check_known(manifest, pipeline))
    }

    /// What the server says, and what Crossplane says of its own kinds.
    fn check_authored(&self, manifest: &Manifest) -> Verdict {
        self.verdict(manifest, self.pipeline_for(manifest.object()), |pipeline| {
            let mut found = self.check_known(manifest, pipeline);
            found.extend(self.check_as_crossplane(manifest, pipeline, &found));
            found
        })
    }

    fn verdict<'a>(
        &self,
        manifest: &Manifest,
        pipeline: Option<Pipeline<'a>>,
        check: impl FnOnce(Pipeline<'a>) -> Vec<Diagnostic>,
    ) -> Verdict {
        let object = manifest.object();
        let mut diagnostics = manifest.warnings().to_vec();
        diagnostics.extend(size::check(object).map(|error| manifest.place(error)));
        match pipeline {
            Some(pipeline) => diagnostics.extend(check(pipeline)),
            None => diagnostics.extend(server::unknown_kind(manifest, &self.schemas, self.require_schemas)),
        }
        diagnostics.retain(|finding| self.shows(finding));
        diagnostics.sort_by_key(|finding| (finding.line, finding.column));
        let status = match pipeline {
            _ if diagnostics.iter().any(Diagnostic::is_error) => Status::Invalid,
            Some(_) => Status::Valid,
            None => Status::Skipped,
        };
        Verdict { id: manifest.id(), status, diagnostics }
    }

    fn check_known<'a>(&'a self, manifest: &Manifest, pipeline: Pipeline<'a>) -> Vec<Diagnostic> {
        let at = |key, finding: Diagnostic| manifest.place(finding.with_path(Path::of_keys(&[key])));
        let (old, doubt) = self.old.find(manifest, pipeline.resource.namespaced);
        let mut found = Vec::from_iter(doubt.map(|doubt| at("metadata", doubt)));
        let in_same_version =
            old.as_deref().filter(|old| old["apiVersion"] == manifest.object()["apiVersion"]);
        let pipeline = Pipeline { old: in_same_version, ..pipeline };
        if old.is_some() && pipeline.old.is_none() {
            let message = "the old object is in another version, so this was checked as a new one";
            found.push(at("apiVersion", Diagnostic::warning(Code::VersionMismatch, message)));
        }
        found.extend(pipeline.check(manifest, self.masking()));
        found.extend(self.check_admission(manifest, pipeline, !found.iter().any(Diagnostic::is_error)));
        found
    }

    fn masking(&self) -> Option<&Redactor> {
        Some(&self.redactor).filter(|_| !self.show_secrets)
    }
}

/// The server would take most masks, so this is no part of what [`Validator::check_authored`] says.
fn refusing_masks(mut verdict: Verdict, manifest: &Manifest) -> Verdict {
    // A Secret's values are in base64.
    if manifest.object().kind() != "Secret" && !manifest.lazy_object().may_contain(may_have_stand_in) {
        return verdict;
    }
    let errors = masks::masked_values(manifest.object());
    if !errors.is_empty() {
        verdict.diagnostics.retain(|finding| errors.iter().all(|error| error.path != finding.path));
        verdict.diagnostics.extend(errors.into_iter().map(|error| manifest.place(error)));
        verdict.diagnostics.sort_by_key(|finding| (finding.line, finding.column));
        verdict.status = Status::Invalid;
    }
    verdict
}
