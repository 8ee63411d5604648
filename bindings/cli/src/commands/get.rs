//! `kmanifest get`

use std::ffi::OsString;

use clap::Args;
use kmanifest::cluster::{Client, ObjectRef, Query};
use kmanifest::manifest::{Loaded, ObjectId};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};
use serde_json::{Value, json};

use crate::arguments::{Reading, manifests};
use crate::cluster::ClusterArguments;
use crate::console::Console;
use crate::objects::ObjectFormat;
use crate::targets;

const EXAMPLES: &str = "\
Examples:
  kmanifest get deploy/ > live.yaml
  kmanifest get deployment storefront -n shop
  kmanifest get pods -A -l app=storefront -o json
  kmanifest get --everything -n shop | kmanifest redact -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// What to get: manifests (files, folders, URLs or -), KIND/NAME, or a KIND with optional names
    #[arg(value_name = "TARGET", required_unless_present = "everything")]
    targets: Vec<OsString>,
    /// List the objects of every kind
    #[arg(long, conflicts_with_all = ["targets", "field_selector"])]
    everything: bool,
    /// List objects in all namespaces
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// List only the objects that match this label selector, such as app=shop
    #[arg(short = 'l', long, value_name = "LABELS")]
    selector: Option<String>,
    /// List only the objects that match this field selector, such as status.phase=Running
    #[arg(long, value_name = "FIELDS")]
    field_selector: Option<String>,
    /// Include `metadata.managedFields` in the output
    #[arg(long)]
    show_managed_fields: bool,
    /// The output format; JSON has a row for each object
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: ObjectFormat,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    reading: Reading,
}

/// The objects that were asked for, and what could not be read.
#[derive(Default)]
struct Found {
    rows: Vec<(ObjectId, Option<Value>)>,
    findings: Vec<Diagnostic>,
}

impl Found {
    fn listed(objects: Vec<Value>, findings: Vec<Diagnostic>) -> Self {
        Self {
            rows: objects.into_iter().map(|object| (ObjectId::of(&object), Some(object))).collect(),
            findings,
        }
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    // After a bare kind come names, whatever files there are.
    let by_kind = arguments
        .targets
        .first()
        .is_some_and(|first| !targets::is_source(first) && !first.to_string_lossy().contains('/'));
    let (paths, words): (Vec<_>, Vec<_>) =
        arguments.targets.iter().cloned().partition(|word| !by_kind && targets::is_source(word));
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let loaded = targets::load(&paths, &arguments.reading, &Schemas::default())?;
    let mut loaded: Loaded =
        manifests(loaded, console).into_iter().map(kmanifest::manifest::Entry::Object).collect();
    let mut found = arguments.cluster.run(arguments.cluster.options(None), console, async |client| {
        match words.split_first() {
            None if arguments.everything => {
                let namespace = (!arguments.all_namespaces).then(|| client.namespace());
                let all = client.everything(namespace, arguments.selector.as_deref()).await?;
                Ok(Found::listed(all.objects, all.warnings))
            }
            Some((kind, [])) if by_kind => list(client, kind, &arguments).await,
            _ if arguments.all_namespaces
                || arguments.selector.is_some()
                || arguments.field_selector.is_some() =>
            {
                Err(Error::new(
                    Code::InvalidArgument,
                    "a selector or `-A` needs exactly one kind, and no names or manifests",
                ))
            }
            first => {
                let of_kind = first
                    .filter(|_| by_kind)
                    .map(|(kind, names)| names.iter().map(|name| format!("{kind}/{name}")).collect());
                targets::add_named(client, &of_kind.unwrap_or_else(|| words.clone()), &mut loaded).await?;
                each(client, &loaded).await
            }
        }
    })?;
    console.report(&found.findings);
    let objects = found.rows.iter_mut().filter_map(|(_, object)| object.as_mut());
    for metadata in objects.filter_map(|object| object.get_mut("metadata")?.as_object_mut()) {
        metadata.retain(|field, _| field != "managedFields" || arguments.show_managed_fields);
    }
    print(found, arguments.output, console);
    Ok(())
}

async fn list(client: &Client, kind: &str, arguments: &Arguments) -> Result<Found, Error> {
    let resource = client.resource_named(kind).await?;
    let mut query = Query::new(&resource.api_version, &resource.kind);
    query.all_namespaces = arguments.all_namespaces;
    query.label_selector.clone_from(&arguments.selector);
    query.field_selector.clone_from(&arguments.field_selector);
    Ok(Found::listed(client.list(&query).await?.items, Vec::new()))
}

async fn each(client: &Client, loaded: &Loaded) -> Result<Found, Error> {
    let mut found = Found::default();
    for manifest in loaded.manifests() {
        let (id, target) = (manifest.id(), ObjectRef::of(manifest.object())?);
        let object = match client.get(&target).await {
            Err(error) if !matches!(error.code(), Code::UnknownKind | Code::MissingName) => {
                return Err(error);
            }
            Ok(Some(object)) => Ok(object),
            Ok(None) => Err(Diagnostic::error(Code::NotFound, format!("{target} does not exist"))),
            Err(error) => Err(error.into()),
        };
        let object = object.map_err(|finding| found.findings.push(manifest.place(finding))).ok();
        found.rows.push((id, object));
    }
    Ok(found)
}

fn print(found: Found, format: ObjectFormat, console: &mut Console) {
    let row = |(id, object): (ObjectId, Option<Value>)| {
        let mut row = json!(id);
        row["status"] = json!(if object.is_some() { "found" } else { "absent" });
        row["object"] = object.into();
        row
    };
    match format {
        ObjectFormat::Json => {
            console.print_json(&json!({"resources": found.rows.into_iter().map(row).collect::<Value>()}))
        }
        ObjectFormat::Yaml => format.print(found.rows.into_iter().filter_map(|(_, object)| object), console),
    }
}
