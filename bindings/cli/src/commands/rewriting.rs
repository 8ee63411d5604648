//! Reads a user's file, and replaces it so that nobody ever sees half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use kmanifest::{Code, Diagnostic, Error};

use crate::folders;

pub(super) fn read(file: &Path) -> Result<Vec<u8>, Error> {
    fs::read(file).map_err(|error| failure(Code::Unreadable, "read", file, &error))
}

/// It keeps its mode and, where that is allowed, its owner. A link stays a link.
pub(super) fn replace(file: &Path, content: &[u8]) -> Result<(), Error> {
    let real = folders::real(file);
    let replace = || {
        let old = fs::metadata(&real)?;
        if !old.is_file() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
        new.write_all(content)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&new, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&new, None, Some(old.gid())));
        }
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
        new.persist(&real).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| failure(Code::Unwritable, "written", file, &error))
}

fn failure(code: Code, verb: &str, file: &Path, error: &io::Error) -> Error {
    Diagnostic::error(code, format!("the file cannot be {verb}: {}", error.kind()))
        .in_file(file.to_string_lossy())
        .into()
}
