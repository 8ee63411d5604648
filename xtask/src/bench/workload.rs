//! The manifests that are timed.

use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;

use anyhow::{Context, Result};
use kmanifest::yaml;
use kmanifest_testkit::repository;
use serde_json::Value;
use tempfile::TempDir;

use crate::shell::command;

const OBJECTS: usize = 10_000;
const EXAMPLES: [&str; 4] = ["shop/config", "shop/storefront", "shop/00-namespace", "composition/xr"];

pub(super) struct Workload {
    pub(super) file: PathBuf,
    pub(super) objects: Vec<Value>,
    pub(super) schema: Option<PathBuf>,
    pub(super) folder: TempDir,
}

impl Workload {
    pub(super) fn new(file: Option<&Path>, schema: Option<&Path>) -> Result<Self> {
        let (folder, examples) = (TempDir::new()?, repository().join("examples"));
        let Some(file) = file else {
            let originals = EXAMPLES.iter().map(|name| read(&examples.join(format!("{name}.yaml"))));
            let objects = renamed(&originals.collect::<Result<Vec<_>>>()?.concat(), OBJECTS);
            let file = folder.path().join("workload.yaml");
            fs::write(&file, yaml::write_all(&objects))?;
            return Ok(Self { file, objects, schema: Some(examples.join("composition/xrd.yaml")), folder });
        };
        Ok(Self {
            file: absolute(file)?,
            objects: read(file)?,
            schema: schema.map(absolute).transpose()?,
            folder,
        })
    }

    /// Writes a stream beside the workload.
    pub(super) fn write(&self, name: &str, documents: &[Value]) -> Result<PathBuf> {
        let file = self.folder.path().join(format!("{name}.yaml"));
        fs::write(&file, yaml::write_all(documents))?;
        Ok(file)
    }

    /// How `validate` ends. Objects that are valid alone may still clash, as two Services with one node port do.
    pub(super) fn status(&self, ours: &Path) -> Result<i32> {
        let status = self.validate(ours, &self.file).output()?.status;
        status.code().filter(|code| *code <= 1).with_context(|| format!("`validate` ended with {status}"))
    }

    pub(super) fn validate(&self, ours: &Path, file: &Path) -> Command {
        let mut validate = command(ours, "validate");
        validate.arg(file).args(self.schema.iter().flat_map(|schema| [Path::new("--schema"), schema]));
        validate
    }
}

/// `count` copies of the originals in turn, each with a name of its own.
pub(super) fn renamed(originals: &[Value], count: usize) -> Vec<Value> {
    let copy = |(number, original): (usize, &Value)| {
        let mut copy = original.clone();
        copy["metadata"]["name"] =
            format!("{}-{number}", original["metadata"]["name"].as_str().unwrap_or("a")).into();
        copy
    };
    (0..count).zip(originals.iter().cycle()).map(copy).collect()
}

pub(super) fn read(file: &Path) -> Result<Vec<Value>> {
    Ok(yaml::read(&fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?)?)
}
