//! `cargo xtask ecosystem`: validates other people's repositories, which show what our own examples do not.

mod typos;

use std::collections::HashSet;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Context, Result};
use kmanifest_testkit::{repository, tools};
use serde_json::Value;

use crate::shell::{Run, cargo};

/// The unit of `/proc`, which is the same on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Checkouts of repositories. They are not changed
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    /// A catalogue of schemas, as `validate` takes it
    #[arg(long)]
    catalog: Option<OsString>,
    /// How often typos are planted in a copy of each
    #[arg(long, default_value_t = 3)]
    rounds: u64,
    /// Of the typos
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A `kmanifest` to use in place of a new release build
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

struct Program {
    file: PathBuf,
    catalog: Option<OsString>,
    /// With the pinned kustomize and Helm.
    search_path: OsString,
}

struct Validation {
    report: Value,
    seconds: f64,
    /// Of the processor, for our process and for its children. Only Linux tells them apart.
    own_and_builds: Option<[f64; 2]>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let program = Program::new(arguments)?;
    println!(
        "| Repository | Builds | Objects | Skipped | Errors | Warnings | Typos at their lines | Time | Our CPU time | That of the builds |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let mut remarks = Vec::new();
    for folder in &arguments.folders {
        let Validation { report, seconds, own_and_builds } = program.validate(folder)?;
        let rows = report["resources"].as_array().context("the report has no rows")?;
        let builds: HashSet<_> = rows.iter().filter_map(|row| row["build"].as_str()).collect();
        let count = |name: &str| report["summary"][name].as_f64().unwrap_or_default();
        let mut tally = typos::Tally::default();
        for round in 0..arguments.rounds {
            tally.add_round(&program, folder, arguments.seed * 1000 + round)?;
        }
        let [own, of_builds] =
            own_and_builds.map_or_else(Default::default, |it| it.map(|time| format!("{time:.2} s")));
        let name = folder.display();
        println!(
            "| {name} | {} | {} | {:.1}% | {} | {} | {} of {} | {seconds:.2} s | {own} | {of_builds} |",
            builds.len(),
            rows.len(),
            100.0 * count("skipped") / rows.len().max(1) as f64,
            count("errors"),
            count("warnings"),
            tally.found,
            tally.found + tally.misses.len(),
        );
        let errors = findings(&report).filter(|it| it["severity"] == "error");
        let errors =
            errors.map(|it| format!("{}: {}", place(it), it["message"].as_str().unwrap_or_default()));
        remarks.extend(errors.chain(tally.misses).map(|remark| format!("{name}: {remark}")));
    }
    remarks.iter().for_each(|remark| println!("\n{remark}"));
    Ok(())
}

impl Program {
    fn new(Arguments { program, catalog, .. }: &Arguments) -> Result<Self> {
        if program.is_none() {
            cargo("build --release --locked --package kmanifest-cli").run()?;
        }
        let built = || repository().join(format!("target/release/kmanifest{EXE_SUFFIX}"));
        Ok(Self {
            file: fs::canonicalize(program.clone().unwrap_or_else(built))?,
            catalog: catalog.clone().map(|it| fs::canonicalize(&it).map_or(it, Into::into)),
            search_path: env::join_paths([tools::kustomize()?, tools::helm()?])?,
        })
    }

    fn command(&self, folder: &Path, words: &str) -> Command {
        let mut command = Command::new(&self.file);
        command
            .args(words.split(' '))
            .current_dir(folder)
            .env("PATH", &self.search_path)
            .stderr(Stdio::null());
        command
    }

    fn validating(&self, folder: &Path, input: &str) -> Command {
        let mut command = self.command(folder, &format!("validate {input} --no-config -o json"));
        command.args(self.catalog.iter().flat_map(|catalog| ["--catalog".as_ref(), &**catalog]));
        command
    }

    fn validate(&self, folder: &Path) -> Result<Validation> {
        let start = Instant::now();
        let mut child = self.validating(folder, ".").stdout(Stdio::piped()).spawn()?;
        let printed = io::read_to_string(child.stdout.take().context("no output")?)?;
        let own_and_builds = processor_times(child.id());
        child.wait()?;
        let seconds = start.elapsed().as_secs_f64();
        let report =
            serde_json::from_str(&printed).with_context(|| format!("no report on {}", folder.display()))?;
        Ok(Validation { report, seconds, own_and_builds })
    }
}

/// Waits until the process has ended. Its figures stay until it is reaped.
fn processor_times(process: u32) -> Option<[f64; 2]> {
    loop {
        let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let fields: Vec<_> = status.rsplit_once(") ")?.1.split(' ').collect();
        if fields[0] == "Z" {
            let ticks: Vec<f64> = fields.get(11..15)?.iter().filter_map(|it| it.parse().ok()).collect();
            return Some([ticks[0] + ticks[1], ticks[2] + ticks[3]].map(|sum| sum / TICKS_PER_SECOND));
        }
        thread::sleep(Duration::from_millis(1));
    }
}

fn findings(report: &Value) -> impl Iterator<Item = &Value> {
    let of_rows = report["resources"].as_array().into_iter().flatten().map(|row| &row["diagnostics"]);
    of_rows.chain([&report["notes"]]).filter_map(Value::as_array).flatten()
}

fn place(finding: &Value) -> String {
    let file = finding["file"].as_str().unwrap_or_default();
    format!("{}:{}", file.strip_prefix("./").unwrap_or(file), finding["line"])
}
