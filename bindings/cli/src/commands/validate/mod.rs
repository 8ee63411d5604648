//! `kmanifest validate`

mod printer;

use std::ffi::OsString;

use kmanifest::validate::{PodSecurityLevel, ValidateOptions, Validator};
use kmanifest::{Code, Error};
use kmanifest_host::{Building, Validation};

use super::live;
use crate::arguments::{Masking, PATHS_HELP, Reading, SchemaArguments, refuse_second_stdin, sources};
use crate::console::Console;
use printer::{Format, Printer};

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  kmanifest validate deploy/ --schema crds/ --kubernetes-version 1.32
  kmanifest validate deploy/ --old live.yaml --silence deprecated-api
  kmanifest validate deploy/ --existing policies/ --pod-security restricted
  helm template shop ./chart | kmanifest validate - -o sarif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Fail on a kind that has no schema, instead of skipping it
    #[arg(long)]
    require_schemas: bool,
    /// Live objects or earlier manifests; a manifest of one of them is checked as its update
    #[arg(long, value_name = "PATH")]
    old: Vec<OsString>,
    /// Objects that the cluster already has, such as policies, their parameters, Namespaces and CRDs
    #[arg(long, value_name = "PATH")]
    existing: Vec<OsString>,
    /// The level of Pod Security to enforce where no label of a Namespace sets one
    #[arg(long, value_name = "LEVEL")]
    pod_security: Option<Level>,
    /// Leave out the warnings and notes with this code, such as deprecated-api
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    silence: Vec<Code>,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Baseline,
    Restricted,
}

fn code(name: &str) -> Result<Code, &'static str> {
    Code::ALL
        .iter()
        .copied()
        .find(|code| code.as_str() == name)
        .ok_or("no finding has this code; see docs/codes.md")
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[
        &arguments.paths,
        &arguments.old,
        &arguments.existing,
        &arguments.schemas.sources,
    ])?;
    arguments.masking.apply_to(console);
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let mut options = ValidateOptions::default();
    options.require_schemas = arguments.require_schemas;
    options.sensitive = arguments.masking.sensitive;
    options.visible = arguments.masking.visible;
    options.show_secrets = arguments.masking.show_secrets;
    options.silence = arguments.silence;
    options.allow_empty = arguments.reading.allow_empty;
    options.pod_security = arguments.pod_security.map(|level| match level {
        Level::Baseline => PodSecurityLevel::Baseline,
        Level::Restricted => PodSecurityLevel::Restricted,
    });
    let mut validator = Validator::new(&schemas, &options);
    let (read, loading) = (arguments.reading.read_options(), arguments.reading.load_options());
    for old in live::load_with(
        &arguments.old,
        &arguments.reading.building(Building::Everything),
        &loading,
        &schemas,
        console,
    )? {
        validator.add_old_manifest(old);
    }
    for existing in live::load_with(&arguments.existing, &read, &loading, &schemas, console)? {
        validator.add_existing(existing)?;
    }
    let sources = sources(&arguments.paths);
    let mut read = arguments.reading.building(Building::Everything);
    read.catalogs = arguments.schemas.catalogs()?;
    let validation = Validation::new(&sources, &read, loading.limits, validator)?;
    console.redactor = validation.redactor().clone();
    let mut printer = Printer::new(arguments.output, validation.redactor(), console);
    validation.run(|outcome| printer.add(outcome));
    printer.finish();
    Ok(())
}
