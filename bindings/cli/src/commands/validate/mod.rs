//! `kmanifest validate`

mod fix;
mod printer;

use std::ffi::OsString;
use std::path::Path;

use kmanifest::validate::Outcome;
use kmanifest::{Code, Error};
use kmanifest_host::Validation;

use crate::console::{Console, refuse_secrets_in_markdown};
use crate::folders;
use crate::validation::{Setup, ValidationArguments};
use printer::{Format, Printer};

const EXAMPLES: &str = "\
Examples:
  kmanifest validate deploy/
  kmanifest validate deploy/ --fix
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
    /// Apply the safe fixes to the files, and report the remaining findings
    #[arg(long, conflicts_with = "write_baseline")]
    fix: bool,
    #[command(flatten)]
    validation: ValidationArguments,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let flags = arguments.validation;
    flags.refuse_second_stdin(&arguments.paths)?;
    refuse_secrets_in_markdown(arguments.output == Format::Markdown, flags.masking.show_secrets)?;
    flags.masking.apply_to(console);
    let settings = flags.settings.load(&arguments.paths)?;
    let paths = settings.paths_or(&arguments.paths)?;
    let Setup { sources, read, limits, validator, baseline, new_baseline } =
        flags.set_up(&settings, &paths, console)?;
    if arguments.fix {
        if paths.iter().any(|path| path == "-") {
            return Err(Error::new(Code::InvalidArgument, "`--fix` needs files, not standard input"));
        }
        fix::fix_files(|| Validation::new(&sources, &read, limits, validator.clone()), console)?;
    }
    let validation = Validation::new(&sources, &read, limits, validator)?;
    console.redactor = validation.redactor().clone();
    let mut printer = Printer::new(arguments.output, validation.redactor(), console);
    validation.run(|outcome| {
        if !baseline.as_deref().is_some_and(|baseline| is_note_on_skipping(&outcome, baseline)) {
            printer.add(outcome);
        }
    });
    printer.finish();
    // The process is about to end, which frees the schemas much sooner than dropping them does.
    std::mem::forget(validation);
    new_baseline.map_or(Ok(()), |baseline| baseline.write(console))
}

/// The baseline is a JSON file, which a walk comes across.
fn is_note_on_skipping(outcome: &Outcome, file: &Path) -> bool {
    matches!(outcome, Outcome::Note(note) if note.code == Code::SkippedFile
        && note.file.as_ref().is_some_and(|skipped| folders::real(Path::new(skipped)) == file))
}
