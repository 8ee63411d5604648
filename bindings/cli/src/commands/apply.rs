//! `kmanifest apply`

use std::ffi::OsString;
use std::time::Duration;

use clap::{Args, ValueEnum};
use kmanifest::Error;
use kmanifest::cluster::{ApplyOptions, ApplySet, Recreate};
use kmanifest::path::PathRule;
use kmanifest::schema::Schemas;

use super::delete::Cascade;
use crate::arguments::{Masking, PATHS_HELP, Reading};
use crate::cluster::ClusterArguments;
use crate::console::Console;
use crate::outcome::RowFormat;
use crate::targets;

const EXAMPLES: &str = "\
Examples:
  kmanifest apply examples/shop --in-memory --wait
  kmanifest apply deploy/ --context staging --wait --timeout 5m
  kmanifest apply deploy/ -n shop --prune --set shop --ignore Deployment:spec.replicas";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// Wait until every object is ready, and every pruned object is gone
    #[arg(long)]
    wait: bool,
    /// How long to wait [default: 4m; 10m for a rollout]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Send the requests as dry runs, and show what would change
    #[arg(long)]
    dry_run: bool,
    /// Set this field only when the object is created, such as Deployment:spec.replicas
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<PathRule>,
    /// The field manager that owns the applied fields [default: kmanifest]
    #[arg(long, value_name = "NAME")]
    field_manager: Option<String>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: RowFormat,
    #[command(flatten)]
    applying: Applying,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

/// What `diff` needs too, to show what an apply would do.
#[derive(Args)]
#[command(next_help_heading = "Applying")]
pub(super) struct Applying {
    /// Add the objects to this ApplySet, named by its parent: a Secret's NAME, KIND/NAME or NAMESPACE/KIND/NAME
    #[arg(long, value_name = "NAME")]
    set: Option<ApplySet>,
    /// Delete the members of the ApplySet that are no longer in the manifests
    #[arg(long, requires = "set")]
    prune: bool,
    /// Take over the fields that another field manager has set to other values
    #[arg(long)]
    force_conflicts: bool,
    /// Use client-side apply, as plain `kubectl apply` does
    #[arg(long, conflicts_with = "force_conflicts")]
    client_side: bool,
    /// Apply to this subresource of existing objects, such as status
    #[arg(long, value_name = "NAME")]
    subresource: Option<String>,
    /// When to delete an object and create it again
    #[arg(long, value_name = "WHEN", default_value = "never")]
    recreate: When,
    /// What happens to the dependents of a recreated or pruned object
    #[arg(long, value_name = "MODE", default_value = "background")]
    cascade: Cascade,
    /// Give the objects a keep mark, which protects them from --prune, --recreate and `delete`
    #[arg(long)]
    apply_only: bool,
    /// Skip local validation; the server still validates
    #[arg(long)]
    no_validate: bool,
    /// How many objects to apply at the same time
    #[arg(long, value_name = "COUNT", default_value_t = ApplyOptions::default().concurrency, hide_short_help = true)]
    concurrency: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum When {
    /// Only update objects in place
    Never,
    /// Recreate an object if the server refuses the update but would accept a new object
    Immutable,
    /// Recreate every object that exists
    Always,
}

impl Applying {
    pub(super) fn options(self, ignore: Vec<PathRule>, reading: &Reading) -> ApplyOptions {
        let mut options = ApplyOptions::default();
        options.ignore = ignore;
        options.allow_empty = reading.allow_empty;
        options.cascade = self.cascade.into();
        options.set = self.set;
        options.prune = self.prune;
        options.force_conflicts = self.force_conflicts;
        options.client_side = self.client_side;
        options.subresource = self.subresource;
        options.apply_only = self.apply_only;
        options.validate = !self.no_validate;
        options.concurrency = self.concurrency;
        options.recreate = match self.recreate {
            When::Never => Recreate::Never,
            When::Immutable => Recreate::WhenImmutable,
            When::Always => Recreate::Always,
        };
        options
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    arguments.masking.apply_to(console);
    let loaded = targets::load(&arguments.paths, &arguments.reading, &Schemas::default())?;
    console.learn(&loaded);
    let mut options = arguments.applying.options(arguments.ignore, &arguments.reading);
    options.wait = arguments.wait;
    options.timeout = arguments.timeout;
    options.dry_run = arguments.dry_run;
    let mut settings = arguments.cluster.options(Some(&arguments.masking));
    settings.field_manager = arguments.field_manager.unwrap_or(settings.field_manager);

    let mut progress = arguments.output.progress();
    let result = arguments
        .cluster
        .run_with(settings, &mut progress, console, async |client| client.apply(&loaded, &options).await);
    arguments.output.print(result, progress, if arguments.dry_run { " (dry run)" } else { "" }, console)
}
