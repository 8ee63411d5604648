//! What a Flux Kustomization asks for: a folder, changes to its build, and values for variables.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::sources::OWN_SOURCE;
use crate::diagnostic::Code;
use crate::gostd::base64;
use crate::manifest::{Build, Manifest};
use crate::object::{Edit, Read};
use crate::repository::files::{Content, Files, without_dot};
use crate::repository::kustomize::Plan;
use crate::repository::{CHART_FILE, Variables, has_encrypted_part};

pub(super) const GROUP: &str = "kustomize.toolkit.fluxcd.io";

/// Each field of the `spec` that changes the build, and the field of a kustomization that does the same.
const CHANGES: [(&str, &str); 5] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("patches", "patches"),
    ("images", "images"),
];

pub(super) struct FluxKustomization {
    manifest: Manifest,
    /// The real path of the repository that its `path` starts from.
    top: PathBuf,
    folder: PathBuf,
}

impl FluxKustomization {
    /// `None` for any other object, and for one whose folder is not among the files.
    pub(super) fn of(manifest: &Manifest, files: &Files, other_sources: &HashSet<String>) -> Option<Self> {
        let spec =
            Some(manifest.object()).filter(|it| it.group_kind() == (GROUP, "Kustomization"))?.key("spec");
        let path = Path::new(spec.key("path").text().trim_start_matches('/'));
        let depth = path.components().filter(|step| matches!(step, Component::Normal(_))).count();
        // With no path to go by, only the source that `flux bootstrap` makes is known to be this repository.
        let source = spec.at("sourceRef.name").text();
        let is_this_repository = source == OWN_SOURCE || (depth > 0 && !other_sources.contains(source));
        let is_whole_source =
            ["GitRepository", "OCIRepository", "Bucket"].contains(&spec.at("sourceRef.kind").text());
        let file = files.real(manifest.file()?.as_ref()).filter(|_| is_this_repository && is_whole_source)?;
        file.ancestors().skip(1).find_map(|top| {
            let may_be_top = depth > 1 || top == files.root || files.real(&top.join(".git")).is_some();
            let folder =
                files.real(&top.join(path)).filter(|it| may_be_top && it.starts_with(&files.root))?;
            let is_wanted = files.wanted().any(|(_, real)| real.starts_with(&folder) && real != folder);
            is_wanted.then(|| Self { manifest: manifest.clone(), top: top.to_owned(), folder })
        })
    }

    fn spec(&self) -> &Value {
        self.manifest.object().key("spec")
    }

    /// Two with the same one give the same objects.
    pub(super) fn identity(&self, files: &Files) -> String {
        let changes: Value = CHANGES
            .iter()
            .map(|(field, _)| *field)
            .chain(["components", "postBuild"])
            .map(|field| self.spec().key(field).clone())
            .collect();
        // Each cluster has its own ConfigMap of variables under the same name.
        let cluster = self.outermost_file().filter(|_| self.reads_variables());
        format!("{} {changes} {cluster:?}", files.name(&self.folder))
    }

    pub(super) fn build_name(&self, folder: &str) -> String {
        format!("{folder} via {}", without_dot(self.manifest.file().unwrap_or_default()))
    }

    /// The build that it came out of.
    pub(super) fn own_build(&self) -> Option<Arc<Build>> {
        self.manifest.built().map(|built| Arc::clone(&built.build))
    }

    /// The folder or file that tells one cluster from another.
    fn outermost_file(&self) -> Option<&str> {
        let own = self.manifest.built().map(|built| &*built.build);
        let outermost = std::iter::successors(own, |build| build.parent.as_deref()).last();
        let name = outermost.map(|build| &*build.name).or(self.manifest.file())?;
        Some(cluster_file(name))
    }

    pub(super) fn plan(&self, files: &Files) -> Plan {
        let is_kustomization = files.kustomization_in(&self.folder).is_some();
        let parts = if is_kustomization { vec![self.folder.clone()] } else { self.found_resources(files) };
        let named = |path: &Path| Value::from(path.display().to_string());
        let mut wrapper = Map::new();
        for (own, field) in CHANGES.into_iter().filter(|(own, _)| !self.spec().key(own).is_null()) {
            wrapper.insert(field.into(), self.spec().key(own).clone());
        }
        let components =
            self.spec().key("components").strings().filter_map(|it| files.real(&self.folder.join(it)));
        let components: Vec<_> = components.map(|folder| named(&folder)).collect();
        let mut manifest = self.manifest.clone();
        if self.spec().key("ignoreMissingComponents") == true {
            let is_there = |it: &Value| files.real(&self.folder.join(it.text())).is_some();
            manifest = manifest.changed(|object| object.retain("spec.components", is_there));
        }
        let needs_wrapper = !is_kustomization || !wrapper.is_empty() || !components.is_empty();
        wrapper.insert("resources".into(), parts.iter().map(|part| named(part)).collect());
        wrapper.insert("components".into(), components.into());
        Plan::of_flux(
            files,
            &self.folder,
            &parts,
            &manifest,
            needs_wrapper.then(|| wrapper.into()),
            &self.top,
        )
    }

    /// For a folder with no kustomization, Flux lists the manifests in it, and the outermost kustomizations.
    fn found_resources(&self, files: &Files) -> Vec<PathBuf> {
        let mut parts = Vec::new();
        let is_sent = |file: &Path| !files.repository.workspace.is_ignored(file, ".sourceignore");
        for (_, file) in files.wanted().filter(|(_, file)| file.starts_with(&self.folder) && is_sent(file)) {
            let folders: Vec<_> =
                file.ancestors().skip(1).take_while(|folder| *folder != self.folder).collect();
            let holds_objects = || {
                let documents = files.documents(file, Content::Objects);
                let is_in_chart = folders.iter().any(|folder| files.real(&folder.join(CHART_FILE)).is_some());
                file.extension().is_some_and(|it| it != "json")
                    && !is_in_chart
                    && (documents.parsed.iter().any(|it| !it.is_for_another_tool())
                        || documents.faults.iter().any(|it| it.code != Code::NotAManifest))
            };
            let part = match folders.iter().rfind(|folder| files.kustomization_in(folder).is_some()) {
                Some(folder) => folder,
                None if holds_objects() => file,
                None => continue,
            };
            if !parts.iter().any(|known| known == part) {
                parts.push(part.to_owned());
            }
        }
        parts
    }

    pub(super) fn reads_variables(&self) -> bool {
        !self.spec().at("postBuild.substituteFrom").items().is_empty()
    }

    /// `None` if it substitutes nothing. `objects` are those among which its ConfigMaps and Secrets may be.
    pub(super) fn variables(&self, objects: &[&Manifest]) -> Option<Variables> {
        let post_build = Some(self.spec().key("postBuild")).filter(|it| !it.is_null())?;
        let mut variables = Variables::default();
        let mut set = |name: &str, value: Option<&str>| {
            variables.set_if_known(name, value.filter(|value| !has_encrypted_part(value)));
        };
        for source in
            post_build.key("substituteFrom").items().iter().filter_map(|it| self.nearest(it, objects))
        {
            for (name, value) in source.key("data").entries() {
                let decoded = || String::from_utf8(base64::bytes(value)?).ok();
                set(
                    name,
                    if source.kind() == "Secret" { decoded() } else { value.as_str().map(Into::into) }
                        .as_deref(),
                );
            }
            source.key("stringData").entries().for_each(|(name, value)| set(name, value.as_str()));
        }
        post_build.key("substitute").entries().for_each(|(name, value)| set(name, value.as_str()));
        Some(variables)
    }

    /// Of several with the name, the one that belongs to the same cluster. `None` if that cannot be told.
    fn nearest<'a>(&self, reference: &Value, objects: &[&'a Manifest]) -> Option<&'a Value> {
        let own_builds: Vec<_> =
            std::iter::successors(self.own_build(), |build| build.parent.clone()).collect();
        let own_file = Path::new(self.outermost_file()?);
        let closeness = |other: &Manifest| {
            let builds =
                std::iter::successors(other.built().map(|it| &it.build), |build| build.parent.as_ref());
            let is_related =
                builds.into_iter().any(|build| own_builds.iter().any(|own| Arc::ptr_eq(own, build)));
            let name = other.built().map(|it| &*it.build.name).or(other.file()).unwrap_or_default();
            let file = Path::new(cluster_file(name));
            let shared = file.components().zip(own_file.components()).take_while(|(one, other)| one == other);
            (is_related, shared.count(), other.built().is_some())
        };
        let is_named = |it: &&&Manifest| {
            it.object().group_kind() == ("", reference.kind()) && reference.key("name") == it.object().name()
        };
        let best = objects.iter().filter(is_named).map(|it| closeness(it)).max()?;
        let mut nearest =
            objects.iter().filter(is_named).filter(|it| closeness(it) == best).map(|it| it.object());
        let first = nearest.next()?;
        nearest
            .all(|other| ["data", "stringData"].iter().all(|it| other.key(it) == first.key(it)))
            .then_some(first)
    }
}

/// Of a build's name, the file that asks for it.
fn cluster_file(name: &str) -> &str {
    without_dot(name.rsplit(" via ").next().unwrap_or(name))
}
