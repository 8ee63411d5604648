//! `kmanifest redact`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use kmanifest::Error;
use kmanifest::manifest::{Manifest, ObjectId, Parsing};
use kmanifest::path::PathRule;
use kmanifest::redact::{MaskedField, Redactor};
use kmanifest::schema::Schemas;
use kmanifest_host::Stream;
use serde_json::Value;

use crate::arguments::{PATHS_HELP, Reading, read_key, refuse_second_stdin, sources};
use crate::console::{Console, counted, printable};
use crate::objects::{ObjectFormat, ObjectPrinter};

const EXAMPLES: &str = "\
Examples:
  kubectl get secrets -o yaml | kmanifest redact -
  kmanifest redact deploy/ --path ConfigMap:data.licence --visible Secret:data.username
  helm get values shop -o yaml | kmanifest redact -
  kmanifest redact deploy/ --hash --key-file hash.key";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The output format; JSON is always one array
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    /// A field to mask besides credentials and Secret values, such as ConfigMap:data.licence
    #[arg(long = "path", value_name = "FIELD")]
    fields: Vec<PathRule>,
    /// A field not to mask, such as Secret:data.username
    #[arg(long, value_name = "FIELD")]
    visible: Vec<PathRule>,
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
    let mut redactor = Redactor::new(&arguments.fields).showing(&arguments.visible);
    if let Some(file) = &arguments.key_file {
        redactor = redactor.hashing(&read_key(file)?)?;
    }
    let Arguments { paths, reading, output, .. } = arguments;
    // In a folder, a file with no manifest is another tool's. Given by name, it is meant.
    let has_folder = paths.iter().any(|path| Path::new(path).is_dir());
    let parsing = if has_folder { Parsing::Manifests } else { Parsing::ManifestsOrValues };
    let (read, options) = (reading.read_options(), reading.load_options());
    let stream = Stream::new(&sources(&paths), &read, &options, parsing, &Schemas::default())?;
    stream.teach(&mut redactor)?;
    console.redactor = redactor.clone();
    console.report(&stream.take_findings());

    let mask = |manifest: Manifest| {
        let (copy, fields) = redactor.redact_and_explain(manifest.object());
        (output.text(&copy), account(&manifest, &copy, &fields), fields.len())
    };
    let (mut printer, mut accounts, mut objects, mut fields) =
        (ObjectPrinter::new(output), String::new(), 0, 0);
    stream.each(mask, |(text, account, masked)| {
        printer.add(&text, console);
        accounts += &account;
        (objects, fields) = (objects + 1, fields + masked);
    })?;
    printer.finish(console);
    console.flush();
    console.report(stream.take_findings().iter().chain(&redactor.unmatched_paths()));
    let (fields, objects) = (counted(fields, "field"), counted(objects, "object"));
    console.remark(format_args!(
        "{accounts}{fields} masked in {objects}; rules cannot find every secret, so read the rest before you share it"
    ));
    Ok(())
}

/// Lines on what was masked and why. The name is that of the copy, since a name can repeat a secret.
fn account(manifest: &Manifest, copy: &Value, fields: &[MaskedField]) -> String {
    if fields.is_empty() {
        return String::new();
    }
    let place = manifest.id();
    let place = place.file.zip(place.line).map(|(file, line)| format!("  {file}:{line}"));
    let heading = format!("masked in {}{}", ObjectId::of(copy), place.unwrap_or_default());
    let lines = fields.iter().map(|field| format!("  {}: {}", field.path, field.reason));
    [heading].into_iter().chain(lines).map(|line| printable(&line) + "\n").collect()
}
