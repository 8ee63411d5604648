//! `kmanifest redact`

use std::ffi::OsString;
use std::path::PathBuf;

use kmanifest::Error;
use kmanifest::path::PathRule;
use kmanifest::redact::Redactor;
use kmanifest::schema::Schemas;

use crate::arguments::{ObjectFormat, PATHS_HELP, Reading, manifests, read_key, refuse_second_stdin};
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  kubectl get secrets -o yaml | kmanifest redact -
  kmanifest redact deploy/ --path 'Deployment:spec.template.spec.containers[*].env[name=TOKEN].value'
  kmanifest redact deploy/ --hash --key-file hash.key";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The output format; JSON is always one array
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    /// A field to mask besides Secret values, such as ConfigMap:data.token
    #[arg(long = "path", value_name = "FIELD")]
    fields: Vec<PathRule>,
    /// Write keyed hashes instead of masks, so that equal values can be recognised
    #[arg(long, requires = "key_file")]
    hash: bool,
    /// The secret key for --hash
    #[arg(long, value_name = "FILE", requires = "hash")]
    key_file: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths])?;
    let mut redactor = Redactor::new(&arguments.fields);
    if let Some(file) = &arguments.key_file {
        redactor = redactor.hashing(&read_key(file)?)?;
    }
    console.redactor = redactor.clone();
    let loaded = arguments.reading.load(&arguments.paths, &Schemas::default())?;
    let objects: Vec<_> =
        manifests(loaded, console).iter().map(|manifest| redactor.redact(manifest.object())).collect();
    arguments.output.print(&objects, console);
    Ok(())
}
