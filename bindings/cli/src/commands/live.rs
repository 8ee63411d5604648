//! Reads the objects that manifests are compared with.

use std::ffi::OsString;

use kmanifest::Error;
use kmanifest::manifest::{LoadOptions, Manifest};
use kmanifest::schema::Schemas;
use kmanifest_host::ReadOptions;

use crate::arguments::{Reading, manifests, sources};
use crate::console::Console;

pub(super) fn load(
    paths: &[OsString],
    reading: &Reading,
    schemas: &Schemas,
    console: &mut Console,
) -> Result<Vec<Manifest>, Error> {
    load_with(paths, &reading.side_read_options(), &reading.load_options(), schemas, console)
}

pub(super) fn load_with(
    paths: &[OsString],
    read: &ReadOptions,
    options: &LoadOptions,
    schemas: &Schemas,
    console: &mut Console,
) -> Result<Vec<Manifest>, Error> {
    let loaded = kmanifest_host::load(&sources(paths), read, options, schemas)?;
    // Without its counterpart, an object would be reported as missing.
    if let Some(unreadable) = loaded.diagnostics().find(|finding| finding.code == kmanifest::Code::Unreadable)
    {
        return Err(unreadable.clone().into());
    }
    Ok(manifests(loaded, console))
}
