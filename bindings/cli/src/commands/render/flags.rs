//! The flags of `kmanifest render`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use clap::{Args, ValueEnum};
use kmanifest::render::{Profile, RenderOptions};

use crate::arguments::{Masking, Reading, SchemaArguments};

const EXAMPLES: &str = "\
Examples:
  kmanifest render xr.yaml composition.yaml functions.yaml -o observed.yaml
  kmanifest render xr.yaml composition.yaml --xrd xrd.yaml --validate --schema crds/
  kmanifest render xr.yaml composition.yaml --expect golden.yaml
  kmanifest render xr.yaml composition.yaml --function function-kcl=localhost:9443
  kmanifest render App:example.com/v1:shop:storefront -k staging --trace";

#[derive(Args)]
#[command(
    after_help = EXAMPLES,
    args_override_self = true,
    mut_arg("max_depth", |flag| flag.long("max-yaml-depth")),
    mut_arg("include", |flag| flag.help("In folders of --compositions, read only the files that match")),
    mut_arg("exclude", |flag| flag.help("In folders of --compositions, leave out the files and folders that match")),
)]
pub(crate) struct Arguments {
    /// A file with the XR; with a cluster, also KIND:APIVERSION[:NAMESPACE]:NAME
    #[arg(value_name = "XR")]
    pub(super) composite: OsString,
    /// A file with the Composition; for function-pythonic, also a .py file or the path of a class
    pub(super) composition: Option<OsString>,
    /// A file or folder with the Functions [default: each step's input or name identifies its function]
    pub(super) functions: Option<OsString>,
    /// The releases of `crossplane render` whose behaviour to follow
    #[arg(long, default_value = "current")]
    profile: Release,
    /// The total time to wait for functions and the cluster
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = humantime::parse_duration)]
    pub(super) timeout: Duration,
    /// The time that templates see, in RFC 3339, or `now` [default: 2024-01-01T00:00:00Z]
    #[arg(long, value_name = "TIME", value_parser = moment)]
    now: Option<Duration>,
    /// The seed of the random values in templates
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    seed: u64,
    /// How many levels of XRs may be nested
    #[arg(long = "max-depth", value_name = "LEVELS", default_value_t = RenderOptions::default().max_depth)]
    max_nesting: usize,
    /// How many resources may be composed
    #[arg(long, value_name = "COUNT", default_value_t = RenderOptions::default().max_resources, hide_short_help = true)]
    max_resources: usize,
    #[command(flatten)]
    pub(super) inputs: InputFlags,
    #[command(flatten)]
    pub(super) output: OutputFlags,
    #[command(flatten)]
    pub(super) running: FunctionFlags,
    #[command(flatten)]
    pub(super) cluster: ClusterFlags,
    #[command(flatten)]
    pub(super) schemas: SchemaArguments,
    #[command(flatten)]
    pub(super) masking: Masking,
    #[command(flatten)]
    pub(super) reading: Reading,
    #[command(flatten)]
    pub(super) ignored: IgnoredFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Release {
    /// 2.3 and later
    Current,
    /// Up to 2.2
    Classic,
}

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub(super) struct InputFlags {
    /// The composed resources that exist, in a file or folder
    #[arg(short, long, value_name = "PATH")]
    pub(super) observed_resources: Vec<OsString>,
    /// Objects that functions may ask for, in a file or folder
    #[arg(short = 'e', long, visible_alias = "extra-resources", value_name = "PATH")]
    pub(super) required_resources: Vec<OsString>,
    /// A folder of OpenAPI v3 documents, with the schemas that functions may ask for
    #[arg(short = 's', long, value_name = "DIR")]
    pub(super) required_schemas: Vec<OsString>,
    /// Secrets for the credentials of steps, in a file or folder
    #[arg(long, value_name = "PATH")]
    pub(super) function_credentials: Vec<OsString>,
    /// Set a key of the first step's context from a YAML or JSON file
    #[arg(long, value_name = "KEY=PATH")]
    pub(super) context_files: Vec<String>,
    /// Set a key of the first step's context to YAML or JSON; this overrides --context-files
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) context_values: Vec<String>,
    /// The XRD, for the XR's defaults and layout
    #[arg(long, value_name = "PATH")]
    pub(super) xrd: Vec<OsString>,
    /// Compositions and XRDs with which to render nested XRs
    #[arg(long, value_name = "PATH")]
    pub(super) compositions: Vec<OsString>,
    /// The templates of steps whose source is FileSystem; DIRPATH is a step's `dirPath`
    #[arg(long, value_name = "[DIRPATH=]DIR")]
    pub(super) templates: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    /// Copy the spec and metadata of the input into the printed XR
    #[arg(short = 'x', long)]
    include_full_xr: bool,
    /// Add a document of the kind Result for each result
    #[arg(short = 'r', long)]
    include_function_results: bool,
    /// Add a document of the kind Context
    #[arg(short = 'c', long)]
    include_context: bool,
    /// Add a document of the kind Connection, with the XR's connection details as plain text
    #[arg(long)]
    include_connection_xr: bool,
    /// Check the XR and the composed resources against their schemas
    #[arg(long)]
    validate: bool,
    /// Show on standard error what each step does
    #[arg(long, visible_alias = "verbose")]
    trace: bool,
    /// Compare the documents with those of this file, and print only what differs
    #[arg(long, value_name = "FILE")]
    pub(super) expect: Option<OsString>,
    /// A field that --expect does not compare, such as Secret:data.password or metadata.name
    #[arg(long, value_name = "PATH", requires = "expect")]
    ignore: Vec<kmanifest::path::PathRule>,
}

#[derive(Args)]
#[command(next_help_heading = "Functions")]
pub(super) struct FunctionFlags {
    /// Call this function over plaintext gRPC, even if it is built in
    #[arg(long = "function", value_name = "NAME=HOST:PORT")]
    pub(super) addresses: Vec<String>,
    /// Call a Function whose runtime is Development at the address in its annotation
    #[arg(long)]
    pub(super) allow_development: bool,
    /// Set an annotation on every Function
    #[arg(short = 'a', long, value_name = "KEY=VALUE")]
    pub(super) function_annotations: Vec<String>,
    /// Run the code of function-python and function-pythonic steps, with no sandbox
    #[arg(long)]
    pub(super) allow_python: bool,
    /// Run the code of function-kcl steps, which can read and write files
    #[arg(long)]
    pub(super) allow_kcl: bool,
    /// Download the KCL sources and dependencies that have no local copy
    #[arg(long, requires = "allow_kcl")]
    pub(super) allow_kcl_fetch: bool,
    /// A local copy of a remote KCL source, or of a dependency by its name
    #[arg(long, value_name = "SOURCE=PATH")]
    pub(super) kcl_source: Vec<String>,
    /// The folder of a project's own KCL or Python function; NAME defaults to the folder's name
    #[arg(long, value_name = "[NAME=]DIR")]
    pub(super) function_folder: Vec<String>,
    /// A folder that function-pythonic's code imports from
    #[arg(long, value_name = "DIR")]
    pub(super) python_path: Vec<PathBuf>,
    /// Make function-pythonic render resources that have unknown values
    #[arg(short = 'u', long)]
    pub(super) render_unknowns: bool,
    /// Make function-pythonic behave as it does under Crossplane 1
    #[arg(long)]
    pub(super) crossplane_v1: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(super) struct ClusterFlags {
    /// Read the objects that were not given from the cluster of this kubeconfig context
    #[arg(short, long, value_name = "NAME")]
    pub(super) kube_context: Option<String>,
    /// Read the objects that were not given from the cluster of this kubeconfig file
    #[arg(long, value_name = "FILE")]
    pub(super) kubeconfig: Option<PathBuf>,
}

/// Those of `crossplane render` that concern Docker and projects.
#[derive(Args)]
pub(super) struct IgnoredFlags {
    #[arg(long, hide = true)]
    crossplane_version: Option<OsString>,
    #[arg(long, hide = true)]
    crossplane_image: Option<OsString>,
    #[arg(long, hide = true)]
    crossplane_binary: Option<OsString>,
    #[arg(long, hide = true)]
    crossplane_docker_network: Option<OsString>,
    #[arg(short = 'f', long, hide = true)]
    project_file: Option<OsString>,
    #[arg(long, hide = true)]
    cache_dir: Option<OsString>,
    #[arg(long, hide = true)]
    max_concurrency: Option<OsString>,
}

impl IgnoredFlags {
    pub(super) fn given(&self) -> impl Iterator<Item = &str> {
        let all = [
            ("--crossplane-version", &self.crossplane_version),
            ("--crossplane-image", &self.crossplane_image),
            ("--crossplane-binary", &self.crossplane_binary),
            ("--crossplane-docker-network", &self.crossplane_docker_network),
            ("--project-file", &self.project_file),
            ("--cache-dir", &self.cache_dir),
            ("--max-concurrency", &self.max_concurrency),
        ];
        all.into_iter().filter(|(_, value)| value.is_some()).map(|(flag, _)| flag)
    }
}

impl ClusterFlags {
    pub(super) fn is_wanted(&self) -> bool {
        self.kube_context.is_some() || self.kubeconfig.is_some()
    }
}

impl Arguments {
    pub(super) fn options(&self) -> RenderOptions {
        let mut options = RenderOptions::default();
        options.profile = match self.profile {
            Release::Current => Profile::Current,
            Release::Classic => Profile::Classic,
        };
        options.include_full_xr = self.output.include_full_xr;
        options.include_function_results = self.output.include_function_results;
        options.include_context = self.output.include_context;
        options.include_connection_xr = self.output.include_connection_xr;
        options.validate = self.output.validate;
        options.ignore.clone_from(&self.output.ignore);
        options.trace = self.output.trace;
        options.now = self.now.unwrap_or(options.now);
        options.seed = self.seed;
        options.max_depth = self.max_nesting;
        options.max_resources = self.max_resources;
        options.sensitive.clone_from(&self.masking.sensitive);
        options.visible.clone_from(&self.masking.visible);
        options.show_secrets = self.masking.show_secrets;
        options
    }
}

fn moment(text: &str) -> Result<Duration, &'static str> {
    let time = if text == "now" { Some(SystemTime::now()) } else { humantime::parse_rfc3339_weak(text).ok() };
    time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok())
        .ok_or("expected `now`, or a time in UTC such as `2024-01-01T00:00:00Z`")
}
