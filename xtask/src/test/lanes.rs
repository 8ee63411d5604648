//! Runs steps side by side, each in a process of its own, so that its output stays in one piece.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, ensure};
use kmanifest_testkit::reason_for_skip;

use crate::shell::command;

struct Outcome {
    step: &'static str,
    passed: bool,
    /// How many checks were skipped for each reason.
    skipped: BTreeMap<String, usize>,
    started_after: Duration,
    took: Duration,
}

/// Runs every step, also after one has failed.
pub(super) fn run(lanes: impl Iterator<Item = Vec<&'static str>>) -> Result<()> {
    let (xtask, start) = (&env::current_exe()?, Instant::now());
    let run_lane =
        |lane: Vec<_>| lane.into_iter().map(|step| run_step(xtask, step, start)).collect::<Vec<_>>();
    let outcomes: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = lanes.map(|lane| scope.spawn(move || run_lane(lane))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("a lane only waits")).collect()
    });

    println!("\n{:<16}{:>7}{:>7}", "step", "start", "time");
    for Outcome { step, passed, skipped, started_after, took } in &outcomes {
        println!("{step:<16}{:>7}{:>7}  {}", clock(*started_after), clock(*took), verdict(*passed));
        skipped.iter().for_each(|(reason, count)| println!("  {count} skipped: {reason}"));
    }
    println!("{:<16}{:>14}", "all", clock(start.elapsed()));
    let failed: Vec<_> =
        outcomes.iter().filter(|outcome| !outcome.passed).map(|outcome| outcome.step).collect();
    ensure!(failed.is_empty(), "some steps failed; repeat them with `cargo xtask test {}`", failed.join(" "));
    Ok(())
}

fn run_step(xtask: &Path, step: &'static str, start: Instant) -> Outcome {
    let started_after = start.elapsed();
    println!("=== {step}: started");
    let (passed, output) = run_and_show(xtask, step).unwrap_or_else(|error| {
        println!("=== {step}: cannot run: {error}");
        (false, String::new())
    });
    let mut skipped = BTreeMap::new();
    for reason in output.lines().filter_map(reason_for_skip) {
        *skipped.entry(reason.to_owned()).or_default() += 1;
    }
    Outcome { step, passed, skipped, started_after, took: start.elapsed() - started_after }
}

/// Gives whether the step has passed, and its output.
fn run_and_show(xtask: &Path, step: &str) -> io::Result<(bool, String)> {
    // Not a pipe, which a server that outlives its test would hold open.
    let mut log = tempfile::tempfile()?;
    let mut process = command(xtask, "test");
    // The API servers and kubectl then spend less time collecting garbage.
    process.env("GOGC", "400");
    process.arg(step).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let passed = process.status()?.success();

    let mut bytes = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut bytes)?;
    let output = String::from_utf8_lossy(&bytes).into_owned();
    writeln!(io::stdout().lock(), "\n=== {step}: output\n{output}=== {step}: {}\n", verdict(passed))?;
    Ok((passed, output))
}

fn verdict(passed: bool) -> &'static str {
    if passed { "passed" } else { "FAILED" }
}

fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
