//! `kmanifest redact`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use kmanifest::Error;
use kmanifest::manifest::{Manifest, ObjectId};
use kmanifest::path::PathRule;
use kmanifest::redact::{Redaction, Redactor};
use kmanifest::schema::Schemas;

use crate::arguments::{
    ObjectFormat, PATHS_HELP, Reading, manifests, read_key, refuse_second_stdin, sources,
};
use crate::console::{Console, counted, printable};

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
    console.redactor = redactor.clone();
    let Arguments { paths, reading, output, .. } = arguments;
    // In a folder, a file with no manifest is another tool's. Given by name, it is meant.
    let loaded = match paths.iter().any(|path| Path::new(path).is_dir()) {
        true => reading.load(&paths, &Schemas::default())?,
        false => kmanifest_host::load_with_values(
            &sources(&paths),
            &reading.read_options(),
            &reading.load_options(),
        )?,
    };
    let manifests = manifests(loaded, console);
    let redaction = redactor.report(&manifests.iter().map(Manifest::object).collect::<Vec<_>>());
    output.print(&redaction.objects, console);
    console.flush();
    console.report(&redaction.notes);
    console.remark(account(&redaction, &manifests));
    Ok(())
}

/// What was masked and why. The names are those of the copies, since a name can repeat a secret.
fn account(redaction: &Redaction, manifests: &[Manifest]) -> String {
    let mut lines = Vec::new();
    for fields in redaction.masked.chunk_by(|one, next| one.index == next.index) {
        let index = fields[0].index;
        let (place, id) = (manifests[index].id(), ObjectId::of(&redaction.objects[index]));
        let place = place.file.zip(place.line).map(|(file, line)| format!("  {file}:{line}"));
        lines.push(format!("masked in {id}{}", place.unwrap_or_default()));
        lines.extend(fields.iter().map(|field| format!("  {}: {}", field.path, field.reason)));
    }
    let (fields, objects) = (counted(redaction.masked.len(), "field"), counted(manifests.len(), "object"));
    lines.push(format!(
        "{fields} masked in {objects}; rules cannot find every secret, so read the rest before you share it"
    ));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}
