//! Follows a kustomization's references before anything is run: which files it uses, and what stands in its way.

use std::collections::HashSet;
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use super::file::{Field, Kustomization, Patch, within};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;
use crate::repository::files::{Content, Files};

/// Bases that include each other twice over double the work with each level.
const MOST_VISITS: usize = 20_000;

const GENERATORS: [(&str, &str); 2] = [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")];
const PLUGIN_LISTS: [&str; 3] = ["generators", "transformers", "validators"];
const CHART_LISTS: [&str; 2] = ["helmCharts", "helmChartInflationGenerator"];
/// They name files that hold no objects to deploy.
const DATA_FILES: [&str; 5] =
    ["configurations", "crds", "openapi.path", "replacements.path", "targetFilePath"];

/// An object as a file or a generator describes it.
#[derive(Clone)]
pub(super) struct Resource {
    pub(super) document: Arc<Manifest>,
    /// The kind, and the entry of `document`, if a generator makes it.
    pub(super) generated: Option<(&'static str, Path)>,
    /// What it passes through, in order.
    pub(super) chain: Vec<Arc<Kustomization>>,
}

#[derive(Default)]
pub(in crate::repository) struct Survey {
    pub(super) resources: Vec<Resource>,
    /// The outermost is the last.
    pub(super) kustomizations: Vec<Arc<Kustomization>>,
    /// The real paths of all that it reads, its own file included.
    pub(in crate::repository) files: HashSet<PathBuf>,
    /// Why it must not be built, or cannot be.
    pub(super) obstacles: Vec<Diagnostic>,
    /// What we cannot read in its files. It may be that kustomize can.
    pub(super) faults: Vec<Diagnostic>,
}

pub(super) struct Surveyor<'a> {
    files: &'a Files<'a>,
    pub(super) survey: Survey,
    open_folders: Vec<PathBuf>,
}

impl<'a> Surveyor<'a> {
    pub(super) fn new(files: &'a Files<'a>) -> Self {
        Self { files, survey: Survey::default(), open_folders: Vec::new() }
    }

    /// Adds the objects of a file, or of a folder's kustomization, to `resources`. False if it is neither.
    pub(super) fn include(&mut self, real: &FilePath, resources: &mut Vec<Resource>) -> bool {
        if !self.files.repository.workspace.is_folder(real) {
            let found = self.documents(real, Content::Objects).into_iter();
            resources.extend(found.map(|document| Resource { document, generated: None, chain: Vec::new() }));
            return true;
        }
        let Some(file) = self.files.kustomization_in(real) else { return false };
        // Kustomize reports a cycle.
        if self.open_folders.iter().any(|open| open == real) {
            return true;
        }
        self.survey.files.insert(file.clone());
        let documents = self.files.documents(&file, Content::Data);
        // Of one that we cannot read whole, we cannot tell what it would fetch.
        self.survey.obstacles.extend(documents.faults.iter().cloned());
        if self.survey.kustomizations.len() > MOST_VISITS {
            let message = format!("it includes more kustomizations than the limit of {MOST_VISITS}");
            self.survey.obstacles.push(Diagnostic::error(Code::LimitExceeded, message));
        } else if let Some(document) = documents.parsed.first() {
            let kustomization = Kustomization::new(Arc::clone(document), Path::root(), real.to_owned());
            self.survey.obstacles.extend(kustomization.misspelt_fields());
            // A component also changes the objects that came before it.
            let mut own = if kustomization.is_component() { std::mem::take(resources) } else { Vec::new() };
            self.open_folders.push(real.to_owned());
            self.visit(kustomization, &mut own);
            self.open_folders.pop();
            resources.append(&mut own);
        }
        true
    }

    pub(super) fn visit(&mut self, mut kustomization: Kustomization, resources: &mut Vec<Resource>) {
        for field in ["resources", "bases"].iter().flat_map(|list| kustomization.fields(list)) {
            self.follow(&kustomization, &field, resources);
        }
        resources.extend(self.generated(&kustomization));
        for field in kustomization.fields("components") {
            self.follow(&kustomization, &field, resources);
        }
        for field in DATA_FILES.iter().flat_map(|name| kustomization.fields(name)) {
            self.resolve(&kustomization, &field.0, field.1.text());
        }
        for (path, _) in CHART_LISTS.iter().flat_map(|list| kustomization.fields(list)).take(1) {
            self.not_built(&kustomization, &path, "it renders a chart, which kustomize leaves to a plugin");
        }
        let mut patches = Vec::new();
        for field in kustomization.fields("patchesStrategicMerge") {
            patches.extend(self.patches_in(&kustomization, &field, is_inline(field.1.text())));
        }
        for entry in ["patches", "patchesJson6902"].iter().flat_map(|list| kustomization.fields(list)) {
            patches.extend(self.patches_of(&kustomization, &entry));
        }
        let transformers = self.plugins(&kustomization);
        kustomization.patches = patches;
        let kustomization = Arc::new(kustomization);
        for resource in resources {
            resource.chain.extend([&kustomization].into_iter().chain(&transformers).cloned());
        }
        self.survey.kustomizations.extend(transformers.into_iter().chain([kustomization]));
    }

    fn follow(&mut self, from: &Kustomization, (path, value): &Field, resources: &mut Vec<Resource>) {
        if let Some(real) = self.resolve(from, path, value.text())
            && !self.include(&real, resources)
        {
            let message = format!("the folder {} has no kustomization", quote(value.text()));
            self.survey.obstacles.push(from.at(path, Diagnostic::error(Code::BuildFailed, message)));
        }
    }

    fn generated(&mut self, kustomization: &Kustomization) -> Vec<Resource> {
        let mut resources = Vec::new();
        for (list, kind) in GENERATORS {
            for entry in kustomization.fields(list) {
                self.generator_files(kustomization, &entry);
                if !matches!(entry.1.key("behavior").text(), "merge" | "replace") {
                    let document = Arc::clone(&kustomization.document);
                    resources.push(Resource {
                        document,
                        generated: Some((kind, entry.0)),
                        chain: Vec::new(),
                    });
                }
            }
        }
        resources
    }

    fn generator_files(&mut self, from: &Kustomization, generator: &Field) {
        for (path, file) in within(generator, "files") {
            self.resolve(from, &path, file.text().split_once('=').map_or(file.text(), |(_key, file)| file));
        }
        for (path, file) in ["envs", "env"].iter().flat_map(|list| within(generator, list)) {
            self.resolve(from, &path, file.text());
        }
    }

    /// Of a map with a `path` or a `patch`, and perhaps a `target`.
    fn patches_of(&mut self, from: &Kustomization, entry: &Field) -> Vec<Patch> {
        let mut patches = Vec::new();
        for (key, is_inline) in [("path", false), ("paths", false), ("patch", true), ("jsonOp", true)] {
            for field in within(entry, key) {
                patches.extend(self.patches_in(from, &field, is_inline));
            }
        }
        patches.iter_mut().for_each(|patch| patch.target = entry.1.key("target").clone());
        patches
    }

    fn patches_in(&mut self, from: &Kustomization, (path, value): &Field, is_inline: bool) -> Vec<Patch> {
        let documents = match is_inline {
            true => self.files.parse(value.text().into(), Content::Data).parsed,
            false => self
                .resolve(from, path, value.text())
                .map_or_else(Vec::new, |it| self.documents(&it, Content::Data)),
        };
        let inline = is_inline.then(|| path.clone());
        documents
            .into_iter()
            .map(|document| Patch { target: ().into(), document, inline: inline.clone() })
            .collect()
    }

    /// Gives the settings of the plugins that are built into kustomize. Any other is an obstacle.
    fn plugins(&mut self, from: &Kustomization) -> Vec<Arc<Kustomization>> {
        let mut transformers = Vec::new();
        for field in PLUGIN_LISTS.iter().flat_map(|list| from.fields(list)) {
            let (mut described, faults) = (Vec::new(), self.survey.faults.len());
            let mut documents = Vec::new();
            if is_inline(field.1.text()) {
                let inline = self.files.parse(field.1.text().into(), Content::Objects);
                self.survey.faults.extend(inline.faults.into_iter().map(|fault| from.at(&field.0, fault)));
                documents = inline.parsed;
            } else {
                self.follow(from, &field, &mut described);
            }
            // Settings that we cannot read, or that a patch changes, could name anything.
            let unread = self.survey.faults.split_off(faults);
            self.survey.obstacles.extend(unread);
            let is_patched = described.iter().flat_map(|it| &it.chain).any(|it| it.changes_objects());
            documents.extend(described.into_iter().map(|resource| resource.document));
            for document in documents {
                let object = document.object();
                if object.api_version() != "builtin" || object.kind().starts_with("Helm") || is_patched {
                    self.not_built(from, &field.0, &format!("it needs the plugin {}", quote(object.kind())));
                    continue;
                }
                let mut settings =
                    Kustomization::new(Arc::clone(&document), Path::root(), from.folder.clone());
                for (path, file) in DATA_FILES.iter().flat_map(|name| settings.fields(name)) {
                    self.resolve(&settings, &path, file.text());
                }
                self.generator_files(&settings, &(Path::root(), object));
                settings.patches = self.patches_of(&settings, &(Path::root(), object));
                transformers.push(Arc::new(settings));
            }
        }
        transformers
    }

    /// The real path of what a field names, if it is on this machine.
    fn resolve(&mut self, from: &Kustomization, path: &Path, named: &str) -> Option<PathBuf> {
        let (repository, file) = (self.files.repository, from.folder.join(named));
        let real = self.files.real(&file);
        let starts_here =
            named.split('/').next().is_some_and(|first| self.files.real(&from.folder.join(first)).is_some());
        match real {
            _ if named.is_empty() => return None,
            _ if is_remote(named, starts_here) => {
                if !repository.allow_remote_bases {
                    let note = Diagnostic::note(
                        Code::NotBuilt,
                        format!("not built, since {} would be fetched", quote(without_credentials(named))),
                    );
                    let help = "pass `--allow-remote-bases`, or keep a copy in the repository";
                    self.survey.obstacles.push(from.at(path, note.with_help(help)));
                }
                return None;
            }
            Some(ref real) => drop(self.survey.files.insert(real.clone())),
            None if named.contains("${") => self.not_built(from, path, "this path has a variable in it"),
            None if repository.workspace.is_ignored(&file, ".gitignore") => {
                self.not_built(from, path, &format!("{} is not there, and git ignores it", quote(named)));
            }
            None => {
                let message = format!("there is no file or folder {}", quote(named));
                self.survey.obstacles.push(from.at(path, Diagnostic::error(Code::BuildFailed, message)));
            }
        }
        real
    }

    fn documents(&mut self, real: &FilePath, content: Content) -> Vec<Arc<Manifest>> {
        let documents = self.files.documents(real, content);
        self.survey.files.insert(real.to_owned());
        self.survey.faults.extend(documents.faults.iter().cloned());
        documents.parsed.clone()
    }

    fn not_built(&mut self, from: &Kustomization, path: &Path, why: &str) {
        let note = Diagnostic::note(Code::NotBuilt, format!("not built, since {why}"));
        let help = "build it yourself, and pipe in the output";
        self.survey.obstacles.push(from.at_key(path, note.with_help(help)));
    }
}

/// The host and the path of an address.
fn without_credentials(address: &str) -> &str {
    let rest = address.rsplit_once('@').or(address.split_once("://")).map_or(address, |(_, rest)| rest);
    rest.split(['?', '#']).next().unwrap_or_default()
}

fn is_inline(text: &str) -> bool {
    text.contains('\n') || text.trim_start().starts_with('{')
}

/// As `NewRepoSpecFromURL`. Older releases know further hosts by name.
fn is_remote(named: &str, starts_here: bool) -> bool {
    let named = named.to_ascii_lowercase();
    let host = named.split('/').next().unwrap_or_default();
    let has_user = host.contains('@') && (host.contains(':') || !starts_here);
    let is_host = host.trim_matches('.').contains('.') && named.matches('/').count() > 1;
    named.contains("://")
        || ["git::", "gh:", "github.com/", "github.com:"].iter().any(|start| named.starts_with(start))
        || has_user
        || (is_host && !starts_here)
}
