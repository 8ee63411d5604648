//! `kmanifest fingerprint`

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueEnum;
use kmanifest::drift::{FingerprintFormat, FingerprintOptions, fingerprints};
use kmanifest::path::PathRule;
use kmanifest::{Diagnostic, Error};

use super::live;
use crate::arguments::{PATHS_HELP, Reading, SchemaArguments, manifests, read_key, refuse_second_stdin};
use crate::console::{Console, Status};

const EXAMPLES: &str = "\
Examples:
  kmanifest fingerprint deploy/ --key-file hash.key > wanted
  kmanifest fingerprint deploy/ --key-file hash.key --live dump.yaml | diff wanted -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// Hash these live objects' values at the manifests' paths, instead of the manifests' own
    #[arg(long, value_name = "PATH")]
    live: Vec<OsString>,
    /// A field that is left out, such as Deployment:spec.replicas
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<PathRule>,
    /// A secret key for the hashes, which a Secret needs
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Hash a Secret with no key, although a short value can then be guessed
    #[arg(long)]
    unkeyed: bool,
    /// Give the `yaml_incluster` value of the Terraform kubectl provider
    #[arg(long, conflicts_with = "key_file")]
    terraform: bool,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.live, &arguments.schemas.sources])?;
    let mut options = FingerprintOptions::default();
    options.ignore = arguments.ignore;
    options.key = arguments.key_file.as_deref().map(read_key).transpose()?;
    options.unkeyed = arguments.unkeyed;
    if arguments.terraform {
        options.format = FingerprintFormat::Terraform;
    }
    let mut schemas = arguments.schemas.load(&arguments.reading)?;
    let desired = manifests(arguments.reading.load(&arguments.paths, &schemas)?, console);
    arguments.schemas.add_from_catalogs(&desired, &mut schemas, &arguments.reading, console)?;
    let live = match &*arguments.live {
        [] => None,
        paths => Some(live::load(paths, &arguments.reading, &schemas, console)?),
    };
    let report = fingerprints(&desired, live.as_deref(), &schemas, &options)?;
    console.report(report.resources.iter().flat_map(|row| &row.diagnostics).chain(&report.notes));
    if report.resources.iter().any(|row| row.fingerprint.is_none()) {
        console.raise(Status::Rejected);
    }
    match arguments.output {
        Format::Json => console.print_json(&report),
        Format::Text => {
            for row in &report.resources {
                let lack =
                    if row.diagnostics.iter().any(Diagnostic::is_error) { "failed" } else { "missing" };
                console.say(format_args!("{}  {}", row.fingerprint.as_deref().unwrap_or(lack), row.id));
            }
        }
    }
    Ok(())
}
