//! The charts that a chart depends on: which are there, and how to render it without the others.

use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::object::{Edit, Read};
use crate::path::Path;
use crate::repository::files::{Content, Files};
use crate::repository::{CHART_FILE, ChartCopy};

/// Where a chart of `apiVersion: v1` lists them.
pub(super) const REQUIREMENTS: &str = "requirements.yaml";

pub(super) struct Dependencies {
    /// The file that has the list, and its content.
    listed_in: (&'static str, Arc<Manifest>),
    /// For each entry of the list.
    places: Vec<Place>,
}

#[derive(PartialEq)]
enum Place {
    /// A folder or an archive in `charts`.
    Within(PathBuf),
    /// A folder that `file://` names, which `helm dependency build` would copy.
    Nearby(PathBuf),
    Missing,
}

impl Dependencies {
    /// `None` if there is no chart that can be read in the folder.
    pub(super) fn of(files: &Files, chart: &FilePath) -> Option<Self> {
        let read =
            |name| Some((name, files.documents(&chart.join(name), Content::Data).parsed.first().cloned()?));
        let listed_in = read(CHART_FILE).map(|description| read(REQUIREMENTS).unwrap_or(description))?;
        let present = files.repository.workspace.list(&chart.join("charts"));
        let place = |dependency: &Value| {
            let is_it = |path: &PathBuf| is_chart_named(files, path, dependency.key("name").text());
            let nearby = dependency.key("repository").text().strip_prefix("file://");
            let nearby =
                || nearby.and_then(|path| files.real(&chart.join(path))).filter(is_it).map(Place::Nearby);
            present
                .iter()
                .find(|it| is_it(it))
                .cloned()
                .map(Place::Within)
                .or_else(nearby)
                .unwrap_or(Place::Missing)
        };
        let places = listed_in.1.object().key("dependencies").items().iter().map(place).collect();
        Some(Self { listed_in, places })
    }

    fn listed(&self) -> impl Iterator<Item = (&Value, &Place)> {
        self.listed_in.1.object().key("dependencies").items().iter().zip(&self.places)
    }

    fn missing(&self) -> impl Iterator<Item = &Value> {
        self.listed().filter(|(_, place)| **place == Place::Missing).map(|(entry, _)| entry)
    }

    pub(super) fn are_all_there(&self) -> bool {
        !self.places.contains(&Place::Missing)
    }

    /// The subchart that Helm's output calls by this name, which may be an alias.
    pub(super) fn folder_of(&self, name: &str) -> Option<&FilePath> {
        let is_called = |entry: &Value| entry.get("alias").unwrap_or(entry.key("name")) == name;
        self.listed().find_map(|(entry, place)| match place {
            Place::Within(folder) | Place::Nearby(folder) if is_called(entry) => Some(&**folder),
            _ => None,
        })
    }

    /// `None` if Helm takes the chart as it is.
    pub(super) fn copy(&self) -> Option<ChartCopy> {
        let nearby = self
            .places
            .iter()
            .filter_map(|it| if let Place::Nearby(folder) = it { Some(folder) } else { None });
        let mut subcharts: Vec<_> = nearby.cloned().collect();
        subcharts.sort();
        subcharts.dedup();
        let (file, document) = &self.listed_in;
        let mut content = document.object().clone();
        let present = self.listed().filter(|(_, place)| **place != Place::Missing);
        content.set_list("dependencies", present.map(|(entry, _)| entry.clone()).collect());
        (!subcharts.is_empty() || !self.are_all_there()).then_some(ChartCopy { file, content, subcharts })
    }

    /// With a missing dependency switched off, the chart has no need of its helpers.
    pub(super) fn switches(&self) -> impl Iterator<Item = String> {
        let is_plain = |path: &&str| {
            !path.is_empty() && path.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let conditions = self.missing().filter_map(|entry| entry.key("condition").text().split(',').next());
        conditions.filter(is_plain).map(|path| format!("--set={path}=false"))
    }

    pub(super) fn note_on_missing(&self) -> Option<Diagnostic> {
        let first = self.places.iter().position(|place| *place == Place::Missing)?;
        let names =
            self.missing().map(|entry| quote(entry.key("name").text())).collect::<Vec<_>>().join(", ");
        let message =
            format!("dependencies were not built, since they are not in the chart's folder: {names}");
        let note =
            Diagnostic::note(Code::NotChecked, message).with_help("`helm dependency build` fetches them");
        Some(
            self.listed_in.1.place(note.with_path(Path::of_keys(&["dependencies"]).index(first).key("name"))),
        )
    }

    /// Helm fetches what a values schema refers to. That of a packed subchart cannot be seen.
    pub(super) fn may_fetch_schemas(&self, files: &Files, chart: &FilePath) -> bool {
        let nearby = self.copy().map(|copy| copy.subcharts).unwrap_or_default();
        may_fetch(files, chart) || nearby.iter().any(|folder| may_fetch(files, folder))
    }
}

fn is_chart_named(files: &Files, path: &FilePath, name: &str) -> bool {
    let version = path
        .file_name()
        .and_then(|it| it.to_str()?.strip_prefix(name)?.strip_prefix('-')?.strip_suffix(".tgz"));
    version.is_some_and(|version| version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()))
        || files
            .documents(&path.join(CHART_FILE), Content::Data)
            .parsed
            .iter()
            .any(|it| it.object().key("name") == name)
}

fn may_fetch(files: &Files, chart: &FilePath) -> bool {
    let (schema, workspace) =
        (files.documents(&chart.join("values.schema.json"), Content::Data), files.repository.workspace);
    let of_subchart = |path: &PathBuf| match files.real(path).filter(|real| workspace.is_folder(real)) {
        // A link could lead back up.
        Some(folder) => !folder.starts_with(chart.join("charts")) || may_fetch(files, &folder),
        None => path.extension().is_some_and(|ending| ending == "tgz"),
    };
    schema.parsed.iter().any(|it| refers_outside(it.object()))
        || workspace.list(&chart.join("charts")).iter().any(of_subchart)
}

fn refers_outside(schema: &Value) -> bool {
    let is_outside = |(key, value): (&String, &Value)| match key.as_str() {
        "$ref" | "$dynamicRef" if value.is_string() => !value.text().starts_with('#'),
        "$schema" if value.is_string() => !value.text().contains("://json-schema.org/"),
        _ => refers_outside(value),
    };
    schema.entries().any(is_outside) || schema.items().iter().any(refers_outside)
}
