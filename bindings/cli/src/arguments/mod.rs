//! Arguments that several commands share.

mod reading;
mod schemas;
mod secrets;

use std::ffi::OsString;

use kmanifest::manifest::{Entry, LoadOptions, Loaded, Manifest};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use kmanifest_host::{ReadOptions, Source};

use crate::console::Console;
pub(crate) use reading::Reading;
pub(crate) use schemas::SchemaArguments;
pub(crate) use secrets::{Masking, read_key};

pub(crate) const PATHS_HELP: &str = "Files, folders, URLs, or - for standard input";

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
    counterparts(kmanifest_host::load(&sources(paths), read, options, schemas)?, console)
}

/// The same, for objects that have been loaded.
pub(crate) fn counterparts(loaded: Loaded, console: &mut Console) -> Result<Vec<Manifest>, Error> {
    // Without its counterpart, an object would be reported as missing.
    if let Some(unreadable) = loaded.diagnostics().find(|finding| finding.code == Code::Unreadable) {
        return Err(unreadable.clone().into());
    }
    kmanifest_host::check_room_to_pair(loaded.entries.len())?;
    Ok(manifests(loaded, console))
}

/// Reports what loading found, and gives the objects that loaded.
pub(crate) fn manifests(loaded: Loaded, console: &mut Console) -> Vec<Manifest> {
    if loaded.diagnostics().next().is_some() {
        console.learn(&loaded);
    }
    console.report(loaded.diagnostics());
    loaded.entries.into_iter().filter_map(Entry::into_manifest).collect()
}
