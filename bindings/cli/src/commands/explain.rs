//! `kmanifest explain`

use clap::ValueEnum;
use clap::builder::ArgPredicate;
use kmanifest::cluster::{Client, Request};
use kmanifest::editor::{Explanation, explain, kind_named};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use serde_json::Value;

use crate::arguments::{Reading, SchemaArguments};
use crate::cluster::ClusterArguments;
use crate::console::{Console, printable};
use crate::settings::SettingsArguments;

const EXAMPLES: &str = "\
Examples:
  kmanifest explain Deployment.spec.strategy
  kmanifest explain hpa.spec --api-version autoscaling/v1 --kubernetes-version 1.32
  kmanifest explain certificates.cert-manager.io.spec --schema crds/
  kmanifest explain pod.spec.containers --from-cluster";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
// Neither changes what a kind is.
#[command(mut_arg("in_memory", |it| it.hide(true)), mut_arg("namespace", |it| it.hide(true)))]
pub(crate) struct Arguments {
    /// A kind, plural or short name, optionally followed by its API group and a field path
    #[arg(value_name = "KIND[.FIELD]...")]
    name: String,
    /// The API version or API group of the kind [default: its most stable version]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,
    /// Read the schema and its descriptions from the cluster. --kubeconfig and --context imply this
    #[arg(long, conflicts_with = "in_memory", default_value_ifs = [
        ("kubeconfig", ArgPredicate::IsPresent, "true"),
        ("context", ArgPredicate::IsPresent, "true"),
    ])]
    from_cluster: bool,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    cluster: Box<ClusterArguments>,
    #[command(flatten)]
    settings: SettingsArguments,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(mut arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    arguments.settings.load(&[])?.add_schemas(&mut arguments.schemas);
    let explanation = if arguments.from_cluster {
        explain_from_cluster(&arguments, console)?
    } else {
        explain_offline(&arguments, console)?
    };
    match arguments.output {
        Format::Json => console.print_json(&explanation),
        Format::Text => {
            explanation.to_string().lines().for_each(|line| console.say(printable(&line.replace('\t', "  "))))
        }
    }
    Ok(())
}

fn explain_offline(arguments: &Arguments, console: &mut Console) -> Result<Explanation, Error> {
    let (name, api_version) = (&arguments.name, arguments.api_version.as_deref());
    let mut schemas = arguments.schemas.load_described(Schemas::default(), &arguments.reading)?;
    let known = explain(name, api_version, &schemas);
    let wanted = match &known {
        Ok(found) => found.description.is_none().then_some((found.api_version.as_str(), found.kind.as_str())),
        Err(error) => {
            api_version.zip(name.split(['.', '[']).next()).filter(|_| error.code() == Code::UnknownKind)
        }
    };
    let catalogs = arguments.schemas.catalogs()?;
    let Some((version, kind)) = wanted.filter(|_| !catalogs.is_empty()) else {
        return known.map_err(|error| {
            match error.code() == Code::UnknownKind && api_version.is_none() && !catalogs.is_empty() {
                true => with_more_help(error, "to look it up in a catalogue, add `--api-version`"),
                false => error,
            }
        });
    };
    console.report_or_fail(catalogs.add_described(
        version,
        kind,
        &mut schemas,
        &arguments.reading.side_read_options(),
    ))?;
    explain(name, api_version, &schemas)
}

fn with_more_help(error: Error, more: &str) -> Error {
    let help = Vec::from_iter(error.diagnostic().help.as_deref().into_iter().chain([more])).join("; ");
    error.with_help(help)
}

fn explain_from_cluster(arguments: &Arguments, console: &mut Console) -> Result<Explanation, Error> {
    let (name, api_version) = (&arguments.name, arguments.api_version.as_deref());
    let (version, resource, fields, document) =
        arguments.cluster.run(arguments.cluster.options(None), console, async |client: &Client| {
            let served = client.discovery().await?.resources;
            let (resource, fields) = kind_named(name, api_version, &Vec::from_iter(&served))?;
            Ok((
                client.version().await?,
                resource.clone(),
                fields,
                fetch_openapi(client, &resource.api_version).await?,
            ))
        })?;
    let (bundled, _) = Schemas::nearest(&version).unwrap_or_default();
    let mut schemas = arguments.schemas.load_described(bundled, &arguments.reading)?;
    schemas.add(&document)?;
    explain(&format!("{}{fields}", resource.kind), Some(&resource.api_version), &schemas)
}

async fn fetch_openapi(client: &Client, api_version: &str) -> Result<Value, Error> {
    let fault = |code, reason: &str| Error::new(code, format!("the cluster's OpenAPI document {reason}"));
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let request = Request::new("GET", format!("/openapi/v3/{root}/{api_version}"));
    let read = async {
        let mut body = client.raw(request.with_header("Accept", "application/json")).await?.body;
        let mut bytes = Vec::new();
        while let Some(chunk) = body.next().await {
            bytes.extend(chunk.map_err(|_| fault(Code::Unreachable, "was cut off"))?);
            if bytes.len() > client.options().max_reply_bytes {
                return Err(fault(Code::LimitExceeded, "is larger than `--max-reply-bytes`"));
            }
        }
        serde_json::from_slice(&bytes).map_err(|_| fault(Code::ServerError, "is not JSON"))
    };
    let in_time = tokio::time::timeout(client.options().timeout, read).await;
    in_time.unwrap_or_else(|_| Err(fault(Code::Timeout, "did not arrive in time")))
}
