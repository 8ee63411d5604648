//! Objects that are named on the command line, by manifests or as `KIND/NAME`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use kmanifest::cluster::{Client, Report};
use kmanifest::manifest::{Entry, Loaded};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::{Building, Source};
use serde_json::json;

use crate::arguments::{Reading, refuse_second_stdin, sources};

/// Whether a word is meant as a file, a folder, a URL or standard input.
pub(crate) fn is_source(word: &OsStr) -> bool {
    let is_manifest =
        |extension: &OsStr| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    !matches!(Source::parse(word), Source::Path(_))
        || Path::new(word).exists()
        || Path::new(word).extension().is_some_and(is_manifest)
}

/// Nothing is done to a cluster on the strength of an input of which a part cannot be read.
pub(crate) fn load(paths: &[OsString], reading: &Reading, schemas: &Schemas) -> Result<Loaded, Error> {
    refuse_second_stdin(&[paths])?;
    let loaded = kmanifest_host::load(
        &sources(paths),
        &reading.building(Building::Named),
        &reading.load_options(),
        schemas,
    )?;
    let unreadable = loaded.diagnostics().find(|finding| finding.code == Code::Unreadable).cloned();
    unreadable.map_or(Ok(loaded), |finding| Err(finding.into()))
}

/// An input with no objects is a failure, since that is what a failed `helm template` leaves in a pipe.
pub(crate) fn require_objects(mut report: Report, reading: &Reading) -> Report {
    if report.resources.is_empty() && !reading.allow_empty {
        let error = Diagnostic::error(Code::NoObjects, "the input holds no objects");
        report.notes.push(error.with_help("if that is expected, pass `--allow-empty`"));
        report.ok = false;
    }
    report
}

/// Adds a bare manifest for each `KIND/NAME`.
pub(crate) async fn add_named(client: &Client, names: &[String], loaded: &mut Loaded) -> Result<(), Error> {
    for word in names {
        let Some((kind, name)) =
            word.split_once('/').filter(|(kind, name)| !kind.is_empty() && !name.is_empty())
        else {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("`{word}` is neither a file nor `KIND/NAME`"),
            ));
        };
        let resource = client.resource_named(kind).await?;
        let mut object =
            json!({"apiVersion": resource.api_version, "kind": resource.kind, "metadata": {"name": name}});
        if resource.namespaced {
            object["metadata"]["namespace"] = client.namespace().into();
        }
        loaded.entries.push(Entry::Object(object.into()));
    }
    Ok(())
}
