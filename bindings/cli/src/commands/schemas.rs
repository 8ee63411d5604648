//! `kmanifest schemas`

use std::path::PathBuf;

use kmanifest::cluster::Client;
use kmanifest::{Code, Diagnostic, Error};

use crate::cluster::ClusterArguments;
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  kmanifest schemas pull --context prod --out prod.schemas.json
  kmanifest validate deploy/ --schema prod.schemas.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Save a cluster's version and schemas, CRDs included, as one file for --schema
    #[command(after_help = EXAMPLES)]
    Pull {
        /// The file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        cluster: ClusterArguments,
    },
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let Command::Pull { out, cluster } = arguments.command;
    let pulled =
        cluster.run(cluster.options(None), console, async |client: &Client| client.pull_schemas().await)?;
    console.report(&pulled.warnings);
    match out.filter(|file| file.as_os_str() != "-") {
        None => console.print_json(&pulled.file),
        Some(file) => std::fs::write(&file, format!("{:#}\n", pulled.file)).map_err(|error| {
            Diagnostic::error(Code::Unwritable, format!("the schemas cannot be written: {error}"))
                .in_file(file.display().to_string())
        })?,
    }
    Ok(())
}
