//! `kmanifest schemas`

use std::ffi::OsString;
use std::path::PathBuf;

use kmanifest::cluster::Client;
use kmanifest::manifest::Entry;
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Building;

use crate::arguments::{PATHS_HELP, Reading, SchemaArguments, manifests, refuse_second_stdin, sources};
use crate::cluster::ClusterArguments;
use crate::console::{Console, counted};

const EXAMPLES: &str = "\
Examples:
  kmanifest schemas pull --context prod --out prod.schemas.json
  kmanifest validate deploy/ --schema prod.schemas.json

  kmanifest schemas vendor . --catalog datreeio/CRDs-catalog --out schemas
  kmanifest validate . --catalog schemas";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Save a cluster's version, schemas, CRDs and admission policies in one file, for use with --schema
    #[command(after_help = EXAMPLES)]
    Pull {
        /// The file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        cluster: Box<ClusterArguments>,
    },
    /// Copy the schemas that manifests need from catalogues into a folder, for use with --catalog
    #[command(after_help = EXAMPLES)]
    Vendor(Box<Vendor>),
}

#[derive(clap::Args)]
#[command(mut_arg("catalogs", |catalogs| catalogs.required(true)))]
struct Vendor {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The folder to write to
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    match arguments.command {
        Command::Pull { out, cluster } => pull(out, &cluster, console),
        Command::Vendor(arguments) => vendor(&arguments, console),
    }
}

fn vendor(Vendor { paths, out, schemas, reading }: &Vendor, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[paths, &schemas.sources])?;
    let (catalogs, schemas, read) =
        (schemas.catalogs()?, schemas.load(reading)?, reading.building(Building::Everything));
    let mut loaded = kmanifest_host::load(&sources(paths), &read, &reading.load_options(), &schemas)?;
    // The schemas of an earlier run are among the files that hold no objects.
    loaded.entries.retain(|entry| !matches!(entry, Entry::Note(note) if note.code == Code::SkippedFile));
    let vendored = catalogs.vendor(&manifests(loaded, console), &schemas, out, &read)?;
    console.report(&vendored.findings);
    vendored.files.iter().for_each(|file| console.say(file.display()));
    console.flush();
    if !vendored.lacking.is_empty() {
        let message = format!("no schema was found for {}", vendored.lacking.join(", "));
        let help = "save a cluster's schemas with `kmanifest schemas pull`, or give CRDs with `--schema`";
        console.report([&Diagnostic::note(Code::UnknownKind, message).with_help(help)]);
    }
    console.remark(format_args!("{} written", counted(vendored.files.len(), "schema")));
    Ok(())
}

fn pull(out: Option<PathBuf>, cluster: &ClusterArguments, console: &mut Console) -> Result<(), Error> {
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
