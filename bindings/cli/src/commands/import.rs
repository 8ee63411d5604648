//! `kmanifest import`

use std::path::PathBuf;

use clap::ValueEnum;
use kmanifest::cluster::{ApplyOptions, Client, Imported, ObjectRef, Record, RecordKey};
use kmanifest::manifest::ObjectId;
use kmanifest::path::PathRule;
use kmanifest::redact::Redactor;
use kmanifest::{Code, Diagnostic, Error, yaml};
use serde::Serialize;
use serde_json::{Value, json};

use crate::arguments::{Masking, read_key};
use crate::cluster::ClusterArguments;
use crate::console::{Console, counted};

const EXAMPLES: &str = "\
Examples:
  kmanifest import apps/v1//Deployment//web//shop v1//Service//web//shop > web.yaml
  kmanifest import v1//Secret//db -n shop --show-secrets > db.yaml
  kmanifest import v1//Namespace//shop --key-file hash.key -o json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The objects to import, each as apiVersion//kind//name[//namespace]
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Leave this field out of the records, such as Deployment:spec.replicas
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<PathRule>,
    /// A file with the key for the hashes in records; an object with credentials needs one
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Hash credentials without a key, although a short one can then be guessed from its record
    #[arg(long)]
    unkeyed: bool,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Format,
    #[command(flatten)]
    cluster: ClusterArguments,
    #[command(flatten)]
    masking: Masking,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Print only the manifests
    Yaml,
    /// Print a row for each object, with its record and its manifest
    Json,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    id: ObjectId,
    status: &'static str,
    record: Option<Record>,
    manifest: Option<Value>,
    /// Whether the manifest has masks in place of values.
    masked: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Row {
    fn imported(Imported { record, manifest, .. }: Imported, redactor: Option<&Redactor>) -> Self {
        let masked = redactor.map(|redactor| redactor.redact(&manifest)).filter(|masked| *masked != manifest);
        Self {
            id: ObjectId::from(&record.target()),
            status: "imported",
            record: Some(record),
            masked: masked.is_some(),
            manifest: masked.or(Some(manifest)),
            diagnostics: Vec::new(),
        }
    }

    fn failed(target: &ObjectRef, error: Error) -> Self {
        let diagnostics = vec![error.into()];
        Self { id: target.into(), status: "failed", record: None, manifest: None, masked: false, diagnostics }
    }
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    let Arguments { ids, ignore, key_file, unkeyed, output, cluster, masking } = arguments;
    masking.apply_to(console);
    let targets = ids.iter().map(|id| ObjectRef::from_import_id(id)).collect::<Result<Vec<_>, _>>()?;
    let mut options = ApplyOptions::default();
    options.ignore = ignore;
    // The YAML has no records, so it gives no hash away.
    options.unkeyed = unkeyed || matches!(output, Format::Yaml);
    options.record_key = key_file.as_deref().map(read_key).transpose()?.map(RecordKey::new).transpose()?;
    let redactor = (!masking.show_secrets).then(|| console.redactor.clone());

    let rows = cluster.run(cluster.options(Some(&masking)), console, async |client: &Client| {
        let mut rows = Vec::new();
        for (id, target) in ids.iter().zip(&targets) {
            rows.push(match client.import(id, &options).await {
                Ok(imported) => Row::imported(imported, redactor.as_ref()),
                Err(error) if is_about_the_object(error.code()) => Row::failed(target, error),
                Err(error) => return Err(error),
            });
        }
        Ok(rows)
    })?;
    console.report(rows.iter().flat_map(|row| &row.diagnostics));
    if let masked @ 1.. = rows.iter().filter(|row| row.masked).count() {
        let count = counted(masked, "manifest");
        console.remark(format_args!(
            "values are masked in {count}; pass --show-secrets to get manifests that can be applied"
        ));
    }
    match output {
        Format::Json => console.print_json(&json!({"resources": rows})),
        Format::Yaml => console
            .print(yaml::write_all(&rows.into_iter().filter_map(|row| row.manifest).collect::<Vec<_>>())),
    }
    Ok(())
}

fn is_about_the_object(code: Code) -> bool {
    matches!(
        code,
        Code::NotFound
            | Code::UnknownKind
            | Code::AccessDenied
            | Code::Unsupported
            | Code::InvalidArgument
            | Code::UnkeyedSecret
    )
}
