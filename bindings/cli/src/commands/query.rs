//! `kmanifest query`

use std::ffi::OsString;

use clap::{ValueEnum, ValueHint};
use kmanifest::manifest::Manifest;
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
  kmanifest query '{.kind}/{.metadata.name}' deploy/
  kmanifest query '$[?@.kind == \"Service\"].spec.ports[0].port' deploy/ --slurp --only";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// JSONPath, as in RFC 9535 or, in braces, as in kubectl. It is put to each object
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
    /// A line for each match: a string as it is, anything else as JSON. A template prints its own text
    Text,
    Yaml,
    Json,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths])?;
    let query: Query = arguments.query.parse()?;
    arguments.masking.apply_to(console);
    let loaded = arguments.reading.load(&arguments.paths, &Schemas::default())?;
    let manifests = manifests(loaded, console);
    let objects = match arguments.masking.show_secrets {
        true => manifests.into_iter().map(Manifest::into_object).collect(),
        false => console.redactor.report(&manifests.iter().map(Manifest::object).collect::<Vec<_>>()).objects,
    };
    let subjects: Vec<Value> = if arguments.slurp { vec![objects.into()] } else { objects };
    let picks_one = arguments.first || arguments.only;
    if query.is_template() && matches!(arguments.output, Format::Text) && !picks_one {
        return print_template(&query, &subjects, console);
    }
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

/// Starts each subject's text on a new line.
fn print_template(template: &Query, subjects: &[Value], console: &mut Console) -> Result<(), Error> {
    let texts = subjects.iter().map(|subject| template.print(subject)).collect::<Result<Vec<_>, _>>()?;
    for text in texts.iter().filter(|text| !text.is_empty()) {
        console.print(format_args!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
    }
    Ok(())
}
