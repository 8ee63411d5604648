//! The `kmanifest` command, as a library so that the Python package can ship it too.

#![forbid(unsafe_code)]

mod activity;
mod arguments;
mod changes;
mod cluster;
mod commands;
mod console;
mod extensions;
mod finding;
mod folders;
mod objects;
mod outcome;
mod progress;
#[cfg(test)]
mod public_api;
mod rows;
mod settings;
mod targets;
mod validation;

use std::ffi::OsString;

use clap::Parser;

use console::Console;
#[doc(hidden)]
pub use extensions::{Extensions, PythonicOptions};

/// Validate, edit, compare, render and apply Kubernetes manifests
#[derive(Parser)]
#[command(name = "kmanifest", bin_name = "kmanifest", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,

    /// When to use colour. `auto` uses it on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Display")]
    color: clap::ColorChoice,

    // The commands that read manifests have their own, in `Reading`. With this one the others accept it too.
    #[arg(id = "allow_empty", long = "allow-empty", global = true, hide = true)]
    _allow_empty: bool,
}

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  helm template shop ./chart | kmanifest validate -
  kmanifest diff deploy/
  kmanifest apply deploy/ --wait
  kmanifest render xr.yaml composition.yaml

Exit status:
  0  The command succeeded.
  1  The input is invalid, has differences, or failed to apply or render.
  2  The command could not do its job, for example because a file or the cluster cannot be reached.";

/// Runs the command, and gives its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    run_with(arguments, Extensions::default())
}

/// As [`run`], with what the program around it adds.
#[doc(hidden)]
pub fn run_with(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    extensions: Extensions,
) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // With the pipe closed there is nobody to tell.
            let _ = usage.print();
            return if usage.use_stderr() { console::Status::Failed as u8 } else { 0 };
        }
    };
    let mut console = Console::new(cli.color);
    if let Err(error) = cli.command.run(extensions, &mut console) {
        console.fail(&error);
    }
    console.finish() as u8
}
