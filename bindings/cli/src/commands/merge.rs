//! `kmanifest merge`

use std::ffi::OsString;
use std::slice;

use clap::ValueEnum;
use kmanifest::Error;
use kmanifest::merge::{PatchType, patch_all, patch_every_match};

use crate::arguments::{ObjectFormat, Reading, SchemaArguments, manifests, refuse_second_stdin, sources};
use crate::console::Console;

const EXAMPLES: &str = r#"Examples:
  kmanifest merge deploy/ production.patch.yaml
  echo 'metadata: {labels: {team: shop}}' | kmanifest merge deploy/ - --all
  echo '[{"op": "remove", "path": "/spec/replicas"}]' | kmanifest merge web.yaml - --type json"#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The manifests: a file, a folder, a URL, or - for standard input
    base: OsString,
    /// The patches; each goes to the object with the kind, namespace and name that it states
    patch: OsString,
    /// The format of the patches
    #[arg(long = "type", value_name = "TYPE", default_value = "strategic")]
    patch_type: Type,
    /// Let a patch that fits several objects go to all of them
    #[arg(long)]
    all: bool,
    /// The output format; JSON is always one array
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Type {
    Strategic,
    Merge,
    Json,
}

impl From<Type> for PatchType {
    fn from(named: Type) -> Self {
        match named {
            Type::Strategic => Self::Strategic,
            Type::Merge => Self::Merge,
            Type::Json => Self::Json,
        }
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let (base, patch, reading) =
        (slice::from_ref(&arguments.base), slice::from_ref(&arguments.patch), &arguments.reading);
    refuse_second_stdin(&[base, patch, &arguments.schemas.sources])?;
    let mut schemas = arguments.schemas.load(reading)?;
    let base = reading.load(base, &schemas)?;
    let patches =
        kmanifest_host::load_data(&sources(patch), &reading.side_read_options(), &reading.load_options())?;
    let all_loaded = !base.diagnostics().chain(patches.diagnostics()).any(|finding| finding.is_error());
    let (base, patches) = (manifests(base, console), manifests(patches, console));
    arguments.schemas.add_from_catalogs(&base, &mut schemas, reading, console)?;
    // Half-patched output would look finished to whatever it is piped into.
    if all_loaded {
        let send = if arguments.all { patch_every_match } else { patch_all };
        match send(&base, &patches, arguments.patch_type.into(), &schemas) {
            Ok(objects) => arguments.output.print(&objects, console),
            Err(error) => console.report([error.diagnostic()]),
        }
    }
    Ok(())
}
