//! Reads the objects that manifests are compared with.

use std::ffi::OsString;

use kmanifest::Error;
use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;

use crate::arguments::{Reading, load_counterparts};
use crate::console::Console;

pub(super) fn load(
    paths: &[OsString],
    reading: &Reading,
    schemas: &Schemas,
    console: &mut Console,
) -> Result<Vec<Manifest>, Error> {
    load_counterparts(paths, &reading.side_read_options(), &reading.load_options(), schemas, console)
}
