//! `cargo xtask fuzz`: runs the targets of `tests/fuzz` with cargo-fuzz.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::{repository, tools};
use serde_json::Value;

use crate::shell::{Run, cargo, command};

const CARGO_FUZZ: &str = "0.13.2";
/// The core has no unsafe code for a sanitizer to watch, and without one a stable compiler will do.
const FLAGS: &str = "--fuzz-dir tests/fuzz --target-dir target/fuzz --sanitizer none --codegen-units 16";
const BOUNDS: &str = "-max_len=2048 -timeout=20 -rss_limit_mb=1024 -print_final_stats=1";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only these; tests/fuzz/seeds.yaml names them all
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 300)]
    seconds: u32,
}

pub(crate) fn run(Arguments { targets, seconds }: &Arguments) -> Result<()> {
    let folder = repository().join("tests/fuzz");
    let seeds = kmanifest::yaml::read(&fs::read_to_string(folder.join("seeds.yaml"))?)?;
    let seeds = seeds.first().and_then(Value::as_object).context("there are no seeds")?;
    let (program, mut failed) = (cargo_fuzz()?, Vec::new());
    for name in if targets.is_empty() { seeds.keys().collect() } else { Vec::from_iter(targets) } {
        let texts = seeds
            .get(name)
            .and_then(Value::as_array)
            .with_context(|| format!("there is no target {name}"))?;
        let corpus = folder.join("corpus").join(name);
        fs::create_dir_all(&corpus)?;
        for (number, text) in texts.iter().filter_map(Value::as_str).enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), text)?;
        }
        if command(&program, &format!("run {FLAGS} {name} -- -max_total_time={seconds} {BOUNDS}"))
            .run()
            .is_err()
        {
            failed.push(name.as_str());
        }
    }
    ensure!(failed.is_empty(), "{} failed; the inputs are in tests/fuzz/artifacts", failed.join(", "));
    Ok(())
}

fn cargo_fuzz() -> Result<PathBuf> {
    let root = tools::folder().join(format!("cargo-fuzz-{CARGO_FUZZ}"));
    let program = root.join("bin/cargo-fuzz");
    if !program.is_file() {
        cargo(&format!("install cargo-fuzz@{CARGO_FUZZ} --debug --locked --root")).arg(root).run()?;
    }
    Ok(program)
}
