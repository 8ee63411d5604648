//! Misspells the names of fields in the sources, and looks where each is reported.
//!
//! Many of them change nothing, as in a branch of a template that is off or in a free-form map. A typo counts if it is
//! an unknown field when the built objects are validated as one stream, which knows nothing of their sources.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use super::{Program, findings, place};

/// Each is in a file of its own.
const MOST_PER_ROUND: usize = 150;
/// Without one of these, a file has no object, or no build works.
const SPARED_FIELDS: [&str; 4] = ["apiVersion", "kind", "metadata", "name"];
const SPARED_FILES: [&str; 3] = ["Chart.yaml", "kustomization.yaml", "requirements.yaml"];

#[derive(Default)]
pub(super) struct Tally {
    pub(super) found: usize,
    pub(super) misses: Vec<String>,
}

impl Tally {
    pub(super) fn add_round(&mut self, program: &Program, folder: &Path, seed: u64) -> Result<()> {
        let (scratch, mut random) = (TempDir::new()?, fastrand::Rng::with_seed(seed));
        let (copy, built) = (scratch.path().join("copy"), scratch.path().join("built.yaml"));
        let mut files = copy_folder(folder, &copy)?;
        files.retain(|file| file.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "tpl"));
        files.retain(|file| !SPARED_FILES.iter().any(|name| file.ends_with(name)));
        random.shuffle(&mut files);
        let mut planted = Vec::new();
        for (number, file) in files.iter().take(MOST_PER_ROUND).enumerate() {
            let mark = format!("Typo{number}x");
            if let Some(line) = plant(file, &mark, &mut random)? {
                planted.push((mark, format!("{}:{line}", file.strip_prefix(&copy)?.display())));
            }
        }
        program.command(&copy, "load --build .").stdout(File::create(&built)?).status()?;
        let of_stream =
            serde_json::from_slice(&program.validating(scratch.path(), "built.yaml").output()?.stdout)?;
        let of_tree = program.validate(&copy)?.report;
        for (mark, wanted) in planted.into_iter().filter(|(mark, _)| !places(&of_stream, mark).is_empty()) {
            match places(&of_tree, &mark) {
                reported if !reported.is_empty() && reported.iter().all(|it| *it == wanted) => {
                    self.found += 1
                }
                reported => self.misses.push(format!("the typo at {wanted} was reported at {reported:?}")),
            }
        }
        Ok(())
    }
}

fn places(report: &Value, mark: &str) -> Vec<String> {
    let is_of_mark = |it: &&Value| {
        it["code"] == "unknown-field" && it["path"].as_str().is_some_and(|path| path.ends_with(mark))
    };
    findings(report).filter(is_of_mark).map(place).collect()
}

/// Adds `mark` to the name of a random field, and gives its line.
fn plant(file: &Path, mark: &str, random: &mut fastrand::Rng) -> Result<Option<usize>> {
    // A typo in a CRD would change which other typos are faults.
    let Some(text) = fs::read_to_string(file).ok().filter(|it| !it.contains("openAPIV3Schema")) else {
        return Ok(None);
    };
    let mut lines: Vec<_> = text.split_inclusive('\n').map(str::to_owned).collect();
    let has_field = |line: &str| {
        let Some((name, rest)) = line.trim_start_matches([' ', '-']).split_once(':') else { return false };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
        is_name && rest.starts_with(char::is_whitespace) && !SPARED_FIELDS.contains(&name)
    };
    let candidates: Vec<_> = (0..lines.len()).filter(|it| has_field(&lines[*it])).collect();
    let Some(chosen) = random.choice(candidates) else { return Ok(None) };
    lines[chosen] = lines[chosen].replacen(':', &format!("{mark}:"), 1);
    fs::write(file, lines.concat())?;
    Ok(Some(chosen + 1))
}

/// Gives the copied files in name order. Links are left out.
fn copy_folder(from: &Path, to: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir(to)?;
    let mut files = Vec::new();
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_file() {
            fs::write(&target, fs::read(entry.path())?)?;
            files.push(target);
        } else if entry.file_type()?.is_dir() && entry.file_name() != ".git" {
            files.extend(copy_folder(&entry.path(), &target)?);
        }
    }
    files.sort();
    Ok(files)
}
