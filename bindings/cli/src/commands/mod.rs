//! One module for each command.

mod apply;
mod completions;
mod delete;
mod diff;
mod edit;
mod explain;
mod fingerprint;
mod get;
mod import;
mod load;
mod lsp;
mod merge;
mod query;
mod redact;
mod render;
mod rewriting;
mod schemas;
mod serve;
mod template;
mod validate;
mod wait;

use clap::Subcommand;
use kmanifest::Error;

use crate::Extensions;
use crate::console::Console;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check manifests as the API server would, without a cluster
    Validate(validate::Arguments),
    /// Show how manifests differ from a cluster, a dump or an earlier version
    Diff(diff::Arguments),
    /// Apply manifests to a cluster, in dependency order
    Apply(apply::Arguments),
    /// Wait until objects are ready, are deleted or meet a condition
    Wait(wait::Arguments),
    /// Delete the objects that manifests describe from a cluster
    Delete(delete::Arguments),
    /// Print objects from a cluster
    Get(get::Arguments),
    /// Print manifests and state records for objects that a cluster already has
    Import(import::Arguments),
    /// Print the resources that a Crossplane Composition creates for a composite resource
    Render(Box<render::Arguments>),
    /// Render Jinja templates into manifests
    Template(template::Arguments),
    /// Save schemas from a cluster or a catalogue, to validate offline
    Schemas(schemas::Arguments),
    /// Print manifests as kubectl reads them, with Lists flattened
    Load(load::Arguments),
    /// Print the values that a JSONPath query selects from manifests
    Query(query::Arguments),
    /// Print manifests with Secret values and other credentials masked
    Redact(redact::Arguments),
    /// Patch manifests as `kubectl patch` does
    Merge(merge::Arguments),
    /// Print a hash of the fields that each manifest sets, to detect drift later
    Fingerprint(fingerprint::Arguments),
    /// Change fields in a file, and keep its comments and layout
    Edit(edit::Arguments),
    /// Describe a kind or one of its fields
    Explain(explain::Arguments),
    /// Run a language server for editors, on standard input and output
    Lsp(lsp::Arguments),
    /// Serve an in-memory cluster on a loopback port, for tests
    Serve(serve::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(self, extensions: Extensions, console: &mut Console) -> Result<(), Error> {
        match self {
            Self::Validate(arguments) => validate::run(arguments, console),
            Self::Diff(arguments) => diff::run(arguments, console),
            Self::Apply(arguments) => apply::run(arguments, console),
            Self::Wait(arguments) => wait::run(arguments, console),
            Self::Delete(arguments) => delete::run(arguments, console),
            Self::Get(arguments) => get::run(arguments, console),
            Self::Import(arguments) => import::run(arguments, console),
            Self::Render(arguments) => render::run(&arguments, extensions, console),
            Self::Template(arguments) => template::run(arguments, console),
            Self::Schemas(arguments) => schemas::run(arguments, console),
            Self::Load(arguments) => load::run(arguments, console),
            Self::Query(arguments) => query::run(arguments, console),
            Self::Redact(arguments) => redact::run(arguments, console),
            Self::Merge(arguments) => merge::run(arguments, console),
            Self::Fingerprint(arguments) => fingerprint::run(arguments, console),
            Self::Edit(arguments) => edit::run(arguments, console),
            Self::Explain(arguments) => explain::run(arguments, console),
            Self::Lsp(arguments) => lsp::run(arguments, console),
            Self::Serve(arguments) => serve::run(&arguments, console),
            Self::Completions(arguments) => {
                completions::run(&arguments, console);
                Ok(())
            }
        }
    }
}
