//! Renders each chart with its own values, and with each further values file that it keeps for a test or an environment.

mod refusal;
mod trace;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::files::{Content, Files};
use super::outcome::Entries;
use super::{CHART_FILE, Failure, Job};
use crate::diagnostic::{Code, Diagnostic, Severity, Source, quote};
use crate::manifest::{Build, Built, Completeness, Entry, Manifest};
use crate::object::{Edit, Read};
use crate::path::Path;
use trace::Sources;

/// Where a chart of `apiVersion: v1` lists its dependencies.
const REQUIREMENTS: &str = "requirements.yaml";
/// These parts of a chart mean nothing without Helm.
const OWN_PARTS: [&str; 7] =
    ["charts", "ci", "crds", "files", "templates", "values.schema.json", REQUIREMENTS];

pub(super) struct Charts<'a> {
    files: &'a Files<'a>,
    charts: Vec<Chart>,
}

struct Chart {
    folder: PathBuf,
    /// The document that has the list `dependencies`.
    dependencies: Arc<Manifest>,
    /// `None` stands for the chart's own values alone.
    values: Vec<Option<PathBuf>>,
    /// The positions in `dependencies` of those that are not in the folder `charts`.
    missing: Vec<usize>,
}

impl<'a> Charts<'a> {
    /// Adds the files that belong to charts to `used`.
    pub(super) fn find(files: &'a Files<'a>, used: &mut HashSet<PathBuf>) -> Self {
        let mut charts = Vec::new();
        for folder in files.folders_with(|file| file.ends_with(CHART_FILE)) {
            let file = folder.join(CHART_FILE);
            // A subchart is rendered with its parent.
            if used.contains(&file) {
                continue;
            }
            let own = files.wanted().filter_map(|(_, real)| real.strip_prefix(&folder).ok());
            let own: Vec<_> = own
                .filter(|it| is_values_file(it) || OWN_PARTS.iter().any(|name| it.starts_with(name)))
                .collect();
            used.extend(own.iter().map(|inner| folder.join(inner)));
            // One that does not parse stays a loose file, and is reported as such.
            let Some(description) = files.documents(&file, Content::Data).parsed.first().cloned() else {
                continue;
            };
            used.insert(file);
            if description.object().key("type") != "library" {
                let further =
                    own.iter().filter(|it| is_values_file(it) && **it != FilePath::new("values.yaml"));
                let values = [None].into_iter().chain(further.map(|it| Some(folder.join(it)))).collect();
                let requirements = files.documents(&folder.join(REQUIREMENTS), Content::Data);
                let dependencies = requirements.parsed.first().cloned().unwrap_or(description);
                let missing = missing_dependencies(files, &folder, dependencies.object());
                charts.push(Chart { folder, dependencies, values, missing });
            }
        }
        Self { files, charts }
    }

    pub(super) fn build(self, entries: &mut Entries) {
        let (files, repository) = (self.files, self.files.repository);
        let jobs: Vec<_> = self.charts.iter().flat_map(|chart| chart.jobs(files)).collect();
        let mut results = repository.workspace.run(&jobs.iter().collect::<Vec<_>>()).into_iter();
        for chart in &self.charts {
            chart.report_missing(entries);
            let results: Vec<_> = results.by_ref().take(chart.values.len()).collect();
            let is_built = results.iter().any(Result::is_ok);
            for (values, result) in chart.values.iter().zip(results) {
                let with = values.as_ref().and_then(|it| it.strip_prefix(&chart.folder).ok());
                let with = with.map(|file| format!(" with {}", file.display())).unwrap_or_default();
                let build =
                    Arc::new(Build { name: (files.build_name(&chart.folder) + &with).into(), parent: None });
                match result {
                    Ok(printed) => chart.take(files, printed, values.as_deref(), &build, entries),
                    Err(failure) => {
                        chart.report_failure(files, failure, values.as_deref(), is_built, entries)
                    }
                }
            }
            if !is_built {
                entries.add(chart.definitions(files));
            }
        }
    }
}

impl Chart {
    fn jobs(&self, files: &Files) -> Vec<Job> {
        let schemas = files.repository.schemas;
        // Charts choose their API versions by these, of which Helm alone knows only some.
        let served = schemas.builtin_resources().filter(|resource| resource.served);
        let apis: BTreeSet<_> = served
            .flat_map(|it| [it.api_version.clone(), format!("{}/{}", it.api_version, it.kind)])
            .collect();
        let mut arguments = vec![
            "--include-crds".to_owned(),
            format!("--kube-version={}.0", schemas.version()),
            format!("--api-versions={}", Vec::from_iter(apis).join(",")),
        ];
        arguments
            .extend(may_fetch_schemas(files, &self.folder).then(|| "--skip-schema-validation".to_owned()));
        // With a dependency switched off, the chart has no need of its helpers.
        let listed = self.dependencies.object().key("dependencies");
        let conditions =
            self.missing.iter().filter_map(|at| listed[at].key("condition").text().split(',').next());
        let is_plain = |path: &&str| {
            !path.is_empty() && path.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        arguments.extend(conditions.filter(is_plain).map(|path| format!("--set={path}=false")));
        let replacement = (!self.missing.is_empty()).then(|| {
            let mut content = self.dependencies.object().clone();
            let present = (0..).zip(listed.items()).filter(|(at, _)| !self.missing.contains(at));
            content.set_list("dependencies", present.map(|(_, it)| it.clone()).collect());
            let is_old = self.dependencies.file().is_some_and(|file| file.ends_with(REQUIREMENTS));
            (if is_old { REQUIREMENTS } else { CHART_FILE }, content)
        });
        let job = |values: &Option<PathBuf>| Job::Helm {
            folder: self.folder.clone(),
            replacement: replacement.clone(),
            arguments: arguments.clone(),
            values: values.clone(),
        };
        self.values.iter().map(job).collect()
    }

    fn report_missing(&self, entries: &mut Entries) {
        let Some(first) = self.missing.first() else { return };
        let listed = self.dependencies.object().key("dependencies");
        let names: Vec<_> = self.missing.iter().map(|at| quote(listed[at].key("name").text())).collect();
        let message = format!("not built, since they are not in the chart's folder: {}", names.join(", "));
        let note = Diagnostic::note(Code::NotChecked, format!("dependencies were {message}"))
            .with_help("`helm dependency build` fetches them")
            .with_path(Path::of_keys(&["dependencies"]).index(*first).key("name"));
        entries.report(self.dependencies.place(note));
    }

    fn report_failure(
        &self,
        files: &Files,
        failure: Failure,
        values: Option<&FilePath>,
        is_built: bool,
        entries: &mut Entries,
    ) {
        let said = match failure.into_refusal("helm", files.name(&self.folder.join(CHART_FILE))) {
            Ok(said) => said,
            Err(finding) => return entries.report(*finding),
        };
        let mut finding = refusal::finding(&said, self, values, files);
        // A template may use a helper or a value of a dependency.
        let may_need_dependency = !self.missing.is_empty() && said.contains("executing \"");
        if may_need_dependency || (is_built && finding.severity == Severity::Warning) {
            (finding.severity, finding.code) =
                (Severity::Note, if is_built { Code::NotChecked } else { Code::NotBuilt });
        }
        entries.report(finding);
    }

    fn take(
        &self,
        files: &Files,
        printed: Vec<Entry>,
        values: Option<&FilePath>,
        build: &Arc<Build>,
        entries: &mut Entries,
    ) {
        let completeness =
            if self.missing.is_empty() { Completeness::Whole } else { Completeness::LacksOthers };
        let mut objects = Vec::new();
        for entry in printed {
            match entry {
                Entry::Object(rendered) => {
                    let sources = self.sources(files, rendered.template(), values);
                    let file = sources[0].file.clone().unwrap_or_default();
                    let written = sources.first().cloned();
                    let trace = Box::new(Sources { rendered: rendered.clone(), sources });
                    let line = trace.first_line();
                    objects.push(rendered.into_built(
                        &file,
                        Built { build: Arc::clone(build), completeness, line, written, trace },
                    ));
                }
                // `helm install` would stop here.
                Entry::Broken { diagnostic, .. } => {
                    let sources = self.sources(files, diagnostic.source.as_deref(), values);
                    let place = diagnostic
                        .location
                        .as_ref()
                        .and_then(|rendered| trace::in_sources(rendered, &sources));
                    let Diagnostic { code, message, help, path, .. } = *diagnostic;
                    let file = sources[0].file.as_deref().map(str::to_owned);
                    let fault = Diagnostic { help, path, file, ..Diagnostic::error(code, message) }.at(place);
                    entries.report(Diagnostic { source: Some(build.name.to_string()), ..fault });
                }
                Entry::Note(_) => {}
            }
        }
        entries.add(objects);
    }

    /// The file that Helm names as `CHART/templates/NAME`. One of a packed subchart is not on the disk.
    fn file_of(&self, files: &Files, template: &str) -> Option<PathBuf> {
        files.real(&self.folder.join(template.split_once('/')?.1))
    }

    /// The texts that a document's lines can come from. The first is its template, or else the `Chart.yaml`.
    fn sources(&self, files: &Files, template: Option<&str>, values: Option<&FilePath>) -> Vec<Arc<Source>> {
        let main =
            template.and_then(|it| self.file_of(files, it)).unwrap_or_else(|| self.folder.join(CHART_FILE));
        let chart = main
            .ancestors()
            .find(|it| it.ends_with("templates"))
            .and_then(FilePath::parent)
            .unwrap_or(&self.folder);
        let is_helper =
            |file: &PathBuf| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
        let helpers = files.repository.workspace.list(&chart.join("templates")).into_iter().filter(is_helper);
        let all_values = values
            .map(FilePath::to_owned)
            .into_iter()
            .chain([&self.folder, chart].map(|it| it.join("values.yaml")));
        [main.clone()].into_iter().chain(all_values).chain(helpers).map(|file| files.text(&file)).collect()
    }

    /// The CRDs, which are no templates.
    fn definitions(&self, files: &Files) -> Vec<Manifest> {
        let own = files.wanted().filter(|(_, file)| file.starts_with(self.folder.join("crds")));
        own.flat_map(|(_, file)| files.documents(file, Content::Objects).parsed.clone())
            .map(|it| Manifest::clone(&it))
            .collect()
    }
}

/// `values.yaml`, `values-production.yaml`, `production-values.yaml`, and those that chart-testing reads.
fn is_values_file(inner: &FilePath) -> bool {
    let stem = inner.file_stem().and_then(|it| it.to_str()).unwrap_or_default();
    let is_beside =
        inner.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder == FilePath::new("ci"));
    is_beside
        && inner.extension().is_some_and(|it| it != "json")
        && stem.split(['-', '.', '_']).any(|word| word == "values")
}

fn missing_dependencies(files: &Files, folder: &FilePath, description: &Value) -> Vec<usize> {
    let present = files.repository.workspace.list(&folder.join("charts"));
    let is_present = |name: &str| {
        present.iter().any(|chart| {
            let packed = chart
                .file_name()
                .and_then(|it| it.to_str()?.strip_prefix(name)?.strip_prefix('-')?.strip_suffix(".tgz"));
            let description = files.documents(&chart.join(CHART_FILE), Content::Data);
            packed.is_some_and(|version| {
                version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            }) || description.parsed.iter().any(|it| it.object().key("name") == name)
        })
    };
    let listed = description.key("dependencies").items().iter().enumerate();
    listed.filter(|(_, it)| !is_present(it.key("name").text())).map(|(at, _)| at).collect()
}

/// Helm fetches what a values schema refers to. That of a packed subchart cannot be seen.
fn may_fetch_schemas(files: &Files, chart: &FilePath) -> bool {
    fn refers_outside(schema: &Value) -> bool {
        let is_outside = |(key, value): (&String, &Value)| match key.as_str() {
            "$ref" | "$dynamicRef" if value.is_string() => !value.text().starts_with('#'),
            "$schema" if value.is_string() => !value.text().contains("://json-schema.org/"),
            _ => refers_outside(value),
        };
        schema.entries().any(is_outside) || schema.items().iter().any(refers_outside)
    }
    let schema = files.documents(&chart.join("values.schema.json"), Content::Data);
    let subcharts = files.repository.workspace.list(&chart.join("charts"));
    schema.parsed.iter().any(|it| refers_outside(it.object()))
        || subcharts.iter().any(|it| {
            match files.real(it).filter(|real| files.repository.workspace.is_folder(real)) {
                // A link could lead back up.
                Some(folder) => {
                    !folder.starts_with(chart.join("charts")) || may_fetch_schemas(files, &folder)
                }
                None => it.extension().is_some_and(|ending| ending == "tgz"),
            }
        })
}
