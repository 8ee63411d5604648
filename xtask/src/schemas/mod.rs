//! Generates the schema bundle from real API servers, and from the published sources of the versions that have none.

mod bundle;
mod discovery;
mod go_types;
mod messages;
mod openapi;
mod proto_file;
pub(crate) mod protobuf;
mod required;
mod sources;
mod succession;
mod zero_values;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kmanifest_testkit::control_plane::{ControlPlane, Options};

use bundle::{Bundle, KINDS, Part};
use discovery::Resource;
use openapi::Types;
use sources::Sources;
use succession::{Predecessor, differences};
use zero_values::AuditLog;

const RELEASES: [&str; 5] = ["1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"];
const REVISIONS: [Revision; 6] = [
    ("1.32", "v0.32.3"),
    ("1.33", "v0.33.4"),
    ("1.34", "v0.34.3"),
    ("1.35", "v0.35.7"),
    ("1.36", "v0.36.3"),
    ("1.37", "10b39a39bcee995dfe7cd5e8e7b922be5e46f1e2"),
];
const BUNDLE: &str = "core/src/schema/bundle.txt";
const REQUIRED: &str = "core/src/schema/required.txt";
const EVERY_API: [&str; 2] = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

/// A Kubernetes version, and its tag or commit in kubernetes/api.
type Revision = (&'static str, &'static str);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Fails if a committed file differs, instead of writing it
    #[arg(long)]
    check: bool,
    /// Makes the required fields and the versions that have no server, from the folder `kubernetes-json-schema` of `kubernetes-validate`
    #[arg(long, value_name = "FOLDER", requires = "api")]
    openapi: Option<PathBuf>,
    /// A clone of kubernetes/api
    #[arg(long, value_name = "FOLDER", requires = "openapi")]
    api: Option<PathBuf>,
    /// Compares what the sources give with what real servers gave, and writes nothing
    #[arg(long, requires = "api", conflicts_with = "check")]
    prove: bool,
}

/// What one Kubernetes release serves.
#[derive(Default)]
struct Survey {
    resources: Vec<Resource>,
    types: Types,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut bundle = Bundle::read(&fs::read_to_string(kmanifest_testkit::repository().join(BUNDLE))?)?;
    match arguments.openapi.clone().zip(arguments.api.clone()).map(|(openapi, api)| Sources { openapi, api })
    {
        Some(sources) if arguments.prove => return prove(&sources, &bundle),
        Some(sources) => {
            derive(&sources, &mut bundle)?;
            write_or_check(REQUIRED, &required::table(&sources, &bundle)?, arguments.check)?;
        }
        None => ask_servers(&mut bundle)?,
    }
    write_or_check(BUNDLE, &bundle.to_string(), arguments.check)
}

/// `file` is relative to the repository.
fn write_or_check(file: &str, text: &str, only_checks: bool) -> Result<()> {
    let path = kmanifest_testkit::repository().join(file);
    if only_checks {
        ensure!(fs::read_to_string(path)? == text, "{file} is out of date: run this without `--check`");
    } else {
        fs::write(path, text)?;
        eprintln!("wrote {file}, {} bytes", text.len());
    }
    Ok(())
}

fn ask_servers(bundle: &mut Bundle) -> Result<()> {
    for release in RELEASES {
        let mut survey = Survey::default();
        // Feature gates change defaults, so a server as it comes has the first word.
        survey.extend(release, false).with_context(|| format!("Kubernetes {release}"))?;
        survey.extend(release, true).with_context(|| format!("Kubernetes {release} with every API"))?;
        eprintln!("{release}: {} kinds; {}", survey.resources.len(), zero_values::summary(&survey.types));
        let (version, _patch) = release.rsplit_once('.').context("a release has three parts")?;
        bundle.0.insert(version.to_owned(), Part::of(&survey.resources, &survey.types));
    }
    Ok(())
}

/// Makes the part of each version that has no server.
fn derive(sources: &Sources, bundle: &mut Bundle) -> Result<()> {
    for [before, release] in steps().filter(|[_, (version, _)]| !has_server(version)) {
        let (_, part) = follow(sources, bundle, before, release)?;
        eprintln!("{}: {} kinds", release.0, part.lines(KINDS).filter(|line| !line.is_empty()).count());
        bundle.0.insert(release.0.to_owned(), part);
    }
    Ok(())
}

/// Derives the versions that have a server as if they had none, and prints where the two differ.
fn prove(sources: &Sources, bundle: &Bundle) -> Result<()> {
    for [before, release] in steps().filter(|[_, (version, _)]| has_server(version)) {
        let (alone, followed) = follow(sources, bundle, before, release)?;
        let observed = bundle.part(release.0)?;
        let (total, wrong) = differences(&alone, observed);
        println!("{} from its sources alone: {} of {total} lines agree", release.0, total - wrong.len());
        let (total, wrong) = differences(&followed, observed);
        println!("{} following {}: {} of {total} lines agree", release.0, before.0, total - wrong.len());
        wrong.iter().for_each(|difference| println!("{difference}"));
    }
    Ok(())
}

/// A version's part from its sources alone, and with the facts that carry over from the version before.
fn follow(sources: &Sources, bundle: &Bundle, before: Revision, release: Revision) -> Result<(Part, Part)> {
    let bundled = bundle.part(before.0)?;
    let read = |(version, revision): Revision| {
        sources
            .part(version, revision, bundled)
            .with_context(|| format!("the sources of Kubernetes {version}"))
    };
    let (predecessor, alone) = (Predecessor { bundled, derived: read(before)? }, read(release)?);
    let followed = predecessor.next(&alone);
    Ok((alone, followed))
}

fn steps() -> impl Iterator<Item = [Revision; 2]> {
    REVISIONS.windows(2).map(|pair| [pair[0], pair[1]])
}

fn has_server(version: &str) -> bool {
    RELEASES.iter().any(|release| release.rsplit_once('.').is_some_and(|(own, _)| own == version))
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
