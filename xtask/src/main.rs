//! Development tasks.

mod schemas;

use clap::Parser;

/// Development tasks for kmanifest.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Regenerates the bundled Kubernetes schemas from real API servers
    Schemas(schemas::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Schemas(arguments) => schemas::run(&arguments),
    }
}
