//! `kmanifest edit`

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::slice;

use kmanifest::edit::{Change, EditOptions, edit};
use kmanifest::manifest::load;
use kmanifest::path::{PathError, PathRule};
use kmanifest::{Code, Error};

use super::{merge, rewriting};
use crate::arguments::{Reading, SchemaArguments, refuse_second_stdin, sources};
use crate::console::{Console, printable};

const EXAMPLES: &str = "\
The changes are applied in this order: --patch, --delete, --set.

Examples:
  kmanifest edit web.yaml --set 'spec.template.spec.containers[name=app].image=shop:2' --in-place
  kmanifest edit shop.yaml --kind Deployment --name web --delete spec.replicas
  kmanifest edit shop.yaml --set metadata.labels.app.kubernetes.io/version=1.10 --all
  kmanifest edit shop.yaml --patch production.patch.yaml";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("changes").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A YAML or JSON file, or - for standard input
    file: PathBuf,
    /// Set a field. The value is read as the type that the field has in its schema
    #[arg(long, value_name = "PATH=VALUE", group = "changes")]
    set: Vec<String>,
    /// Remove a field or an item of a list
    #[arg(long, value_name = "PATH", group = "changes")]
    delete: Vec<PathRule>,
    /// Apply the patches in this file, each to the object with the same kind, namespace and name
    #[arg(long, value_name = "FILE", group = "changes")]
    patch: Vec<OsString>,
    /// The format of the patches
    #[arg(long = "type", value_name = "TYPE", default_value = "strategic")]
    patch_type: merge::Type,
    /// Write the result to the file, instead of printing it
    #[arg(short, long)]
    in_place: bool,
    /// Change only objects of this kind
    #[arg(long)]
    kind: Option<String>,
    /// Change only objects with this name
    #[arg(long)]
    name: Option<String>,
    /// Change only objects whose metadata.namespace is this
    #[arg(short, long)]
    namespace: Option<String>,
    /// Change only objects that match this label selector, such as app=shop
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// If a change matches several objects, apply it to all of them
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let (file, reading) = (&arguments.file, &arguments.reading);
    refuse_second_stdin(&[slice::from_ref(&file.into()), &arguments.patch, &arguments.schemas.sources])?;
    let is_stdin = file.as_os_str() == "-";
    if is_stdin && arguments.in_place {
        return Err(Error::new(Code::InvalidArgument, "`--in-place` needs a file, not standard input"));
    }
    let changes = changes(&arguments, console)?;
    let content = if is_stdin { read_stdin()? } else { rewriting::read(file)? };
    let mut schemas = arguments.schemas.load(reading)?;
    let loaded = load(content.clone(), &reading.load_options(), &schemas);
    console.learn(&loaded);
    arguments.schemas.add_from_catalogs(loaded.manifests(), &mut schemas, reading, console)?;

    let mut options = EditOptions::default();
    (options.kind, options.name, options.namespace) = (arguments.kind, arguments.name, arguments.namespace);
    (options.selector, options.all) = (arguments.selector, arguments.all);
    options.file = Some(if is_stdin { "<stdin>".to_owned() } else { file.to_string_lossy().into_owned() });
    let edited = match edit(&content, &changes, &options, &schemas) {
        Ok(edited) => edited,
        Err(error) => {
            console.report([error.diagnostic()]);
            return Ok(());
        }
    };
    console.report(&edited.warnings);
    if !arguments.in_place {
        console.print_bytes(&edited.content);
    } else if edited.content != content {
        rewriting::replace(file, &edited.content)?;
        edited.changed.iter().for_each(|id| console.remark(printable(&format!("changed {id}"))));
    }
    Ok(())
}

fn changes(arguments: &Arguments, console: &mut Console) -> Result<Vec<Change>, Error> {
    let (reading, mut changes) = (&arguments.reading, Vec::new());
    for patch in arguments.patch.chunks(1) {
        let loaded = kmanifest_host::load_data(
            &sources(patch),
            &reading.side_read_options(),
            &reading.load_options(),
        )?;
        console.learn(&loaded);
        changes.extend(
            loaded.into_manifests()?.into_iter().map(|it| Change::Patch(it, arguments.patch_type.into())),
        );
    }
    changes.extend(arguments.delete.iter().cloned().map(Change::Delete));
    for (number, assignment) in (1..).zip(&arguments.set) {
        // A path may have a `=` of its own, between brackets. No message repeats the value, which may be secret.
        let is_outside =
            |at: &usize| assignment[..*at].matches('[').count() <= assignment[..*at].matches(']').count();
        let refuse = |problem: String| {
            Error::new(Code::InvalidArgument, format!("`--set` number {number}: {problem}"))
        };
        let at = assignment.match_indices('=').map(|(at, _)| at).find(is_outside);
        let at = at.ok_or_else(|| refuse("expected PATH=VALUE".to_owned()))?;
        let path = assignment[..at].parse().map_err(|error: PathError| refuse(error.to_string()))?;
        changes.push(Change::SetTyped(path, assignment[at + 1..].to_owned()));
    }
    Ok(changes)
}

fn read_stdin() -> Result<Vec<u8>, Error> {
    let mut content = Vec::new();
    let read = std::io::stdin().read_to_end(&mut content);
    read.map(|_| content)
        .map_err(|error| Error::new(Code::Unreadable, format!("standard input cannot be read: {error}")))
}
