//! `cargo xtask test`: everything that CI checks.

mod lanes;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use kmanifest_testkit::tools;

use crate::{features, generate, npm, python, rust, uniffi, workflow};

/// A name, and a check that installs and builds whatever it needs.
type Step = (&'static str, fn() -> Result<()>);

/// The lanes run side by side, and the steps of each in order. Steps that write to the same folder share a lane.
///
/// Cargo runs one native build at a time. The Rust tests get the first turn, since they take longest to run,
/// so the other lanes start with work that needs no such build.
const LANES: &[&[Step]] = &[
    &[("rust", rust::test)],
    &[("npm-lint", npm::lint), ("npm", npm::test)],
    &[("generate", generate::check), ("workflows", workflow::lint), ("uniffi", uniffi::test)],
    &[
        ("control-plane", install_control_plane),
        ("python-lint", python::lint),
        ("features", features::check),
        ("rust-lint", rust::lint),
        ("python", python::test),
    ],
];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Run only these steps. The output of a single step is shown as it comes
    #[arg(value_name = "STEP", value_parser = PossibleValuesParser::new(steps().map(|(name, _)| name)))]
    names: Vec<String>,
}

pub(crate) fn run(Arguments { names }: &Arguments) -> Result<()> {
    if let [only] = names.as_slice() {
        let (_, check) = steps().find(|(name, _)| name == only).context("no such step")?;
        return check();
    }
    let is_chosen = |name: &&str| names.is_empty() || names.iter().any(|chosen| chosen == name);
    lanes::run(LANES.iter().map(|lane| lane.iter().map(|(name, _)| *name).filter(is_chosen).collect()))
}

fn steps() -> impl Iterator<Item = Step> {
    LANES.iter().copied().flatten().copied()
}

/// The tests would install it themselves, but here the download overlaps their build.
fn install_control_plane() -> Result<()> {
    tools::or_skip(tools::kubernetes("kube-apiserver"));
    Ok(())
}
