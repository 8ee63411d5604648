//! `kmanifest query`

use std::ffi::OsString;

use clap::{ValueEnum, ValueHint};
use kmanifest::Error;
use kmanifest::manifest::{Manifest, Parsing};
use kmanifest::query::Query;
use kmanifest::schema::Schemas;
use kmanifest_host::Stream;
use serde_json::Value;

use crate::arguments::{Masking, PATHS_HELP, Reading, manifests, refuse_second_stdin, sources};
use crate::console::Console;
use crate::objects::{ObjectFormat, ObjectPrinter};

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

impl Format {
    fn of_objects(self) -> Option<ObjectFormat> {
        match self {
            Self::Text => None,
            Self::Yaml => Some(ObjectFormat::Yaml),
            Self::Json => Some(ObjectFormat::Json),
        }
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths])?;
    let query: Query = arguments.query.parse()?;
    arguments.masking.apply_to(console);
    let mut found = Found::default();
    match arguments.slurp {
        true => found.add(Found::in_subject(&query, &all_objects(&arguments, console)?, &arguments)?),
        false => each_object(&query, &arguments, &mut found, console)?,
    }
    if let Some(error) = arguments.only.then(|| query.expect_one(found.matches)).and_then(Result::err) {
        console.report([error.diagnostic()]);
        return Ok(());
    }
    let texts = found.texts.iter().take(if arguments.first { 1 } else { usize::MAX });
    match arguments.output.of_objects().map(ObjectPrinter::new) {
        None => texts.for_each(|text| console.print(text)),
        Some(mut printer) => {
            texts.for_each(|text| printer.add(text, console));
            printer.finish(console);
        }
    }
    Ok(())
}

fn all_objects(arguments: &Arguments, console: &mut Console) -> Result<Value, Error> {
    let manifests = manifests(arguments.reading.load(&arguments.paths, &Schemas::default())?, console);
    if arguments.masking.show_secrets {
        return Ok(manifests.into_iter().map(Manifest::into_object).collect());
    }
    let mut redactor = console.redactor.clone();
    redactor.learn_all(&manifests);
    Ok(manifests.into_iter().map(|manifest| redactor.redact(manifest.object())).collect())
}

fn each_object(
    query: &Query,
    arguments: &Arguments,
    found: &mut Found,
    console: &mut Console,
) -> Result<(), Error> {
    let (read, options) = (arguments.reading.read_options(), arguments.reading.load_options());
    let stream =
        Stream::new(&sources(&arguments.paths), &read, &options, Parsing::Manifests, &Schemas::default())?;
    let is_masked = !arguments.masking.show_secrets;
    if is_masked {
        stream.teach(&mut console.redactor)?;
    }
    let search = |manifest: Manifest| {
        let masked = is_masked.then(|| console.redactor.redact(manifest.object()));
        Found::in_subject(query, masked.as_ref().unwrap_or(manifest.object()), arguments)
    };
    let mut failure = None;
    stream.each(search, |result| match result {
        Ok(more) => found.add(more),
        Err(error) => drop(failure.get_or_insert(error)),
    })?;
    console.report_loading(&stream)?;
    failure.map_or(Ok(()), Err)
}

/// Nothing is printed until the query has worked on every object.
#[derive(Default)]
struct Found {
    texts: Vec<String>,
    matches: usize,
}

impl Found {
    fn in_subject(query: &Query, subject: &Value, arguments: &Arguments) -> Result<Self, Error> {
        let (format, picks_one) = (arguments.output.of_objects(), arguments.first || arguments.only);
        if query.is_template() && format.is_none() && !picks_one {
            // Each subject's text starts on a new line.
            let text = Some(query.print(subject)?).filter(|text| !text.is_empty());
            let line = text.map(|text| format!("{}\n", text.strip_suffix('\n').unwrap_or(&text)));
            return Ok(Self { texts: line.into_iter().collect(), matches: 0 });
        }
        let text = |value: &&Value| match (format, value) {
            (Some(format), _) => format.text(value),
            (None, Value::String(text)) => format!("{text}\n"),
            (None, other) => format!("{other}\n"),
        };
        let matches = query.all(subject)?;
        let texts = matches.iter().take(if picks_one { 1 } else { usize::MAX }).map(text).collect();
        Ok(Self { texts, matches: matches.len() })
    }

    fn add(&mut self, more: Self) {
        self.texts.extend(more.texts);
        self.matches += more.matches;
    }
}
