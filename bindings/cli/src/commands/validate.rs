//! `kmanifest validate`

use std::ffi::OsString;

use anstyle::AnsiColor;
use clap::ValueEnum;
use kmanifest::Error;
use kmanifest::redact::Snippets;
use kmanifest::validate::{Report, ValidateOptions, validate};

use crate::arguments::{Masking, PATHS_HELP, Reading, SchemaArguments, refuse_second_stdin};
use crate::console::{Console, counted};
use crate::finding;

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  kmanifest validate deploy/ --schema crds/ --kubernetes-version 1.32
  helm template shop ./chart | kmanifest validate - -o json";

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
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.schemas.sources])?;
    arguments.masking.apply_to(console);
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let loaded = arguments.reading.load(&arguments.paths, &schemas)?;
    let mut options = ValidateOptions::default();
    options.require_schemas = arguments.require_schemas;
    options.sensitive = arguments.masking.sensitive;
    options.show_secrets = arguments.masking.show_secrets;
    let report = validate(&loaded, &schemas, &options);
    console.report(&report.notes);
    report.diagnostics().for_each(|found| console.account_for(found));
    if report.resources.is_empty() {
        console.remark("warning: the input holds no objects, so nothing was checked");
    }
    match arguments.output {
        Format::Text => print_text(&report, console),
        Format::Json => console.print_json(&report),
    }
    Ok(())
}

fn print_text(report: &Report, console: &mut Console) {
    let redactor = console.redactor.clone();
    let mut snippets = Snippets::new(&redactor);
    for row in &report.resources {
        for found in &row.diagnostics {
            console.say(finding::render(found, Some(&row.id), &mut snippets));
        }
    }
    let style = if report.ok { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
    let (summary, objects) = (&report.summary, counted(report.resources.len(), "object"));
    let tally = format!("{} valid, {} invalid, {} skipped", summary.valid, summary.invalid, summary.skipped);
    console.say(format_args!("{style}{objects}: {tally}{style:#}"));
}
