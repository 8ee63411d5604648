//! Renders each chart with its own values, and with each further values file that it keeps for a test or an environment.

mod dependencies;
mod refusal;
mod trace;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Content, Files};
use super::outcome::Entries;
use super::{CHART_FILE, Failure, Job, Role};
use crate::diagnostic::{Code, Diagnostic, Severity, Source};
use crate::manifest::{Build, Built, Completeness, Entry, Manifest};
use crate::object::Read;
use dependencies::{Dependencies, REQUIREMENTS};
use trace::Sources;

/// These parts of a chart mean nothing without Helm.
const OWN_PARTS: [&str; 7] =
    ["charts", "ci", "crds", "files", "templates", "values.schema.json", REQUIREMENTS];

pub(super) struct Charts<'a> {
    files: &'a Files<'a>,
    charts: Vec<Chart>,
}

struct Chart {
    folder: PathBuf,
    dependencies: Dependencies,
    /// `None` stands for the chart's own values alone.
    values: Vec<Option<PathBuf>>,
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
                let further = own.iter().filter(|it| is_values_file(it) && **it != Path::new("values.yaml"));
                let values = [None].into_iter().chain(further.map(|it| Some(folder.join(it)))).collect();
                charts.extend(Dependencies::of(files, &folder).map(|dependencies| Chart {
                    folder,
                    dependencies,
                    values,
                }));
            }
        }
        Self { files, charts }
    }

    pub(super) fn build(self, entries: &mut Entries) {
        let (files, repository) = (self.files, self.files.repository);
        let jobs: Vec<_> = self.charts.iter().flat_map(|chart| chart.jobs(files)).collect();
        let mut results = repository.workspace.run(&jobs.iter().collect::<Vec<_>>()).into_iter();
        for chart in &self.charts {
            chart.notes(files).for_each(|note| entries.report(note));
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
        let may_fetch = self.dependencies.may_fetch_schemas(files, &self.folder);
        arguments.extend(may_fetch.then(|| "--skip-schema-validation".to_owned()));
        arguments.extend(self.dependencies.switches());
        let job = |values: &Option<PathBuf>| Job::Helm {
            folder: self.folder.clone(),
            copy: self.dependencies.copy(),
            arguments: arguments.clone(),
            values: values.clone(),
        };
        self.values.iter().map(job).collect()
    }

    /// On what is left out of its builds.
    fn notes(&self, files: &Files) -> impl Iterator<Item = Diagnostic> {
        let schema = files.real(&self.folder.join("values.schema.json"));
        let unused = schema.filter(|_| self.dependencies.may_fetch_schemas(files, &self.folder)).map(|schema| {
            let message = "values were not checked against this schema, since Helm might fetch what it or a subchart's refers to";
            Diagnostic::note(Code::NotChecked, message).in_file(files.name(&schema))
        });
        self.dependencies.note_on_missing().into_iter().chain(unused)
    }

    fn report_failure(
        &self,
        files: &Files,
        failure: Failure,
        values: Option<&Path>,
        is_built: bool,
        entries: &mut Entries,
    ) {
        let said = match failure.into_refusal("helm", files.name(&self.folder.join(CHART_FILE))) {
            Ok(said) => said,
            Err(finding) => return entries.report(*finding),
        };
        let mut finding = refusal::finding(&said, self, values, files);
        // A template may use a helper or a value of a dependency.
        let may_need_dependency = !self.dependencies.are_all_there() && said.contains("executing \"");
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
        values: Option<&Path>,
        build: &Arc<Build>,
        entries: &mut Entries,
    ) {
        let completeness =
            if self.dependencies.are_all_there() { Completeness::Whole } else { Completeness::LacksOthers };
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
        let (mut chart, mut inner) = (self.folder.clone(), template.split_once('/')?.1);
        while let Some((name, rest)) = inner.strip_prefix("charts/").and_then(|it| it.split_once('/')) {
            let listed =
                Dependencies::of(files, &chart).and_then(|it| it.folder_of(name).map(Path::to_owned));
            (chart, inner) = (listed.unwrap_or_else(|| chart.join("charts").join(name)), rest);
        }
        files.real(&chart.join(inner))
    }

    /// The texts that a document's lines can come from. The first is its template, or else the `Chart.yaml`.
    fn sources(&self, files: &Files, template: Option<&str>, values: Option<&Path>) -> Vec<Arc<Source>> {
        let main =
            template.and_then(|it| self.file_of(files, it)).unwrap_or_else(|| self.folder.join(CHART_FILE));
        let chart = main
            .ancestors()
            .find(|it| it.ends_with("templates"))
            .and_then(Path::parent)
            .unwrap_or(&self.folder);
        let is_helper =
            |file: &PathBuf| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
        let helpers = files.repository.workspace.list(&chart.join("templates")).into_iter().filter(is_helper);
        let all_values = values
            .map(Path::to_owned)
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

/// `inner` leads from a chart to the file. `None` for a file that only lies there.
pub(super) fn role(inner: &Path) -> Option<Role> {
    match inner {
        _ if inner.starts_with("crds") => Some(Role::Objects),
        _ if is_values_file(inner) || inner == Path::new(CHART_FILE) => Some(Role::Data),
        _ => OWN_PARTS.iter().any(|name| inner.starts_with(name)).then_some(Role::Template),
    }
}

/// `values.yaml`, `values-production.yaml`, `production-values.yaml`, and those that chart-testing reads.
fn is_values_file(inner: &Path) -> bool {
    let stem = inner.file_stem().and_then(|it| it.to_str()).unwrap_or_default();
    let is_beside =
        inner.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder == Path::new("ci"));
    is_beside
        && inner.extension().is_some_and(|it| it != "json")
        && stem.split(['-', '.', '_']).any(|word| word == "values")
}
