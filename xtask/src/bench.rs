//! `cargo xtask bench`: times the release build beside its peers, in one run.

mod render;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{repository, tools};
use serde_json::json;
use tempfile::TempDir;

use crate::shell::{Run, cargo, command};

const OBJECTS: usize = 500;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to time
    #[arg(default_value = "apply")]
    subject: Subject,
    /// A command that is built already, in place of the release build
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// How often each command is timed; the median counts
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// `apply` and `diff`, beside kubectl
    Apply,
    /// `render`, beside function-pythonic
    Render,
}

/// One job for both programs: its name, the verb, which version of the manifests, and the exit status.
const JOBS: [(&str, &str, usize, i32); 5] = [
    ("apply, all new", "apply", 0, 0),
    ("apply, none changed", "apply", 0, 0),
    ("diff, none changed", "diff", 0, 0),
    ("diff, all changed", "diff", 1, 1),
    ("apply, all changed", "apply", 1, 0),
];

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let ours = match &arguments.binary {
        Some(binary) => std::path::absolute(binary)?,
        None => {
            cargo("build --release --locked --package kmanifest-cli").run()?;
            repository().join(format!("target/release/kmanifest{}", std::env::consts::EXE_SUFFIX))
        }
    };
    match arguments.subject {
        Subject::Apply => apply(ours, arguments.rounds.max(1)),
        Subject::Render => render::run(&ours, arguments.rounds.max(1)),
    }
}

fn apply(ours: PathBuf, rounds: usize) -> Result<()> {
    let programs = [(ours, ""), (tools::kubernetes("kubectl")?, "--server-side -f")];
    let (plane, folder) = (ControlPlane::start()?, TempDir::new()?);
    for version in 0..2 {
        fs::write(folder.path().join(format!("{version}.yaml")), config_maps(version))?;
    }
    let mut times = JOBS.map(|_| [Vec::new(), Vec::new()]);
    for round in 0..rounds {
        for (side, (program, flags)) in programs.iter().enumerate() {
            let namespace = format!("bench-{round}-{side}");
            plane.post("/api/v1/namespaces", &json!({"metadata": {"name": namespace}}))?;
            for (job, (_, verb, version, status)) in JOBS.iter().enumerate() {
                let mut command = command(program, &format!("{verb} -n {namespace} {flags} {version}.yaml"));
                times[job][side].push(time(
                    command.env("KUBECONFIG", plane.kubeconfig()),
                    folder.path(),
                    *status,
                )?);
            }
        }
    }
    println!("| {OBJECTS} ConfigMaps | kmanifest | kubectl --server-side | Ratio |\n|---|---|---|---|");
    for ((name, ..), sides) in JOBS.iter().zip(times) {
        let [ours, theirs] = sides.map(median);
        println!("| {name} | {ours:.2} s | {theirs:.2} s | {:.1} |", theirs / ours);
    }
    Ok(())
}

fn config_maps(version: usize) -> String {
    let data = format!("data:\n  mode: version-{version}\n  endpoint: https://shop.example.com/api\n");
    (0..OBJECTS)
        .map(|number| {
            format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-{number}\n{data}")
        })
        .collect()
}

fn time(command: &mut Command, folder: &Path, expected: i32) -> Result<Duration> {
    let start = Instant::now();
    let status = command.current_dir(folder).env("HOME", folder).stdout(Stdio::null()).status()?;
    ensure!(status.code() == Some(expected), "{:?} ended with {status}", command.get_program());
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}
