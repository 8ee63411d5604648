//! `kmanifest merge`

use std::ffi::OsString;
use std::slice;

use clap::ValueEnum;
use kmanifest::Error;
use kmanifest::merge::{PatchType, Reach, patched};
use kmanifest_host::{Keeping, watch_memory};

use crate::arguments::{Reading, SchemaArguments, manifests, refuse_second_stdin, sources};
use crate::console::{Console, Status};
use crate::objects::ObjectFormat;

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
    let (mut read, mut read_patches) = (reading.read_options(), reading.side_read_options());
    (read.keeping, read_patches.keeping) = (Keeping::PackedWithoutPositions, Keeping::Packed);
    let base = kmanifest_host::load(&sources(base), &read, &reading.load_options(), &schemas)?;
    let patches = kmanifest_host::load_patches(&sources(patch), &read_patches, &reading.load_options())?;
    let all_loaded = !base.diagnostics().chain(patches.diagnostics()).any(|finding| finding.is_error());
    let (base, patches) = (manifests(base, console), manifests(patches, console));
    arguments.schemas.add_from_catalogs(&base, &mut schemas, reading, console)?;
    // Half-patched output would look finished to whatever it is piped into.
    if all_loaded {
        let reach = if arguments.all { Reach::EveryMatch } else { Reach::OneObject };
        let mut check_memory = watch_memory();
        let mut watch = || check_memory().inspect_err(|_| console.raise(Status::Failed));
        match patched(&base, &patches, arguments.patch_type.into(), &schemas, reach, &mut watch) {
            Ok(objects) => arguments.output.print(objects, console),
            Err(error) => console.report([error.diagnostic()]),
        }
    }
    Ok(())
}
