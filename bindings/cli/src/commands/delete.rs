//! `kmanifest delete`

use std::ffi::OsString;
use std::time::Duration;

use clap::{Args, ValueEnum};
use kmanifest::Error;
use kmanifest::cluster::{DeleteAllOptions, Propagation};
use kmanifest::schema::Schemas;

use crate::arguments::{PATHS_HELP, Reading};
use crate::cluster::ClusterArguments;
use crate::console::Console;
use crate::outcome::RowFormat;
use crate::targets;

const EXAMPLES: &str = "\
Examples:
  kmanifest delete deploy/ --wait
  kmanifest delete --object deployment/storefront -n shop --cascade orphan";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required_unless_present = "object")]
    paths: Vec<OsString>,
    // As a bare word, a mistyped path such as `deploy/web` would delete a Deployment.
    /// Delete this object, which needs no manifest
    #[arg(long, value_name = "KIND/NAME")]
    object: Vec<String>,
    /// Wait until each object is gone
    #[arg(long)]
    wait: bool,
    /// How long to wait [default: 4m]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// What happens to the dependents of a deleted object
    #[arg(long, value_name = "MODE", default_value = "background")]
    cascade: Cascade,
    /// Send the requests as dry runs, and delete nothing
    #[arg(long)]
    dry_run: bool,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: RowFormat,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Cascade {
    /// Delete the dependents after their owner
    Background,
    /// Delete the dependents before their owner
    Foreground,
    /// Keep the dependents
    Orphan,
}

impl From<Cascade> for Propagation {
    fn from(cascade: Cascade) -> Self {
        match cascade {
            Cascade::Background => Self::Background,
            Cascade::Foreground => Self::Foreground,
            Cascade::Orphan => Self::Orphan,
        }
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let mut loaded = targets::load(&arguments.paths, &arguments.reading, &Schemas::default())?;
    let mut options = DeleteAllOptions::default();
    options.wait = arguments.wait;
    options.timeout = arguments.timeout;
    options.each.dry_run = arguments.dry_run;
    options.each.propagation = arguments.cascade.into();
    let mut progress = arguments.output.progress();
    let result =
        arguments.cluster.run_with(arguments.cluster.options(None), &mut progress, console, async |client| {
            targets::add_named(client, &arguments.object, &mut loaded).await?;
            Ok(targets::require_objects(client.delete_all(&loaded, &options).await?, &arguments.reading))
        });
    arguments.output.print(result, progress, if arguments.dry_run { " (dry run)" } else { "" }, console)
}
