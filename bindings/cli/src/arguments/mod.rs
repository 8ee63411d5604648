//! Arguments that several commands share.

mod schemas;

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use clap::{Args, ValueEnum};
use kmanifest::manifest::{Entry, LoadOptions, Loaded, Manifest};
use kmanifest::path::PathRule;
use kmanifest::redact::Redactor;
use kmanifest::schema::Schemas;
use kmanifest::yaml::{self, Limits};
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::{Building, ReadOptions, Source};
use serde_json::Value;

use crate::console::Console;
pub(crate) use schemas::SchemaArguments;

pub(crate) const PATHS_HELP: &str = "Files, folders, URLs, or - for standard input";
const MOST_KEY_BYTES: usize = 1 << 20;

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// In folders, read only the files that match
    #[arg(long, value_name = "GLOB")]
    pub(crate) include: Vec<String>,
    /// In folders, leave out the files and folders that match
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    /// A value for Flux's ${NAME}
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub(crate) variables: Vec<(String, String)>,
    /// Let kustomize fetch the bases that a kustomization names by URL
    #[arg(long)]
    allow_remote_bases: bool,
    #[arg(skip)]
    pub(crate) without_programs: bool,
    /// The time that one run of kustomize or Helm may take
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = humantime::parse_duration, hide_short_help = true)]
    build_timeout: Duration,
    /// Accept an input that holds no objects
    #[arg(long)]
    pub(crate) allow_empty: bool,
    /// Skip named files that hold no manifests, as is done in folders
    #[arg(long, hide_short_help = true)]
    skip_other_files: bool,
    /// The time that fetching a URL may take
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = humantime::parse_duration, hide_short_help = true)]
    url_timeout: Duration,
    /// The size of a URL's content
    #[arg(long, value_name = "BYTES", default_value_t = ReadOptions::default().max_url_bytes, hide_short_help = true)]
    max_url_bytes: u64,
    /// The size of one document
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_document_bytes, hide_short_help = true)]
    max_document_bytes: usize,
    /// Levels of nesting, up to 500
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::default().max_depth, hide_short_help = true)]
    max_depth: usize,
    /// Aliases may expand to this many times a document's own size
    #[arg(long, value_name = "TIMES", default_value_t = Limits::default().max_alias_ratio, hide_short_help = true)]
    max_alias_ratio: usize,
    /// Aliases may always expand to this many nodes
    #[arg(long, value_name = "NODES", default_value_t = Limits::default().max_alias_nodes, hide_short_help = true)]
    max_alias_nodes: usize,
    /// Aliases may always expand to this many bytes
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_alias_bytes, hide_short_help = true)]
    max_alias_bytes: usize,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Reading {
    pub(crate) fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.limits.max_document_bytes = self.max_document_bytes;
        options.limits.max_depth = self.max_depth;
        options.limits.max_alias_ratio = self.max_alias_ratio;
        options.limits.max_alias_nodes = self.max_alias_nodes;
        options.limits.max_alias_bytes = self.max_alias_bytes;
        options
    }

    /// For the main input and its older version, which are what the globs are about.
    pub(crate) fn read_options(&self) -> ReadOptions {
        let mut options = self.side_read_options();
        options.include.clone_from(&self.include);
        options.exclude.clone_from(&self.exclude);
        options.skip_other_files = self.skip_other_files;
        options.variables = self.variables.iter().cloned().collect();
        options
    }

    /// The same, where kustomizations and charts stand for their builds.
    pub(crate) fn building(&self, building: Building) -> ReadOptions {
        let mut options = self.read_options();
        options.building = building;
        options.progress = crate::activity::watch();
        options.allow_remote_bases = self.allow_remote_bases;
        options.without_programs = self.without_programs;
        options.build_timeout = self.build_timeout;
        options
    }

    /// For schemas, patches and live objects.
    pub(crate) fn side_read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.url_timeout = self.url_timeout;
        options.max_url_bytes = self.max_url_bytes;
        options
    }

    pub(crate) fn load(&self, paths: &[OsString], schemas: &Schemas) -> Result<Loaded, Error> {
        kmanifest_host::load(&sources(paths), &self.read_options(), &self.load_options(), schemas)
    }
}

pub(crate) fn sources(paths: &[OsString]) -> Vec<Source> {
    paths.iter().map(Source::parse).collect()
}

/// Standard input would be empty the second time, and so pass for an input with no objects.
pub(crate) fn refuse_second_stdin(groups: &[&[OsString]]) -> Result<(), Error> {
    match groups.iter().copied().flatten().filter(|path| *path == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Error::new(
            Code::InvalidArgument,
            "`-` is given twice, but standard input can be read only once",
        )),
    }
}

/// For the objects that manifests are compared with, or checked against.
pub(crate) fn load_counterparts(
    paths: &[OsString],
    read: &ReadOptions,
    options: &LoadOptions,
    schemas: &Schemas,
    console: &mut Console,
) -> Result<Vec<Manifest>, Error> {
    let loaded = kmanifest_host::load(&sources(paths), read, options, schemas)?;
    // Without its counterpart, an object would be reported as missing.
    if let Some(unreadable) = loaded.diagnostics().find(|finding| finding.code == Code::Unreadable) {
        return Err(unreadable.clone().into());
    }
    Ok(manifests(loaded, console))
}

/// Reports what loading found, and gives the objects that loaded.
pub(crate) fn manifests(loaded: Loaded, console: &mut Console) -> Vec<Manifest> {
    if loaded.diagnostics().next().is_some() {
        console.learn(&loaded);
    }
    console.report(loaded.diagnostics());
    loaded
        .entries
        .into_iter()
        .filter_map(|entry| if let Entry::Object(manifest) = entry { Some(manifest) } else { None })
        .collect()
}

#[derive(Args)]
#[command(next_help_heading = "Secrets")]
pub(crate) struct Masking {
    /// A field to mask besides credentials and Secret values, such as ConfigMap:data.licence
    #[arg(long, value_name = "PATH")]
    pub(crate) sensitive: Vec<PathRule>,
    /// A field not to mask, such as Secret:data.username
    #[arg(long, value_name = "PATH")]
    pub(crate) visible: Vec<PathRule>,
    /// Show sensitive values; source lines stay masked
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

impl Masking {
    pub(crate) fn apply_to(&self, console: &mut Console) {
        console.redactor = Redactor::new(&self.sensitive).showing(&self.visible);
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ObjectFormat {
    Yaml,
    Json,
}

impl ObjectFormat {
    pub(crate) fn print(self, objects: &[Value], console: &mut Console) {
        match self {
            Self::Yaml => console.print(yaml::write_all(objects)),
            Self::Json => console.print_json(&objects),
        }
    }
}

/// A key is the file's bytes without the line end that editors and `echo` add.
pub(crate) fn read_key(file: &Path) -> Result<Vec<u8>, Error> {
    let fault = |code, message: String| Diagnostic::error(code, message).in_file(file.display().to_string());
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|file| file.take(MOST_KEY_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(Code::Unreadable, format!("the key cannot be read: {error}")))?;
    if bytes.len() > MOST_KEY_BYTES {
        let message = format!("the key is larger than the limit of {MOST_KEY_BYTES} bytes");
        return Err(fault(Code::LimitExceeded, message).into());
    }
    match bytes.strip_suffix(b"\r\n").or(bytes.strip_suffix(b"\n")).unwrap_or(&bytes) {
        [] => Err(fault(Code::InvalidArgument, "the key file is empty".into()).into()),
        key => Ok(key.to_vec()),
    }
}
