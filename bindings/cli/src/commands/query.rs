//! `kmanifest query`

use std::ffi::OsString;

use clap::{ValueEnum, ValueHint};
use kmanifest::query::Query;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use serde_json::Value;

use crate::arguments::{Masking, ObjectFormat, PATHS_HELP, Reading, manifests, refuse_second_stdin};
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  kmanifest query '$..containers[*].image' deploy/
  kmanifest query '{.metadata.name}' deploy/ --first
  kmanifest query '$[?@.kind == \"Service\"].spec.ports[0].port' deploy/ --slurp --only";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// JSONPath, as in RFC 9535 or as kubectl spells it. It is put to each object
    #[arg(value_hint = ValueHint::Other)]
    query: String,
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The output format; JSON is always one array
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Print only the first match
    #[arg(long, conflicts_with = "only")]
    first: bool,
    /// Fail unless there is exactly one match
    #[arg(long)]
    only: bool,
    /// Put the query to the list of all objects, once
    #[arg(long)]
    slurp: bool,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line for each match: a string as it is, anything else as JSON
    Text,
    Yaml,
    Json,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths])?;
    let query: Query = arguments.query.parse()?;
    arguments.masking.apply_to(console);
    let loaded = arguments.reading.load(&arguments.paths, &Schemas::default())?;
    let objects =
        manifests(loaded, console).into_iter().map(|manifest| match arguments.masking.show_secrets {
            true => manifest.into_object(),
            false => console.redactor.redact(manifest.object()),
        });
    let subjects: Vec<Value> = if arguments.slurp { vec![objects.collect()] } else { objects.collect() };
    let found = match arguments.only {
        true => query.only_among(&subjects).map(|only| vec![only]),
        false => subjects
            .iter()
            .map(|subject| query.all(subject))
            .collect::<Result<Vec<_>, _>>()
            .map(|it| it.concat()),
    };
    let matches = match found {
        Err(error) if error.code() == Code::NotOneMatch => {
            console.report([error.diagnostic()]);
            return Ok(());
        }
        found => found?.into_iter().take(if arguments.first { 1 } else { usize::MAX }),
    };
    match arguments.output {
        Format::Text => matches.for_each(|value| match value {
            Value::String(text) => console.print(format_args!("{text}\n")),
            other => console.print(format_args!("{other}\n")),
        }),
        Format::Yaml => ObjectFormat::Yaml.print(&matches.cloned().collect::<Vec<_>>(), console),
        Format::Json => console.print_json(&matches.collect::<Vec<_>>()),
    }
    Ok(())
}
