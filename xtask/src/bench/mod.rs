//! `cargo xtask bench`: times the release build beside its peers, in one run.

mod apply;
mod editor;
mod growth;
mod memory;
mod offline;
mod render;
mod serve;
mod workload;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kmanifest_testkit::repository;

use crate::shell::{Run, cargo};
use workload::Workload;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to time
    #[arg(default_values = ["offline", "growth", "memory"])]
    subjects: Vec<Subject>,
    /// A YAML stream of valid objects, in place of 10,000 that are made from the examples
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// The CRDs for that file
    #[arg(long, value_name = "PATH", requires = "file")]
    schema: Option<PathBuf>,
    /// How often each command is timed; the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// Loading, validation and start-up, beside PyYAML, kubernetes-validate and js-yaml
    Offline,
    /// Time and memory for ten times the input
    Growth,
    /// Peak memory on 100 MB of objects, and on 1,500 CRDs
    Memory,
    /// `apply` and `diff`, beside kubectl
    Apply,
    /// `render`, beside function-pythonic
    Render,
    /// A keystroke in `lsp`, beside yaml-language-server
    Editor,
    /// The start of `serve`, beside etcd with kube-apiserver
    Serve,
}

pub(crate) fn run(Arguments { subjects, file, schema, rounds }: &Arguments) -> Result<()> {
    let (workload, rounds) = (Workload::new(file.as_deref(), schema.as_deref())?, usize::from(*rounds));
    // In one build, so that the core is compiled once.
    let libraries = match subjects[..] {
        [Subject::Editor | Subject::Memory | Subject::Serve] => "",
        _ => "--package kmanifest-node --package kmanifest-python",
    };
    cargo(&format!("build --release --locked --package kmanifest-cli {libraries}")).run()?;
    let ours = repository().join(format!("target/release/kmanifest{EXE_SUFFIX}"));
    subjects.iter().try_for_each(|subject| match subject {
        Subject::Offline => offline::run(&ours, &workload, rounds),
        Subject::Growth => growth::run(&ours, &workload, rounds),
        Subject::Memory => memory::run(&ours, &workload),
        Subject::Apply => apply::run(ours.clone(), rounds),
        Subject::Render => render::run(&ours, rounds),
        Subject::Editor => editor::run(&ours, &workload, rounds),
        Subject::Serve => serve::run(&ours, rounds),
    })
}

fn library(name: &str) -> PathBuf {
    repository().join(format!("target/release/{DLL_PREFIX}{name}{DLL_SUFFIX}"))
}

/// The median seconds of each whole process. They take turns, so that a busy spell hits all alike.
fn alternate<const N: usize>(mut commands: [Command; N], expected: i32, rounds: usize) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            times.push(time(command, &repository(), expected)?);
        }
    }
    Ok(times.map(median))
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
