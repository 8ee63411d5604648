//! The objects and cases of one area, as `tests/validation` holds them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kmanifest::Code;
use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest_testkit::repository;
use serde_json::Value;

use crate::case::Case;
use crate::change::Change;
use crate::expected::Expected;

const UNDECIDED: &str = "undecided ";

/// Valid objects of related kinds, and cases made from them.
pub struct Area {
    /// The name of its two files.
    pub name: String,
    /// Each object unchanged, then the written cases.
    pub(crate) cases: Vec<Case>,
    pub(crate) objects: Vec<Value>,
    /// The CRDs of the custom resources among the objects.
    pub(crate) definitions: Vec<Value>,
    /// A refusal with one of these phrases depends on the cluster's state or settings.
    pub(crate) undecided: Vec<String>,
    lines: Vec<String>,
}

impl Area {
    /// Every area, in name order.
    pub fn all() -> Result<Vec<Self>> {
        Self::names()?.iter().map(|name| Self::named(name)).collect()
    }

    /// Reads `NAME.yaml` and `NAME.txt`.
    pub fn named(name: &str) -> Result<Self> {
        let mut area = Self::of_objects(name, read_objects(&file(name, "yaml"))?);
        area.cases.iter_mut().for_each(|case| case.expected = Some(Expected::everywhere("")));
        area.lines = read_lines(name)?;
        area.undecided = phrases(&area.lines);
        for line in area.lines.iter().filter(|line| is_case(line)) {
            area.cases
                .push(Case::read(line, &area.objects).with_context(|| format!("in {name}.txt: {line}"))?);
        }
        area.cases.iter_mut().for_each(|case| case.lists_warnings = name == "warnings");
        Ok(area)
    }

    /// The objects in files and folders, valid or not, with no cases. Files that do not load are left out.
    pub fn of_inputs(paths: &[PathBuf]) -> Result<Self> {
        let (mut objects, mut pending) = (Vec::new(), paths.to_vec());
        while let Some(path) = pending.pop() {
            match path.is_dir() {
                true => pending.extend(sorted_files(&path)?),
                false => objects.extend(read_objects(&path).unwrap_or_default()),
            }
        }
        for metadata in objects.iter_mut().filter_map(|object| object["metadata"].as_object_mut()) {
            metadata.shift_remove("namespace");
        }
        let mut area = Self::of_objects("input", objects);
        for name in Self::names()? {
            area.undecided.extend(phrases(&read_lines(&name)?));
        }
        Ok(area)
    }

    /// `bundled` and the area's CRDs.
    pub fn schemas(&self, mut bundled: Schemas) -> Result<Schemas> {
        for definition in &self.definitions {
            bundled.add(definition)?;
        }
        Ok(bundled)
    }

    /// The cases for the release of `schemas`. In an older one, their objects lose the fields that it lacks.
    pub fn cases(&self, schemas: &Schemas) -> Result<Vec<Case>> {
        let mut cases = self.cases.clone();
        if schemas.version() == Schemas::default().version() {
            return Ok(cases);
        }
        for object in &self.objects {
            let mut pruned = object.clone();
            let findings = Case::of(object).findings(schemas).into_iter();
            for path in findings.filter(|it| it.code == Code::UnknownField).filter_map(|it| it.path) {
                Change::read(&format!("!{path}"))?.0.apply(&mut pruned);
            }
            if pruned != *object {
                let of_object = cases.iter_mut().filter(|case| case.original == *object);
                of_object.for_each(|case| case.original = pruned.clone());
            }
        }
        Ok(cases)
    }

    /// Writes a release's findings into the lines. There is one entry for each case, and `None` leaves its line alone.
    pub fn record(&mut self, release: &str, findings: &[Option<String>]) -> Result<()> {
        let written = self.cases.iter().zip(findings).skip(self.objects.len());
        for (line, (case, findings)) in self.lines.iter_mut().filter(|line| is_case(line)).zip(written) {
            let Some(findings) = findings else { continue };
            let changes =
                line.rsplit_once(" =>").filter(|_| case.expected.is_some()).map_or(&**line, |parts| parts.0);
            let mut expected = case.expected.clone().unwrap_or_else(|| Expected::everywhere(findings));
            expected.set(release, findings);
            *line = format!("{changes} =>{expected}");
        }
        Ok(fs::write(file(&self.name, "txt"), self.lines.join("\n") + "\n")?)
    }

    fn names() -> Result<Vec<String>> {
        let files = sorted_files(&repository().join("tests/validation"))?;
        Ok(files
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".yaml")?.to_owned()))
            .collect())
    }

    fn of_objects(name: &str, all: Vec<Value>) -> Self {
        let defines = |crd: &Value, object: &Value| {
            let group = object["apiVersion"].as_str().and_then(|version| version.split('/').next());
            crd["spec"]["names"]["kind"] == object["kind"] && crd["spec"]["group"].as_str() == group
        };
        let (definitions, objects): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|crd| all.iter().any(|object| defines(crd, object)));
        let cases = objects.iter().map(Case::of).collect();
        Self { name: name.to_owned(), cases, objects, definitions, undecided: Vec::new(), lines: Vec::new() }
    }
}

fn file(name: &str, extension: &str) -> PathBuf {
    repository().join(format!("tests/validation/{name}.{extension}"))
}

fn read_lines(name: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(file(name, "txt")).with_context(|| format!("reading {name}.txt"))?;
    Ok(text.lines().map(str::to_owned).collect())
}

pub(crate) fn read_objects(path: &Path) -> Result<Vec<Value>> {
    let context = || format!("reading {}", path.display());
    let text = fs::read(path).with_context(context)?;
    load(text, &LoadOptions::default(), &Schemas::default()).into_objects().with_context(context)
}

pub(crate) fn sorted_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn is_case(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#') && !line.starts_with(UNDECIDED)
}

fn phrases(lines: &[String]) -> Vec<String> {
    lines.iter().filter_map(|line| line.strip_prefix(UNDECIDED)).map(str::to_owned).collect()
}
