//! `kmanifest validate`

mod printer;
mod review;

use std::ffi::OsString;
use std::path::Path;

use kmanifest::validate::{Outcome, PodSecurityLevel, ValidateOptions};
use kmanifest::{Code, Error};
use kmanifest_host::{Building, Validation};

use super::live;
use crate::arguments::{Masking, Reading, SchemaArguments, refuse_second_stdin, sources};
use crate::console::{Console, refuse_secrets_in_markdown};
use crate::folders;
use crate::settings::SettingsArguments;
use printer::{Format, Printer};
use review::ReviewArguments;

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  kmanifest validate deploy/ --schema crds/ --kubernetes-version 1.32
  kmanifest validate deploy/ --old live.yaml --silence deprecated-api
  kmanifest validate deploy/ --existing policies/ --pod-security restricted
  kmanifest validate deploy/ --baseline kmanifest-baseline.json --write-baseline
  helm template shop ./chart | kmanifest validate - -o sarif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Files, folders, URLs, or - for standard input [default: the paths in kmanifest.toml]
    #[arg(value_name = "PATH")]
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
    review: ReviewArguments,
    #[command(flatten)]
    settings: SettingsArguments,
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

pub(super) fn run(mut arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[
        &arguments.paths,
        &arguments.old,
        &arguments.existing,
        &arguments.schemas.sources,
    ])?;
    refuse_secrets_in_markdown(arguments.output == Format::Markdown, arguments.masking.show_secrets)?;
    arguments.masking.apply_to(console);
    let settings = arguments.settings.load(&arguments.paths)?;
    let paths = settings.paths_or(&arguments.paths)?;
    settings.add_schemas(&mut arguments.schemas);
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let mut options = ValidateOptions::default();
    options.require_schemas = arguments.require_schemas || settings.require_schemas;
    options.sensitive = arguments.masking.sensitive;
    options.visible = arguments.masking.visible;
    options.show_secrets = arguments.masking.show_secrets;
    options.silence = arguments.silence;
    options.allow_empty = arguments.reading.allow_empty;
    options.pod_security = arguments.pod_security.map_or(settings.pod_security, |level| match level {
        Level::Baseline => Some(PodSecurityLevel::Baseline),
        Level::Restricted => Some(PodSecurityLevel::Restricted),
    });
    let (mut validator, new_baseline) =
        arguments.review.validator(&settings, &paths, &arguments.reading, options, &schemas)?;

    // The globs of the settings are about the main input, and may well leave out the existing objects.
    let mut read_existing = arguments.reading.building(Building::Everything);
    settings.add_reading(&paths, &mut arguments.reading)?;
    let (mut read, loading) =
        (arguments.reading.building(Building::Everything), arguments.reading.load_options());
    read_existing.variables.clone_from(&read.variables);
    for old in live::load_with(&arguments.old, &read, &loading, &schemas, console)? {
        validator.add_old_manifest(old);
    }
    let existing = [&settings.existing[..], &arguments.existing].concat();
    for existing in live::load_with(&existing, &read_existing, &loading, &schemas, console)? {
        validator.add_existing(existing)?;
    }
    let sources = sources(&paths);
    read.catalogs = arguments.schemas.catalogs()?;
    let validation = Validation::new(&sources, &read, loading.limits, validator)?;
    console.redactor = validation.redactor().clone();
    let mut printer = Printer::new(arguments.output, validation.redactor(), console);
    let baseline = arguments.review.baseline(&settings).map(folders::real);
    validation.run(|outcome| {
        if !baseline.as_deref().is_some_and(|baseline| is_note_on_skipping(&outcome, baseline)) {
            printer.add(outcome);
        }
    });
    printer.finish();
    new_baseline.map_or(Ok(()), |baseline| baseline.write(console))
}

/// The baseline is a JSON file, which a walk comes across.
fn is_note_on_skipping(outcome: &Outcome, file: &Path) -> bool {
    matches!(outcome, Outcome::Note(note) if note.code == Code::SkippedFile
        && note.file.as_ref().is_some_and(|skipped| folders::real(Path::new(skipped)) == file))
}
