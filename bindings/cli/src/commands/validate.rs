//! `kmanifest validate`

use std::ffi::OsString;

use anstyle::AnsiColor;
use clap::ValueEnum;
use kmanifest::redact::Snippets;
use kmanifest::validate::{Report, ReportFormat, ValidateOptions, Validator};
use kmanifest::{Code, Error};

use super::live;
use crate::arguments::{Masking, PATHS_HELP, Reading, SchemaArguments, refuse_second_stdin};
use crate::console::{Console, counted};
use crate::finding;

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  kmanifest validate deploy/ --schema crds/ --kubernetes-version 1.32
  kmanifest validate deploy/ --old live.yaml --silence deprecated-api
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

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// JUnit XML
    Junit,
    /// Annotations for GitHub Actions
    Github,
}

fn code(name: &str) -> Result<Code, &'static str> {
    Code::ALL
        .iter()
        .copied()
        .find(|code| code.as_str() == name)
        .ok_or("no finding has this code; see docs/codes.md")
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.old, &arguments.schemas.sources])?;
    arguments.masking.apply_to(console);
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let loaded = arguments.reading.load(&arguments.paths, &schemas)?;
    let mut options = ValidateOptions::default();
    options.require_schemas = arguments.require_schemas;
    options.sensitive = arguments.masking.sensitive;
    options.show_secrets = arguments.masking.show_secrets;
    options.silence = arguments.silence;
    let mut validator = Validator::new(&schemas, &options);
    for old in live::load(&arguments.old, &arguments.reading, &schemas, console)? {
        validator.add_old(old.into_object());
    }
    let report = validator.report(&loaded);
    console.report(&report.notes);
    report.diagnostics().for_each(|found| console.account_for(found));
    if report.resources.is_empty() {
        console.remark("warning: the input holds no objects, so nothing was checked");
    }
    match arguments.output {
        Format::Text => print_text(&report, console),
        Format::Json => console.print_json(&report),
        Format::Sarif => console.print(report.write(ReportFormat::Sarif)),
        Format::Junit => console.print(report.write(ReportFormat::Junit)),
        Format::Github => console.print(report.write(ReportFormat::Github)),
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
