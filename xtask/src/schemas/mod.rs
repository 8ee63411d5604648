//! Generates the schema bundle by asking one real API server after another.

mod bundle;
mod discovery;
mod openapi;
mod zero_values;

use std::fs;

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::control_plane::{ControlPlane, Options};

use bundle::Bundle;
use discovery::Resource;
use openapi::Types;
use zero_values::AuditLog;

const RELEASES: [&str; 5] = ["1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"];
const BUNDLE: &str = "core/src/schema/bundle.txt";
const EVERY_API: [&str; 2] = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Fails if the committed bundle differs, instead of writing it
    #[arg(long)]
    check: bool,
}

/// What one Kubernetes release serves.
#[derive(Default)]
struct Survey {
    resources: Vec<Resource>,
    types: Types,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut bundle = Bundle::default();
    for release in RELEASES {
        let mut survey = Survey::default();
        // Feature gates change defaults, so a server as it comes has the first word.
        survey.extend(release, false).with_context(|| format!("Kubernetes {release}"))?;
        survey.extend(release, true).with_context(|| format!("Kubernetes {release} with every API"))?;
        eprintln!("{release}: {} kinds; {}", survey.resources.len(), zero_values::summary(&survey.types));
        let (version, _patch) = release.rsplit_once('.').context("a release has three parts")?;
        bundle.add(version, &survey.resources, &survey.types);
    }
    let (path, text) = (kmanifest_testkit::repository().join(BUNDLE), bundle.to_string());
    if arguments.check {
        ensure!(fs::read_to_string(path)? == text, "{BUNDLE} is out of date: run `cargo xtask schemas`");
    } else {
        fs::write(path, &text)?;
        eprintln!("wrote {BUNDLE}, {} bytes", text.len());
    }
    Ok(())
}

impl Survey {
    /// Starts a server and adds the kinds that are not known yet.
    fn extend(&mut self, release: &str, every_api: bool) -> Result<()> {
        let audit = AuditLog::new()?;
        let mut flags = audit.flags();
        if every_api {
            flags.extend(EVERY_API.map(str::to_owned));
        }
        let options = Options { release: Some(release.to_owned()), flags, ..Options::default() };
        let server = ControlPlane::start_with(&options)?;

        let mut resources = discovery::resources(&server)?;
        resources.retain(|new| {
            !self.resources.iter().any(|old| old.api_version == new.api_version && old.kind == new.kind)
        });
        for resource in &mut resources {
            resource.off_by_default = every_api;
        }
        openapi::read_types(&server, &mut resources, &mut self.types)?;
        zero_values::observe(&server, &audit, &resources, &mut self.types)?;
        self.resources.extend(resources);
        Ok(())
    }
}
