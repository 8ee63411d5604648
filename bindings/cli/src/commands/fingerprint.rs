//! `kmanifest fingerprint`

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueEnum;
use kmanifest::drift::{
    FingerprintFormat, FingerprintNotes, FingerprintOptions, Fingerprinter, ResourceFingerprint, fingerprints,
};
use kmanifest::manifest::Parsing;
use kmanifest::path::PathRule;
use kmanifest::{Diagnostic, Error};
use kmanifest_host::{Keeping, Stream};
use serde_json::json;

use crate::arguments::{
    PATHS_HELP, Reading, SchemaArguments, load_counterparts, manifests, read_key, refuse_second_stdin,
    sources,
};
use crate::console::{Console, Status};
use crate::rows::RowPrinter;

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
    let mut printer = Printer { format: arguments.output, json: RowPrinter::default(), findings: Vec::new() };
    let (reading, loading) = (&arguments.reading, arguments.reading.load_options());
    let (mut read, mut read_side) = (reading.read_options(), reading.side_read_options());
    if arguments.live.is_empty() {
        let stream = Stream::new(&sources(&arguments.paths), &read, &loading, Parsing::Manifests, &schemas)?;
        console.report_or_fail(stream.add_schemas(
            &arguments.schemas.catalogs()?,
            &mut schemas,
            &read_side,
        )?)?;
        let (fingerprinter, mut notes) =
            (Fingerprinter::new(&schemas, &options)?, FingerprintNotes::default());
        let print = |mut row| {
            notes.take_from(&mut row);
            printer.add(row, console);
        };
        stream.each(|manifest| fingerprinter.of(&manifest), print)?;
        console.report_loading(&stream)?;
        printer.finish(notes.finish(), console);
        return Ok(());
    }
    (read.keeping, read_side.keeping) = (Keeping::Packed, Keeping::PackedWithoutPositions);
    let desired =
        manifests(kmanifest_host::load(&sources(&arguments.paths), &read, &loading, &schemas)?, console);
    arguments.schemas.add_from_catalogs(&desired, &mut schemas, reading, console)?;
    let live = load_counterparts(&arguments.live, &read_side, &loading, &schemas, console)?;
    let report = fingerprints(&desired, Some(&live), &schemas, &options)?;
    report.resources.into_iter().for_each(|row| printer.add(row, console));
    printer.finish(report.notes, console);
    Ok(())
}

/// Prints the rows as they come, and their findings at the end.
struct Printer {
    format: Format,
    json: RowPrinter,
    findings: Vec<Diagnostic>,
}

impl Printer {
    fn add(&mut self, row: ResourceFingerprint, console: &mut Console) {
        if row.fingerprint.is_none() {
            console.raise(Status::Rejected);
        }
        let lack = if row.diagnostics.iter().any(Diagnostic::is_error) { "failed" } else { "missing" };
        match self.format {
            Format::Json => self.json.add(&row, console),
            Format::Text => {
                console.say(format_args!("{}  {}", row.fingerprint.as_deref().unwrap_or(lack), row.id))
            }
        }
        self.findings.extend(row.diagnostics);
    }

    fn finish(self, notes: Vec<Diagnostic>, console: &mut Console) {
        if let Format::Json = self.format {
            self.json.finish(&json!({"notes": notes}), console);
        }
        console.flush();
        console.report(self.findings.iter().chain(&notes));
    }
}
