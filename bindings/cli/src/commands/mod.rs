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
mod live;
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
    /// Check manifests as the API server would
    Validate(validate::Arguments),
    /// Show where live objects depart from their manifests
    Diff(diff::Arguments),
    /// Take manifests to a cluster, in the right order
    Apply(apply::Arguments),
    /// Wait until objects are ready, or in another state
    Wait(wait::Arguments),
    /// Delete the objects of manifests from a cluster
    Delete(delete::Arguments),
    /// Print live objects
    Get(get::Arguments),
    /// Print manifests of live objects, and records to track them by
    Import(import::Arguments),
    /// Print what a Crossplane Composition composes for an XR
    Render(Box<render::Arguments>),
    /// Print what Jinja templates give for a set of values
    Template(template::Arguments),
    /// Pull a cluster's schemas, to check manifests without it
    Schemas(schemas::Arguments),
    /// Print manifests as kubectl reads them, with Lists flattened
    Load(load::Arguments),
    /// Print what a JSONPath query finds in manifests
    Query(query::Arguments),
    /// Print manifests with Secret values masked
    Redact(redact::Arguments),
    /// Patch manifests as `kubectl patch` does
    Merge(merge::Arguments),
    /// Hash what the manifests set, to store now and compare later
    Fingerprint(fingerprint::Arguments),
    /// Change fields in a file, and keep its comments and layout
    Edit(edit::Arguments),
    /// Describe a kind or one of its fields
    Explain(explain::Arguments),
    /// Serve an editor as a language server, on standard input and output
    Lsp(lsp::Arguments),
    /// Serve an in-memory cluster on a loopback port, for tests
    Serve(serve::Arguments),
    /// Print a script that completes these commands in a shell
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
