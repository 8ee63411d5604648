//! The arguments that say which files are read, and within which limits.

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;
use kmanifest::Error;
use kmanifest::manifest::{LoadOptions, Loaded};
use kmanifest::schema::Schemas;
use kmanifest::yaml::Limits;
use kmanifest_host::{Building, ReadOptions};

use super::sources;

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// In folders, read only the files that match this glob
    #[arg(long, value_name = "GLOB")]
    pub(crate) include: Vec<String>,
    /// In folders, skip the files and folders that match this glob
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    /// Set a variable for Flux's ${NAME} substitution
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub(crate) variables: Vec<(String, String)>,
    /// Allow kustomize to fetch remote bases
    #[arg(long)]
    allow_remote_bases: bool,
    #[arg(skip)]
    pub(crate) without_programs: bool,
    /// Stop a run of kustomize or Helm after this time
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = humantime::parse_duration, hide_short_help = true)]
    build_timeout: Duration,
    /// Accept an input that holds no objects
    #[arg(long)]
    pub(crate) allow_empty: bool,
    /// Skip files that hold no manifests, even if they are named on the command line
    #[arg(long, hide_short_help = true)]
    skip_other_files: bool,
    /// Stop fetching a URL after this time
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = humantime::parse_duration, hide_short_help = true)]
    url_timeout: Duration,
    /// Refuse a download that is larger than this
    #[arg(long, value_name = "BYTES", default_value_t = ReadOptions::default().max_url_bytes, hide_short_help = true)]
    max_url_bytes: u64,
    /// Refuse a YAML or JSON document that is larger than this
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().max_document_bytes, hide_short_help = true)]
    max_document_bytes: usize,
    /// Refuse a document that is nested deeper than this (at most 500)
    #[arg(long, value_name = "LEVELS", default_value_t = Limits::default().max_depth, hide_short_help = true)]
    max_depth: usize,
    /// Allow YAML aliases to expand to this many times the size of their document
    #[arg(long, value_name = "TIMES", default_value_t = Limits::default().max_alias_ratio, hide_short_help = true)]
    max_alias_ratio: usize,
    /// Allow YAML aliases to expand to this many nodes, whatever the ratio
    #[arg(long, value_name = "NODES", default_value_t = Limits::default().max_alias_nodes, hide_short_help = true)]
    max_alias_nodes: usize,
    /// Allow YAML aliases to expand to this many bytes, whatever the ratio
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
