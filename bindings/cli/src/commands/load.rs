//! `kmanifest load`

use std::ffi::OsString;

use kmanifest::Error;
use kmanifest::manifest::{Manifest, Parsing};
use kmanifest::validate::{ValidateOptions, Validator};
use kmanifest_host::{Building, Stream};

use crate::arguments::{
    PATHS_HELP, Reading, SchemaArguments, load_counterparts, manifests, refuse_second_stdin, sources,
};
use crate::console::Console;
use crate::objects::{ObjectFormat, ObjectPrinter};

const EXAMPLES: &str = "\
Examples:
  kmanifest load deploy/ -n staging --override-namespace | kubectl apply -f -
  kmanifest load deploy/ --as-stored --existing limits.yaml
  kmanifest load --api-version v1 --kind Namespace --name shop -o json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required_unless_present = "kind")]
    paths: Vec<OsString>,
    /// The output format; JSON is always one array
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    /// The namespace of objects that have none
    #[arg(short, long)]
    namespace: Option<String>,
    /// Let --namespace replace the one that an object has
    #[arg(long, requires = "namespace")]
    override_namespace: bool,
    /// The apiVersion of objects that have none
    #[arg(long)]
    api_version: Option<String>,
    /// The kind of objects that have none
    #[arg(long)]
    kind: Option<String>,
    /// The name of objects that have none
    #[arg(long)]
    name: Option<String>,
    /// The generateName of objects that have no name
    #[arg(long, value_name = "PREFIX")]
    generate_name: Option<String>,
    /// A label for objects that lack it
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    label: Vec<(String, String)>,
    /// An annotation for objects that lack it
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    annotation: Vec<(String, String)>,
    /// Give each object as a create would store it, less what the server allocates
    #[arg(long)]
    as_stored: bool,
    /// Print the builds of kustomizations and charts in place of their files, as `validate` sees them
    #[arg(long)]
    build: bool,
    /// Objects that the cluster already has, such as LimitRanges and default classes
    #[arg(long, value_name = "PATH", requires = "as_stored")]
    existing: Vec<OsString>,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.to_owned(), value.to_owned()))
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.existing, &arguments.schemas.sources])?;
    let mut schemas = arguments.schemas.load(&arguments.reading)?;
    let mut options = arguments.reading.load_options();
    options.namespace = arguments.namespace;
    options.override_namespace = arguments.override_namespace;
    options.api_version = arguments.api_version;
    options.kind = arguments.kind;
    options.name = arguments.name;
    options.generate_name = arguments.generate_name;
    options.labels = arguments.label.into_iter().collect();
    options.annotations = arguments.annotation.into_iter().collect();
    let read =
        arguments.reading.building(if arguments.build { Building::Everything } else { Building::Nothing });
    let sources = sources(&arguments.paths);
    if !arguments.as_stored && !sources.is_empty() {
        return print_each(
            &Stream::new(&sources, &read, &options, Parsing::Manifests, &schemas)?,
            arguments.output,
            console,
        );
    }
    let mut loaded = kmanifest_host::load(&sources, &read, &options, &schemas)?;
    if arguments.as_stored {
        arguments.schemas.add_from_catalogs(loaded.manifests(), &mut schemas, &arguments.reading, console)?;
        let (mut validator, plain) =
            (Validator::new(&schemas, &ValidateOptions::default()), arguments.reading.load_options());
        for existing in load_counterparts(&arguments.existing, &read, &plain, &schemas, console)? {
            validator.add_existing(existing)?;
        }
        loaded = validator.as_stored(loaded);
    }
    let objects = manifests(loaded, console).into_iter().map(Manifest::into_object);
    arguments.output.print(objects, console);
    Ok(())
}

fn print_each(stream: &Stream, format: ObjectFormat, console: &mut Console) -> Result<(), Error> {
    let mut printer = ObjectPrinter::new(format);
    stream.each(|manifest| format.text(manifest.object()), |text| printer.add(&text, console))?;
    printer.finish(console);
    console.report_loading(stream)
}
