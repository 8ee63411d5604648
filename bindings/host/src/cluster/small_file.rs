//! Reads kubeconfigs and credentials, whose paths may lead to a pipe or a device that never ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kmanifest::{Code, Error};

use super::unusable;

pub(super) const MOST_BYTES: u64 = 16 << 20;

/// `name` is what errors call the file, and `help` is for one that cannot be read.
pub(super) fn read(path: &Path, name: &str, help: &str) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let size: io::Result<_> =
        File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    let size = size.map_err(|error| unusable(format!("cannot read {name}: {}", error.kind()), help))?;
    if size as u64 > MOST_BYTES { Err(too_large(name)) } else { Ok(bytes) }
}

pub(super) fn too_large(name: &str) -> Error {
    Error::new(Code::LimitExceeded, format!("{name} is larger than the limit of {} MiB", MOST_BYTES >> 20))
}
