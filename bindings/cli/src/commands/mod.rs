//! One module for each command.

mod diff;
mod fingerprint;
mod live;
mod load;
mod merge;
mod redact;
mod validate;

use clap::Subcommand;
use kmanifest::Error;

use crate::console::Console;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check manifests as the API server would
    Validate(validate::Arguments),
    /// Show where live objects depart from their manifests
    Diff(diff::Arguments),
    /// Print manifests as kubectl reads them, with Lists flattened
    Load(load::Arguments),
    /// Print manifests with Secret values masked
    Redact(redact::Arguments),
    /// Patch manifests as `kubectl patch` does
    Merge(merge::Arguments),
    /// Hash what the manifests set, to store now and compare later
    Fingerprint(fingerprint::Arguments),
}

impl Command {
    pub(crate) fn run(self, console: &mut Console) -> Result<(), Error> {
        match self {
            Self::Validate(arguments) => validate::run(arguments, console),
            Self::Diff(arguments) => diff::run(arguments, console),
            Self::Load(arguments) => load::run(arguments, console),
            Self::Redact(arguments) => redact::run(arguments, console),
            Self::Merge(arguments) => merge::run(arguments, console),
            Self::Fingerprint(arguments) => fingerprint::run(arguments, console),
        }
    }
}
